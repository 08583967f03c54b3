import { Chart, useChart } from "./Chart.jsx";
import { createLinearScale } from "./linearScale.js";
import { Axes, formatTick } from "./marks.jsx";

const CHAR_WIDTH = 6.6;

/**
 * Renders each row's prediction against its target. A perfect fit puts every point on the diagonal.
 * @param {{pairs: import("../rpc/rpc.js").PredictionPairsView, label: string}} props
 */
export function PredictedVsTarget({ pairs: { targets, predicted, range }, label }) {
  const chart = useChart(220);
  const padding = 0.08 * (range[1] - range[0]) || 0.5;
  const domain = [range[0] - padding, range[1] + padding];
  const y = createLinearScale(domain, chart.yRange);
  const ticks = y.ticks(4);
  const maxTickLength = Math.min(8, Math.max(...ticks.map((tick) => formatTick(tick).length)));
  const x = createLinearScale(domain, [
    Math.max(chart.xRange[0], 28 + maxTickLength * CHAR_WIDTH),
    chart.xRange[1],
  ]);
  const tickStride = Math.ceil(
    (ticks.length * (maxTickLength + 3) * CHAR_WIDTH) / (x(domain[1]) - x(domain[0])),
  );
  const xTicks = ticks.filter((_, index) => index % tickStride === 0);
  /** @type {[string[], string[]]} */
  const [dots, arrows] = [[], []];
  predicted.forEach((value, row) => {
    const position = `M${x(targets[row]).toFixed(1)} ${y(Math.min(Math.max(value, domain[0]), domain[1])).toFixed(1)}`;
    if (value > domain[1]) arrows.push(`${position}l4 7h-8z`);
    else if (value < domain[0]) arrows.push(`${position}l4 -7h-8z`);
    else dots.push(`${position}m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0`);
  });

  return (
    <>
      <Chart chart={chart} label={label}>
        <Axes x={x} y={y} names={["target", "predicted"]} ticks={[xTicks, ticks]} grid />
        <path class="diagonal" d={`M${x(domain[0])} ${y(domain[0])}L${x(domain[1])} ${y(domain[1])}`} />
        <path class="pairs" d={dots.join("")} />
        <path class="pairs out-of-range" d={arrows.join("")} />
      </Chart>
      <p class="legend">
        <span>
          <i class="swatch test" /> a perfect fit
        </span>
        {arrows.length > 0 && <span>▲ ▼ off the scale</span>}
      </p>
    </>
  );
}
