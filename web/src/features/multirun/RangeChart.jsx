import { Chart, useChart } from "../../charts/Chart.jsx";
import { createLinearScale } from "../../charts/linearScale.js";
import { Axes, ShortName } from "../../charts/marks.jsx";
import { createMetricAxis } from "../../charts/scales.js";
import { shortenNames } from "../../lib/names.js";

/** @import { Multirun, Metric } from "./store.js" */

const ROW_HEIGHT = 36;

/**
 * Renders the range of `metric` as one horizontal line for each multirun.
 * @param {{multiruns: Multirun[], labels: string[], metric: Metric, selected?: Multirun}} props
 */
export function RangeChart({ multiruns, labels, metric, selected }) {
  const chart = useChart(multiruns.length * ROW_HEIGHT + 40);
  const ranges = multiruns.map(metric.getRange);
  const {
    scale: x,
    ticks,
    name,
  } = createMetricAxis(
    metric,
    ranges.flatMap((range) => range ?? []),
    [16, chart.xRange[1]],
  );
  const y = createLinearScale([multiruns.length, 0], [multiruns.length * ROW_HEIGHT + 4, 4]);
  const captions = labels.map((label, index) => {
    if (ranges[index]) return label;
    return metric.domain ? `${label}: no score` : `${label}: none solved`;
  });
  const shortCaptions = shortenNames(captions, Math.floor((chart.width - 30) / 6.5));

  return (
    <Chart chart={chart} label={`${metric.name}, for each setting. The table below has the numbers.`}>
      <Axes x={x} y={y} names={[name, ""]} ticks={[ticks, []]} />
      {multiruns.map((multirun, index) => {
        const [low, middle, high] = ranges[index]?.map(x) ?? [];
        const rowY = y(index) + 24;
        return (
          <g key={multirun.id} class={multirun === selected ? "estimate selected" : "estimate"}>
            <text x="22" y={rowY - 11}>
              <ShortName name={captions[index]} label={shortCaptions[index]} />
            </text>
            <path class="track" d={`M${x.range()[0]} ${rowY}H${x.range()[1]}`} />
            {ranges[index] && <path d={`M${low} ${rowY - 4}v8m0 -4H${high}m0 -4v8`} />}
            {ranges[index] && <circle cx={middle} cy={rowY} r="4" />}
          </g>
        );
      })}
    </Chart>
  );
}
