import { Chart, useChart } from "./Chart.jsx";
import { createLinearScale } from "./linearScale.js";
import { Axes, formatPowerOfTen, getEpochTicks, Scrubber } from "./marks.jsx";
import { toPolylinePath } from "./shapes.js";

const LABEL_HEIGHT = 14;

/**
 * Returns y coordinates close to `preferredYs`, at most `bottom`, at which no two labels overlap.
 * @param {number[]} preferredYs
 * @param {number} bottom
 */
function separateLabels(preferredYs, bottom) {
  const order = [...preferredYs.keys()].sort((a, b) => preferredYs[a] - preferredYs[b]);
  const ys = [...preferredYs];
  let previousY = -Infinity;
  for (const [rank, labelIndex] of order.entries()) {
    const maxY = bottom - (order.length - 1 - rank) * LABEL_HEIGHT;
    previousY = ys[labelIndex] = Math.min(maxY, Math.max(preferredYs[labelIndex], previousY + LABEL_HEIGHT));
  }
  return ys;
}

/**
 * Renders a metric by epoch on a logarithmic scale, with one line per layer. Dragging calls `onSeek`.
 * @param {object} props
 * @param {string} props.name the name of the metric
 * @param {string} props.label
 * @param {number[]} props.epochs
 * @param {number[][]} props.logs 1000·log₁₀ of the metric, by layer and epoch; the output layer is last
 * @param {number} props.epoch
 * @param {number} props.maxEpoch
 * @param {(epoch: number) => void} props.onSeek
 */
export function LayerLines({ name, label, epochs, logs, epoch, maxEpoch, onSeek }) {
  const chart = useChart(160);
  const allLogs = logs.flat();
  const [minExponent, maxExponent] = [
    Math.floor(Math.min(...allLogs) / 1000),
    Math.ceil(Math.max(...allLogs) / 1000),
  ];
  const x = createLinearScale([0, Math.max(maxEpoch, 1)], [chart.xRange[0], chart.width - 40]);
  const y = createLinearScale([Math.min(minExponent, maxExponent - 1), maxExponent], chart.yRange);
  // Before training there is only one epoch, which is drawn across the full width.
  const xs = epochs.length > 1 ? epochs.map(x) : x.range();
  const lines = logs.map((layer) => xs.map((_, index) => y((layer[index] ?? layer[0]) / 1000)));
  const endYs = lines.map((line) => line[line.length - 1]);
  const [labelYs, right] = [separateLabels(endYs, chart.yRange[0]), x.range()[1]];
  const exponentTicks = y
    .ticks(Math.max(3, (chart.yRange[0] - chart.yRange[1]) / 30))
    .filter(Number.isInteger);
  const getLayerClass = (/** @type {number} */ layer) =>
    layer === logs.length - 1 ? "last" : layer ? "" : "first";

  return (
    <Chart
      chart={chart}
      label={label}
      overlay={<Scrubber x={x} label={`Epoch of the ${name}`} {...{ epoch, maxEpoch, onSeek }} />}
    >
      <Axes
        x={x}
        y={y}
        names={["epoch", name]}
        ticks={[maxEpoch ? getEpochTicks(x) : [0], exponentTicks]}
        formatYTick={formatPowerOfTen}
        grid
      />
      {lines.map((line, layer) => (
        <g key={layer}>
          <path class={`layer-line ${getLayerClass(layer)}`} d={toPolylinePath(xs, line)} />
          <path class="layer-leader" d={`M${right + 1} ${endYs[layer]}L${right + 11} ${labelYs[layer]}`} />
          <text x={right + 13} y={labelYs[layer] + 4}>
            {getLayerClass(layer) === "last" ? "out" : layer + 1}
          </text>
        </g>
      ))}
      <path class="playhead" d={`M${x(epoch)} ${chart.yRange[0]}V${chart.yRange[1]}`} />
    </Chart>
  );
}
