import { scaleLog } from "d3-scale";
import { Chart, useChart } from "../../charts/Chart.jsx";
import { createLinearScale } from "../../charts/linearScale.js";
import { Axes } from "../../charts/marks.jsx";
import { createMetricAxis, getLogTicks, needsLogScale } from "../../charts/scales.js";
import { toPolylinePath } from "../../charts/shapes.js";

/** @import { Multirun, Metric } from "./store.js" */

/**
 * Renders `metric` against the setting that varies between `multiruns`.
 * @param {object} props
 * @param {Multirun[]} props.multiruns
 * @param {string} props.xLabel the setting's name
 * @param {Metric} props.metric
 * @param {Multirun} [props.selected]
 * @param {(multirun: Multirun) => void} props.onSelect
 */
export function SweepChart({ multiruns, xLabel, metric, selected, onSelect }) {
  const chart = useChart(190);
  const sorted = multiruns
    .map((multirun) => ({ multirun, settingValue: multirun.position ?? 0, range: metric.getRange(multirun) }))
    .sort((a, b) => a.settingValue - b.settingValue);
  const [first, last] = [sorted[0].settingValue, sorted[sorted.length - 1].settingValue];
  const isLog = needsLogScale([first, last]);
  const margin = isLog ? (last / first) ** 0.05 : (last - first) / 20 || 1;
  const logScale = isLog ? scaleLog([first / margin, last * margin], [62, chart.xRange[1]]) : null;
  const x = logScale ?? createLinearScale([first - margin, last + margin], [62, chart.xRange[1]]);
  const yAxis = createMetricAxis(
    metric,
    sorted.flatMap(({ range }) => range ?? []),
    chart.yRange,
  );
  const y = yAxis.scale;
  const points = sorted.flatMap(({ multirun, settingValue, range }) =>
    range ? { multirun, left: x(settingValue), ys: range.map(y) } : [],
  );
  const isIntegerAxis = sorted.every(({ settingValue }) => Number.isInteger(settingValue));
  const ticks = logScale
    ? getLogTicks(logScale)
    : x.ticks(chart.width / 80).filter((tick) => !isIntegerAxis || Number.isInteger(tick));

  return (
    <Chart chart={chart} label={`${metric.name} against ${xLabel}. The table below has the numbers.`}>
      <Axes
        x={x}
        y={y}
        names={[isLog ? `${xLabel} (log scale)` : xLabel, yAxis.name]}
        ticks={[ticks, yAxis.ticks]}
        grid
      />
      <path
        class="curve"
        d={toPolylinePath(
          points.map(({ left }) => left),
          points.map(({ ys }) => ys[1]),
        )}
      />
      {points.map(({ multirun, left, ys: [low, middle, high] }) => (
        <g
          key={multirun.id}
          class={multirun === selected ? "estimate selected" : "estimate"}
          onPointerUp={() => onSelect(multirun)}
        >
          <path d={`M${left - 4} ${low}h8m-4 0V${high}m-4 0h8`} />
          <circle cx={left} cy={middle} r="4" />
          <circle class="column" cx={left} cy={middle} r="12" />
        </g>
      ))}
    </Chart>
  );
}
