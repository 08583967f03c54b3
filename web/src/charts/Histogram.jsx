import { nice } from "d3-array";
import { formatInteger } from "../lib/format.js";
import { Chart, useChart } from "./Chart.jsx";
import { createLinearScale } from "./linearScale.js";
import { Axes, getEpochTicks } from "./marks.jsx";

/** @import { HistogramBinView, MultirunReport } from "../rpc/rpc.js" */

/**
 * Renders a histogram of the epoch counts of the solved runs.
 * @param {object} props
 * @param {MultirunReport} props.multirun
 * @param {number | null} props.selectedBin the first epoch of the selected bin
 * @param {(bin: HistogramBinView) => string} props.getTitle
 * @param {(first: number) => void} props.onSelect
 */
export function Histogram({ multirun: { bins, bin_width, max_epochs }, selectedBin, getTitle, onSelect }) {
  const chart = useChart(190);
  const lastBin = bins.at(-1);
  const xDomain = lastBin ? [bins[0].first, lastBin.first + bin_width] : [0, Math.max(1, max_epochs)];
  const x = createLinearScale(xDomain, chart.xRange);
  const y = createLinearScale(
    nice(0, Math.max(1, ...bins.map(({ seeds }) => seeds.length)), 4),
    chart.yRange,
  );
  const [bottom, top] = y.range();
  const barWidth = x(bin_width) - x(0);

  return (
    <Chart
      chart={chart}
      label="A histogram of the epochs that the solved runs took. “Open a run” lists its bars."
    >
      <Axes
        x={x}
        y={y}
        names={["epochs", "runs"]}
        ticks={[getEpochTicks(x), y.ticks(4).filter(Number.isInteger)]}
        grid
      />
      {bins.map((bin) => {
        const [left, barTop] = [x(bin.first), Math.min(y(bin.seeds.length), bottom - 2)];
        return (
          bin.seeds.length > 0 && (
            <g
              key={bin.first}
              class={bin.first === selectedBin ? "bar selected" : "bar"}
              onPointerUp={() => onSelect(bin.first)}
            >
              <title>{`${getTitle(bin)}: ${formatInteger(bin.seeds.length)}`}</title>
              <rect class="column" x={left} y={top} width={barWidth} height={bottom - top} />
              <rect x={left + 0.5} y={barTop} width={barWidth - 1} height={bottom - barTop} />
              {bin.last >= bin.first + bin_width && (
                <text x={left + barWidth + 20} y={barTop - 5} text-anchor="end">
                  up to {formatInteger(bin.last)}
                </text>
              )}
            </g>
          )
        );
      })}
    </Chart>
  );
}
