import { Plane } from "../../charts/Plane.jsx";
import { AxisPickers, Picker } from "../../components/Picker.jsx";
import { Term } from "../../components/Term.jsx";
import { formatNumber } from "../../lib/format.js";
import { loadingState } from "../../rpc/connection.js";
import { getInputPlaneProps } from "../../state/inputPlane.js";
import { hoveredInputs, run, updateView } from "../../state/page.js";
import { inputTexts, isPointKnown, isPointPending } from "../../state/pending.js";
import { availableCharts } from "../../state/resultChart.js";
import { ChartPicker } from "./ChartPicker.jsx";

export function PlaneFigure() {
  const { setup, frame } = run.value;
  const { input_names, target_names } = setup.table;
  const { axes, output } = frame.plane;
  const hasOtherCharts = availableCharts.value.length > 1;

  // The inputs that are not on the axes select the slice.
  const isSliceUnknown = input_names.length > 2 && !isPointKnown.value;
  const pendingTexts = isPointPending.value ? inputTexts.value : undefined;

  /** @param {number[]} position on the plane's two axes */
  const formatInputsAt = (position) =>
    frame.point.map((value, column) =>
      axes.includes(column)
        ? formatNumber(position[axes.indexOf(column)])
        : (pendingTexts?.[column] ?? formatNumber(value)),
    );

  return (
    <figure class="plane-figure" data-figure="plane" aria-busy={isSliceUnknown}>
      <figcaption>
        <h2>
          <Term name="plane">Output for every input</Term>
        </h2>
      </figcaption>
      <Plane
        {...getInputPlaneProps()}
        label="The output over the input plane. The table and Try it give the same in numbers."
        marker={isPointKnown.value ? axes.map((axis) => frame.point[axis] ?? 0) : undefined}
        onHover={(position) =>
          (hoveredInputs.value = position && !loadingState.value ? formatInputsAt(position) : null)
        }
        onPick={(position) => updateView({ input_texts: formatInputsAt(position) })}
      />
      {(input_names.length > 2 || target_names.length > 1 || hasOtherCharts) && (
        <div class="pickers">
          {hasOtherCharts && <ChartPicker />}
          {input_names.length > 2 && (
            <AxisPickers options={input_names} axes={axes} onSelect={(axes) => updateView({ axes })} />
          )}
          {target_names.length > 1 && (
            <Picker
              label="Output"
              options={target_names}
              selectedIndex={output}
              onSelect={(output) => updateView({ output })}
            />
          )}
          {input_names.length > 2 && (
            <small>
              A slice: the other inputs are as in Try it.
              {!setup.table.is_truth_table && " The dots are all the rows, projected onto it."}
            </small>
          )}
        </div>
      )}
    </figure>
  );
}
