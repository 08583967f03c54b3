import { scaleLog } from "d3-scale";
import { formatInteger, formatNumber } from "../lib/format.js";
import { Chart, useChart } from "./Chart.jsx";
import { createLinearScale } from "./linearScale.js";
import { ErrorAxes, GoalLine } from "./marks.jsx";
import { getLogTicks } from "./scales.js";
import { toPolylinePath } from "./shapes.js";

/**
 * Renders the distribution of E over multiple runs, by epoch. A finished run keeps its final E.
 * @param {{multirun: import("../rpc/rpc.js").MultirunReport}} props
 */
export function ErrorBand({ multirun: { band, goal } }) {
  const chart = useChart(190);
  const [minimum = [], low = [], median = [], high = [], maximum = []] = band.levels;
  const logs = [...minimum, ...maximum, ...goal].map((log) => log / 1000);
  const minExponent = Math.floor(Math.min(...logs, 12) + 0.2);
  // A logarithmic axis has no epoch 0, so it is drawn slightly to the left of epoch 1.
  const x = scaleLog([0.7, Math.max(10, ...band.epochs)], chart.xRange).clamp(true);
  const y = createLinearScale([minExponent - 0.25, Math.max(...logs, minExponent + 0.9) + 0.2], chart.yRange);
  const xs = band.epochs.map((epoch) => x(Math.max(epoch, 0.7)));
  const toYs = (/** @type {number[]} */ levels) => levels.map((log) => y(log / 1000));
  const getBandPath = (/** @type {number[]} */ lower, /** @type {number[]} */ upper) =>
    toPolylinePath([...xs, ...xs.toReversed()], [...toYs(upper), ...toYs(lower).reverse()]);

  const formatError = (/** @type {number} */ log) => formatNumber(10 ** (log / 1000), 2);
  const descriptions = band.epochs.flatMap((epoch, index) =>
    /^(0|10+)$/.test(String(epoch)) || index === xs.length - 1
      ? `At epoch ${formatInteger(epoch)} the median is ${formatError(median[index])}, and the range is ${formatError(minimum[index])} to ${formatError(maximum[index])}.`
      : [],
  );
  return (
    <Chart chart={chart} label={`The error of every run. ${descriptions.join(" ")}`}>
      <ErrorAxes x={x} y={y} name="epoch (log scale)" ticks={getLogTicks(x)} />
      <path class="range all" d={getBandPath(minimum, maximum)} />
      <path class="range middle" d={getBandPath(low, high)} />
      {toYs(goal).map((level) => (
        <GoalLine key="goal" x={x} y={y} level={level} />
      ))}
      <path class="curve" d={toPolylinePath(xs, toYs(median))} />
    </Chart>
  );
}
