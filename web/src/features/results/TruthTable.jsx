import { Term } from "../../components/Term.jsx";
import { findNearestCategory, formatFieldValue } from "../../lib/fields.js";
import { formatInteger, formatOutput, PENDING } from "../../lib/format.js";
import { opening } from "../../runtime/opening.js";
import { diagnosisEvidence, run, updateView, view } from "../../state/page.js";
import { isFramePending } from "../../state/pending.js";

const PAGE_SIZE = opening.table_page_size;
/** The heading and glossary term of each target's two columns. */
const TARGET_COLUMNS = /** @type {const} */ ([
  ["target", "target"],
  ["output", "row_output"],
]);

export function TruthTable() {
  const { setup, frame } = run.value;
  const { input_fields, target_fields, inputs, targets, test_mask, false_value } = setup.table;
  const { is_classification, is_truth_table, thresholds, target_ranges } = setup.table;
  const firstRow = frame.first_row;
  const selectedRow = view.value.input_texts ? null : (view.value.row ?? frame.row);
  const selectRow = (/** @type {number} */ row) => updateView({ row, input_texts: undefined });
  /** @type {(field: import("../../rpc/rpc.js").FieldView, outputs: number[]) => string} */
  function formatFieldOutput(field, outputs) {
    const category = findNearestCategory(field, outputs, thresholds[field.columns[0]] ?? 0.5);
    const maxOutput = Math.max(...field.columns.map((unit) => outputs[unit]));
    return [category, formatOutput(maxOutput, target_ranges[field.columns[0]])].filter(Boolean).join(" ");
  }
  const getHeadingSuffix = (/** @type {string} */ name) => (target_fields.length > 1 ? `\n${name}` : "");
  const columnCount = input_fields.length + 2 * target_fields.length;
  const sizeClasses = [
    (columnCount > 5 || !is_truth_table) && "wide",
    columnCount > 7 && "extra-wide",
    inputs.length > 5 && "long",
  ];
  return (
    <section class={["truth-table", ...sizeClasses.filter(Boolean)].join(" ")} aria-labelledby="table-title">
      <h2 id="table-title">
        <Term name="table">{is_truth_table ? "Truth table" : "Data"}</Term>
      </h2>
      <div class="scrollable">
        <table>
          <thead>
            <tr>
              <th>
                <span class="visually-hidden">Selected</span>
              </th>
              {input_fields.map(({ name }, column) => (
                <th key={column} data-term="input">
                  {name}
                </th>
              ))}
              {target_fields.flatMap(({ name }, column) =>
                TARGET_COLUMNS.map(([heading, term]) => (
                  <th key={`${heading} ${column}`} data-term={term}>
                    {column ? heading : <Term name={term}>{heading}</Term>}
                    {getHeadingSuffix(name)}
                  </th>
                )),
              )}
              <th>
                {is_classification ? (
                  <Term name="correctness">ok</Term>
                ) : (
                  <span class="visually-hidden">Result</span>
                )}
              </th>
            </tr>
          </thead>
          <tbody>
            {frame.outputs.map((outputs, index) => {
              const row = firstRow + index;
              return (
                <tr
                  key={row}
                  class={`${row === selectedRow ? "selected" : ""} ${diagnosisEvidence.value.rows.includes(row) ? "flagged" : ""}`}
                  onClick={() => selectRow(row)}
                >
                  <td>
                    <input
                      type="radio"
                      name="row"
                      aria-label={`Row ${row + 1}`}
                      checked={row === selectedRow}
                      onChange={() => selectRow(row)}
                    />
                  </td>
                  {input_fields.map((field, column) => (
                    <td key={column}>{formatFieldValue(field, inputs[row], false_value)}</td>
                  ))}
                  {target_fields.flatMap((field, column) => [
                    <td key={`target ${column}`}>{formatFieldValue(field, targets[row], false_value)}</td>,
                    <td key={`output ${column}`} class="output-cell">
                      {isFramePending.value ? PENDING : formatFieldOutput(field, outputs)}
                    </td>,
                  ])}
                  <td>
                    {test_mask[row] && <small data-term="test">test </small>}
                    {is_classification && !isFramePending.value && (
                      <CorrectnessIcon isCorrect={frame.is_correct[index]} />
                    )}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {inputs.length > PAGE_SIZE && (
        <select
          aria-label="Rows shown"
          value={firstRow}
          onChange={(event) => updateView({ first_row: Number(event.currentTarget.value) })}
        >
          {Array.from({ length: Math.ceil(inputs.length / PAGE_SIZE) }, (_, page) => page * PAGE_SIZE).map(
            (start) => (
              <option key={start} value={start}>
                Rows {formatInteger(start + 1)} to {formatInteger(Math.min(start + PAGE_SIZE, inputs.length))}{" "}
                of {formatInteger(inputs.length)}
              </option>
            ),
          )}
        </select>
      )}
    </section>
  );
}

/** @param {{isCorrect: boolean}} props */
const CorrectnessIcon = ({ isCorrect }) => (
  <span
    class={isCorrect ? "correct" : "incorrect"}
    data-term="correctness"
    role="img"
    aria-label={isCorrect ? "right" : "wrong"}
  >
    {isCorrect ? "✓" : "✗"}
  </span>
);
