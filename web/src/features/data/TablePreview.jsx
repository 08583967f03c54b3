import { useEffect, useRef } from "preact/hooks";
import { ErrorMessage } from "../../components/inputError.jsx";
import { focusUnlessEditing } from "../../lib/focus.js";
import { shortenNames, truncate } from "../../lib/names.js";
import { applyPendingTable, closePreview, pendingTable, setOverrides } from "./dataImport.js";

/** @import { ReaderOverrides, Preview, TablePreviewResult } from "../../rpc/rpc.js" */

/** A note with more characters than this, such as a list of line numbers, is collapsed. */
const MAX_INLINE_NOTE_LENGTH = 240;
const MAX_CELL_LENGTH = 24;
/** Labels for the column kinds whose names do not explain how the column is encoded. */
const KIND_LABELS = /** @type {Record<string, string>} */ ({ text: "categories", truth: "true/false" });

/** @param {{table: NonNullable<typeof pendingTable.value>}} props */
export function TablePreview({ table: { name, overrides, preview } }) {
  const { table, problem } = preview;
  const sectionRef = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    focusUnlessEditing(sectionRef.current, { preventScroll: true });
    sectionRef.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const restoreFocus = () =>
    pendingTable.value || focusUnlessEditing(document.getElementById("panel"), { preventScroll: true });

  return (
    <section class="table-preview" aria-label="Preview" tabindex={-1} ref={sectionRef}>
      <p>
        <strong>{name}.</strong> {table?.summary}
      </p>
      <ParserOptions preview={preview} overrides={overrides} />
      {table && <ColumnTable table={table} preview={preview} overrides={overrides} />}
      {table && table.notes.length > 0 && (
        <ul class="hint">
          {table.notes.map((note, index) => (
            <li key={index}>
              {note.length > MAX_INLINE_NOTE_LENGTH ? (
                <details>
                  <summary>{truncate(note, 60)}</summary>
                  {note}
                </details>
              ) : (
                note
              )}
            </li>
          ))}
        </ul>
      )}
      <div class="pickers preview-actions">
        <ErrorMessage text={problem} />
        <button
          type="button"
          class="primary"
          disabled={problem !== null}
          onClick={() => applyPendingTable().then(restoreFocus)}
        >
          Use this table
        </button>
        <button
          type="button"
          onClick={() => {
            closePreview();
            restoreFocus();
          }}
        >
          Cancel
        </button>
      </div>
    </section>
  );
}

/**
 * Renders the separator and header controls. Changing either changes the columns, so it discards the column
 * overrides.
 * @param {{preview: TablePreviewResult, overrides: ReaderOverrides}} props
 */
function ParserOptions({ preview: { table, separators }, overrides: { separator, header } }) {
  return (
    <div class="pickers">
      <label class="picker">
        Separator
        <select
          value={separator ?? ""}
          onChange={({ currentTarget }) =>
            setOverrides({ header, separator: currentTarget.value || undefined })
          }
        >
          <option value="">automatic</option>
          {separators.map((option) => (
            <option key={option} value={option}>
              {option}
            </option>
          ))}
        </select>
      </label>
      <label class="picker">
        Header line (0 for none)
        <input
          type="number"
          min={0}
          max={99999}
          placeholder={String(table?.header_line ?? "")}
          defaultValue={header}
          onInput={({ currentTarget: { value, validity } }) =>
            validity.valid && setOverrides({ separator, header: value ? Number(value) : undefined })
          }
        />
      </label>
    </div>
  );
}

/** @param {{table: Preview, preview: TablePreviewResult, overrides: ReaderOverrides}} props */
function ColumnTable({ table: { columns, rows, row_count }, preview, overrides }) {
  const roles = overrides.roles ?? columns.map(({ role }) => role);
  const kinds = overrides.kinds ?? columns.map(() => "");
  const nameLabels = shortenNames(
    columns.map(({ name }) => name),
    MAX_CELL_LENGTH,
  );
  const cellLabels = columns.map((_, column) =>
    shortenNames(
      rows.map((cells) => cells[column] ?? ""),
      MAX_CELL_LENGTH,
    ),
  );
  return (
    <div class="scrollable">
      <table>
        <thead>
          <tr>
            {columns.map(({ name }, column) => (
              <th key={column} title={name}>
                {nameLabels[column]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr>
            {columns.map(({ name, kind }, column) => (
              <td key={column}>
                <select
                  class={roles[column]}
                  aria-label={`Role of ${name}`}
                  value={roles[column]}
                  onChange={(event) =>
                    setOverrides({ ...overrides, roles: roles.with(column, event.currentTarget.value) })
                  }
                >
                  {preview.roles.map((option) => (
                    <option key={option} value={option}>
                      {option}
                    </option>
                  ))}
                </select>
                <br />
                <select
                  aria-label={`Kind of ${name}`}
                  value={kinds[column] || kind}
                  onChange={(event) =>
                    setOverrides({ ...overrides, kinds: kinds.with(column, event.currentTarget.value) })
                  }
                >
                  {[...new Set([...preview.kinds, kind])].map((option) => (
                    <option key={option} value={option}>
                      {KIND_LABELS[option] ?? option}
                    </option>
                  ))}
                </select>
              </td>
            ))}
          </tr>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={roles[column]} title={cell}>
                  {cellLabels[column][row]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {row_count > rows.length && <small>… and more rows</small>}
    </div>
  );
}
