import { useState } from "preact/hooks";
import { Plane } from "../../charts/Plane.jsx";
import { AxisPickers, Picker } from "../../components/Picker.jsx";
import { Table } from "../../components/Table.jsx";
import { formatFieldValue } from "../../lib/fields.js";
import { formatFixed } from "../../lib/format.js";
import { createDot, getInputPlaneProps } from "../../state/inputPlane.js";
import { run } from "../../state/page.js";
import { useSubscription } from "../../state/subscriptions.js";

const MAX_TABLE_ROWS = 16;

export function HiddenSpacePanel() {
  const { setup } = run.value;
  const [pair, setPair] = useState([0, 1]);
  const [output, setOutput] = useState(0);
  const { ok: space, error } = useSubscription("inspection.get_hidden_space", { pair, output });
  if (!space) return <p class="loading-note">{error ?? "Calculating…"}</p>;

  const { table, names } = setup;
  const hiddenNames = names[names.length - 2];
  const axisNames = space.pair.map((unit) => hiddenNames[unit] ?? "");
  const [targetField] = table.target_fields.filter(({ columns }) => columns.includes(space.output));
  const tableRows = space.rows
    .slice(0, MAX_TABLE_ROWS)
    .map((row, index) => [
      row + 1,
      ...space.positions[index].slice(0, hiddenNames.length).map((value) => formatFixed(value)),
      formatFieldValue(targetField, table.targets[row], table.false_value),
    ]);
  return (
    <div class="hidden-space">
      <figure data-figure="input-space">
        <figcaption>
          <h3>The rows in input space</h3>
        </figcaption>
        <Plane {...getInputPlaneProps()} label="The rows on the input plane, with each hidden unit's line" />
      </figure>
      <figure data-figure="hidden-space">
        <figcaption>
          <h3>The rows in hidden space</h3>
        </figcaption>
        <Plane
          label="The rows by their hidden outputs, with the output unit's line. The table gives the numbers."
          field={space.field}
          names={axisNames}
          ranges={space.ranges}
          targetRange={table.target_ranges[space.output]}
          dots={space.rows.map((row, index) => createDot(table, row, space.output, space.positions[index]))}
        />
      </figure>
      <div class="hidden-space-details">
        <p>
          An output unit’s decision boundary is one straight line. The hidden layer learns to move the rows
          until one line is enough.
        </p>
        {hiddenNames.length > 2 && (
          <p class="hint">
            This is {axisNames.join(" and ")} only. The line is drawn with the other units at their average,
            so a row can be classified correctly and still lie on the wrong side here.
          </p>
        )}
        <div class="pickers">
          {hiddenNames.length > 2 && (
            <AxisPickers options={hiddenNames} axes={space.pair} onSelect={setPair} />
          )}
          {table.target_names.length > 1 && (
            <Picker
              label="Output"
              options={table.target_names}
              selectedIndex={space.output}
              onSelect={setOutput}
            />
          )}
        </div>
        <section class="scrollable" tabindex={0} aria-label="Hidden outputs of the first rows">
          <Table headers={["row", ...axisNames.filter(Boolean), "target"]} rows={tableRows} />
        </section>
      </div>
    </div>
  );
}
