import { nice } from "d3-array";
import { describeElement, isPartOf, parseElementId } from "../lib/elements.js";
import { Chart, useChart } from "./Chart.jsx";
import { createLinearScale } from "./linearScale.js";
import { Axes, getEpochTicks, Scrubber } from "./marks.jsx";
import { getSignClass, toPolylinePath } from "./shapes.js";

/**
 * Renders each weight by epoch. Hovering highlights the nearest line, and dragging calls `onSeek`.
 * @param {object} props
 * @param {string[]} props.elements
 * @param {number[]} props.epochs
 * @param {number[][]} props.values indexed by element, then by epoch
 * @param {string[][]} props.names
 * @param {number} props.epoch
 * @param {number} props.maxEpoch
 * @param {string | null} props.highlighted a weight, or a unit for all its weights
 * @param {(element: string | null) => void} props.onHover
 * @param {(element: string) => void} props.onSelect
 * @param {(epoch: number) => void} props.onSeek
 */
export function WeightHistoryChart({
  elements,
  epochs,
  values,
  names,
  epoch,
  maxEpoch,
  highlighted,
  onHover,
  onSelect,
  onSeek,
}) {
  const chart = useChart(230);
  const maxMagnitude = Math.max(1, ...values.map((series) => Math.max(...series.map(Math.abs))));
  const x = createLinearScale([0, Math.max(maxEpoch, 1)], chart.xRange);
  const y = createLinearScale(nice(-maxMagnitude, maxMagnitude, 6), [chart.yRange[0], 24]);
  const xs = epochs.map(x);
  const isHighlighted = (/** @type {string} */ element) => isPartOf(element, highlighted);
  const hasHighlight = elements.some(isHighlighted);

  /** @param {MouseEvent & {currentTarget: HTMLElement}} event */
  function findNearestElement(event) {
    const rect = event.currentTarget.getBoundingClientRect();
    const findMinIndex = (/** @type {number[]} */ distances) => distances.indexOf(Math.min(...distances));
    const sampleIndex = findMinIndex(
      xs.map((sampleX) => Math.abs(sampleX - (event.clientX - rect.left) / chart.zoom)),
    );
    return elements[
      findMinIndex(
        values.map((series) => Math.abs(y(series[sampleIndex]) - (event.clientY - rect.top) / chart.zoom)),
      )
    ];
  }
  return (
    <div
      onPointerMove={(event) => event.buttons || onHover(findNearestElement(event))}
      onPointerLeave={() => onHover(null)}
      onPointerDown={(event) => onSelect(findNearestElement(event))}
    >
      <Chart
        chart={chart}
        label="Each weight by epoch. The fields beside it hold their values."
        overlay={
          <Scrubber x={x} label="Epoch of the weights" epoch={epoch} maxEpoch={maxEpoch} onSeek={onSeek} />
        }
      >
        <Axes x={x} y={y} names={["epoch", "weight"]} ticks={[getEpochTicks(x), y.ticks(6)]} grid />
        {elements.map((element, index) => {
          const [layer, , source] = parseElementId(element);
          const emphasis = isHighlighted(element) ? "selected" : hasHighlight ? "dimmed" : "";
          return (
            <path
              key={element}
              data-element={element}
              class={`weight-line ${getSignClass(values[index][epochs.indexOf(epoch)])} ${emphasis} ${source === names[layer - 1].length ? "bias" : ""}`}
              d={`${toPolylinePath(xs, values[index].map(y))}h0.1`}
            />
          );
        })}
        <path class="playhead" d={`M${x(epoch)} ${y.range()[0]}V${y.range()[1]}`} />
        {hasHighlight && highlighted && (
          <text x={x(0)} y="14">
            {describeElement(highlighted, names)}
          </text>
        )}
      </Chart>
    </div>
  );
}
