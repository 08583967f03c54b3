import { formatInteger } from "../lib/format.js";
import { Chart, useChart } from "./Chart.jsx";
import { createLinearScale } from "./linearScale.js";
import { ErrorAxes, GoalLine, getEpochTicks, Scrubber } from "./marks.jsx";
import { toPolylinePath } from "./shapes.js";

/** @param {{setup: import("../rpc/rpc.js").Setup, frame: import("../rpc/rpc.js").Frame, onSeek: (epoch: number) => void}} props */
export function ErrorCurve({ setup, frame, onSeek }) {
  const chart = useChart(128);
  const { epochs, low, high, test } = frame.curve;
  const goal = setup.goal > 0 ? [1000 * Math.log10(Math.max(setup.goal, 1e-12))] : [];
  // After a weight is edited in mid-epoch, the frame's E is not on the curve.
  const logError = Math.log10(Math.max(frame.error, 1e-12));
  const minLog = Math.min(Math.round(1000 * logError), ...low, ...goal, ...(test ?? [])) / 1000;
  const maxLog = Math.max(Math.round(1000 * logError), ...high, ...goal, ...(test ?? [])) / 1000;
  const x = createLinearScale(
    [0, Math.max(frame.latest_epoch, Math.min(10, setup.max_epochs), 1)],
    chart.xRange,
  );
  const y = createLinearScale(
    [Math.floor(minLog + 0.2) - 0.25, Math.max(maxLog + 0.25, Math.floor(minLog + 0.2) + 1.1)],
    chart.yRange,
  );
  const xs = epochs.map(x);
  const toYs = (/** @type {number[]} */ logs) => logs.map((log) => y(log / 1000));
  // A long run is downsampled into intervals. A falling interval has its maximum at its start, and a rising
  // one its minimum.
  const isFalling = low.map((log, index) => index === 0 || log <= low[index - 1]);
  const getEdgeXs = (/** @type {boolean} */ isUpper) =>
    xs.map((end, index) => (index && isFalling[index] === isUpper ? x(epochs[index - 1] + 1) : end));
  const [playheadX, [bottom, top]] = [x(frame.epoch), y.range()];

  return (
    <Chart
      chart={chart}
      label="The error by epoch, on a logarithmic scale. Its slider reads out each value."
      overlay={
        <Scrubber
          x={x}
          label="Timeline"
          errorText={frame.error_text}
          epoch={frame.epoch}
          maxEpoch={frame.latest_epoch}
          onSeek={onSeek}
        />
      }
    >
      <ErrorAxes x={x} y={y} name="epoch" ticks={getEpochTicks(x)} />
      {toYs(goal).map((level) => (
        <GoalLine key="goal" x={x} y={y} level={level} />
      ))}
      {setup.changes
        .filter(({ epoch }) => epoch <= frame.latest_epoch)
        .map(({ epoch, text }, index) => (
          <path key={index} class="change" d={`M${x(epoch)} ${bottom}V${top}l-4 -7h8l-4 7`}>
            <title>{`After epoch ${formatInteger(epoch)}: ${text}`}</title>
          </path>
        ))}
      {test && <path class="curve test" d={toPolylinePath(xs, toYs(test))} />}
      <path
        class="curve envelope"
        d={toPolylinePath(
          [...getEdgeXs(true), ...getEdgeXs(false).reverse()],
          [...toYs(high), ...toYs(low).reverse()],
        )}
      />
      <g class="playhead">
        <path d={`M${playheadX} ${top}V${bottom}`} />
        <circle cx={playheadX} cy={y(logError)} r="5" />
      </g>
    </Chart>
  );
}
