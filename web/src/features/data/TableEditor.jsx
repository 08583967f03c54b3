import { useMemo, useState } from "preact/hooks";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { TextField } from "../../components/TextField.jsx";
import { formatFieldValue } from "../../lib/fields.js";
import { focusUnlessEditing } from "../../lib/focus.js";
import { formatInteger } from "../../lib/format.js";
import { setup } from "../../state/page.js";
import { editTable } from "./editTable.js";

const PAGE_SIZE = 10;

export function TableEditor() {
  const { input_fields, target_fields, inputs, targets, thresholds, target_ranges, false_value } =
    setup.value.table;
  const [requestedPage, setPage] = useState(0);
  const [isFreeEntry, setFreeEntry] = useState(false);
  const [errorMessage, runAction] = useInputError();

  const inputCount = inputs[0].length;
  const fields = [
    ...input_fields,
    ...target_fields.map((field) => ({
      ...field,
      columns: field.columns.map((column) => inputCount + column),
    })),
  ];
  const pageCount = Math.ceil(inputs.length / PAGE_SIZE);
  const page = Math.min(requestedPage, pageCount - 1);
  const firstRow = page * PAGE_SIZE;
  const pageOptions = useMemo(
    () =>
      Array.from({ length: pageCount }, (_, index) => (
        <option key={index} value={index}>
          {formatInteger(index * PAGE_SIZE + 1)} to{" "}
          {formatInteger(Math.min((index + 1) * PAGE_SIZE, inputs.length))}
        </option>
      )),
    [inputs.length],
  );
  const getColumnRole = (/** @type {number} */ column) => (column < inputCount ? "input" : "target");

  /**
   * @param {import("../../rpc/rpc.js").FieldView} field
   * @param {number} row
   */
  function renderCell(field, row) {
    const [cells, [column]] = [[...inputs[row], ...targets[row]], field.columns];
    const [label, cellText] = [
      `${field.name} in row ${row + 1}`,
      formatFieldValue(field, cells, false_value),
    ];
    const setCell = (/** @type {string} */ text) => editTable("editing.set_cell", { row, column, text });
    if (field.columns.length > 1)
      return (
        <select
          aria-label={label}
          value={cellText}
          onChange={(event) => runAction(setCell(event.currentTarget.value))}
        >
          {field.words.map((word) => (
            <option key={word}>{word}</option>
          ))}
        </select>
      );
    if (isFreeEntry || column < inputCount || thresholds[column - inputCount] === null)
      return <TextField label={label} value={cellText} onCommit={setCell} />;
    const [, high] = target_ranges[column - inputCount];
    return (
      <button
        type="button"
        class="target-toggle"
        aria-label={`${cellText}: flip ${label}`}
        aria-pressed={cells[column] === high}
        onClick={() => runAction(editTable("editing.flip_target", { row, target: column - inputCount }))}
      >
        {cellText}
      </button>
    );
  }
  /** @type {(label: string, onRemove: () => Promise<void>) => import("preact").JSX.Element} */
  const renderRemoveButton = (label, onRemove) => (
    <button
      type="button"
      class="remove"
      aria-label={label}
      title={label}
      onClick={async ({ currentTarget }) => {
        const table = currentTarget.closest("table");
        await runAction(onRemove());
        requestAnimationFrame(() => currentTarget.isConnected || focusUnlessEditing(table));
      }}
    >
      ×
    </button>
  );

  return (
    <section class="table-editor" aria-labelledby="edit-title">
      <h2 id="edit-title">Edit the table</h2>
      <div class="scrollable">
        <table tabindex={-1}>
          <thead>
            <tr>
              <th>row</th>
              {fields.map(({ name, columns: [column] }, index) => (
                <th key={`${column} of ${fields.length}`} class={column === inputCount ? "first-target" : ""}>
                  <span class="role" style={{ minWidth: `${name.length + 2}ch` }}>
                    {getColumnRole(column)}
                    {renderRemoveButton(`Remove column ${name}`, () =>
                      editTable("editing.remove_column", { column }),
                    )}
                  </span>
                  <TextField
                    label={`Name of column ${index + 1}`}
                    value={name}
                    onCommit={(text) => editTable("editing.rename_column", { column, text })}
                  />
                </th>
              ))}
              <th>
                <span class="visually-hidden">Remove</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {inputs.slice(firstRow, firstRow + PAGE_SIZE).map((_, index) => {
              const row = firstRow + index;
              return (
                <tr key={row}>
                  <th scope="row">{formatInteger(row + 1)}</th>
                  {fields.map((field, column) => (
                    <td
                      key={`${column} of ${fields.length}`}
                      class={field.columns[0] === inputCount ? "first-target" : ""}
                    >
                      {renderCell(field, row)}
                    </td>
                  ))}
                  <td>
                    {renderRemoveButton(`Remove row ${row + 1}`, () =>
                      editTable("editing.remove_row", { row }),
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {pageCount > 1 && (
        <div class="pickers pager">
          <button
            type="button"
            data-repeatable
            aria-disabled={page === 0}
            onClick={() => setPage(Math.max(0, page - 1))}
          >
            Earlier rows
          </button>
          <button
            type="button"
            data-repeatable
            aria-disabled={page === pageCount - 1}
            onClick={() => setPage(page + 1)}
          >
            Later rows
          </button>
          <select
            aria-label="Rows to edit"
            value={page}
            onChange={(event) => setPage(event.currentTarget.selectedIndex)}
          >
            {pageOptions}
          </select>
        </div>
      )}
      <div class="pickers">
        <button
          type="button"
          onClick={async () =>
            (await runAction(editTable("editing.add_row", {}))) &&
            setPage(Math.floor(inputs.length / PAGE_SIZE))
          }
        >
          Add a row
        </button>
        <button type="button" onClick={() => runAction(editTable("editing.add_column", { role: "input" }))}>
          Add an input
        </button>
        <button type="button" onClick={() => runAction(editTable("editing.add_column", { role: "target" }))}>
          Add a target
        </button>
      </div>
      {target_fields.some(({ columns }) => columns.length === 1 && thresholds[columns[0]] !== null) && (
        <label class="checkbox-label">
          <input type="checkbox" checked={isFreeEntry} onChange={() => setFreeEntry(!isFreeEntry)} />
          Type any number as a target, instead of flipping it
        </label>
      )}
      <ErrorMessage text={errorMessage} />
    </section>
  );
}
