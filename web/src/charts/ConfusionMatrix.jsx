import { formatInteger } from "../lib/format.js";
import { shortenNames } from "../lib/names.js";
import { Chart, useChart } from "./Chart.jsx";
import { ShortName } from "./marks.jsx";

/** The character width, the space for an axis label, and the maximum cell size, in chart units. */
const [CHAR_WIDTH, AXIS_LABEL_SIZE, MAX_CELL_WIDTH, MAX_CELL_HEIGHT] = [6.6, 22, 110, 64];

/**
 * Renders row counts by target class and predicted class. A cell's opacity shows its fraction of the target
 * class.
 * @param {{matrix: import("../rpc/rpc.js").ConfusionMatrixView, label: string}} props
 */
export function ConfusionMatrix({ matrix: { classes, predicted_classes, counts }, label }) {
  const chart = useChart(Math.max(200, 17 * classes.length + 60));
  const maxNameLength = Math.max(...predicted_classes.map((name) => name.length));
  const labelLength = Math.min(maxNameLength, Math.floor((0.28 * chart.width) / CHAR_WIDTH));
  const availableWidth = chart.width - AXIS_LABEL_SIZE - 14 - (labelLength + 4) * CHAR_WIDTH;
  // Number the classes if their names do not fit under the columns.
  const isNumbered =
    Math.min(MAX_CELL_WIDTH, availableWidth / predicted_classes.length) <
    Math.min(maxNameLength, 7) * CHAR_WIDTH;
  const margin = AXIS_LABEL_SIZE + 10 + (labelLength + (isNumbered ? 4 : 0)) * CHAR_WIDTH;
  const width = Math.min(MAX_CELL_WIDTH, (chart.width - margin - 4) / predicted_classes.length);
  const height = Math.min(MAX_CELL_HEIGHT, (chart.height - 44) / classes.length);
  const [gridWidth, gridHeight] = [width * predicted_classes.length, height * classes.length];
  const left = margin + (chart.width - margin - gridWidth) / 2;
  const rowLabels = shortenNames(classes, labelLength);
  const columnLabels = shortenNames(predicted_classes, Math.max(3, Math.floor(width / CHAR_WIDTH)));
  /** @param {number} count */
  const formatCount = (count) =>
    count >= 1000 && width < 5 * CHAR_WIDTH ? `${Math.round(count / 1000)}k` : formatInteger(count);

  return (
    <Chart chart={chart} label={label}>
      <g class="confusion" transform={`translate(${left} 4)`}>
        {counts.flatMap((row, actual) => {
          const rowTotal = row.reduce((sum, count) => sum + count) || 1;
          return row.map((count, predicted) => (
            <g
              key={`${actual} ${predicted}`}
              class={`cell ${predicted === actual ? "positive" : "negative"} ${count ? "" : "empty"}`}
              transform={`translate(${predicted * width} ${actual * height})`}
            >
              <title>{`Target ${classes[actual]}, predicted ${predicted_classes[predicted]}: ${formatInteger(count)}`}</title>
              <rect width={width} height={height} fill-opacity={count && 0.12 + (0.38 * count) / rowTotal} />
              <text x={width / 2} y={height / 2 + 4} text-anchor="middle">
                {formatCount(count)}
              </text>
            </g>
          ));
        })}
        <g class="axes">
          {classes.map((name, index) => (
            <text key={index} x="-7" y={(index + 0.5) * height + 4} text-anchor="end">
              <ShortName name={name} label={rowLabels[index]} />
              {isNumbered && ` (${index + 1})`}
            </text>
          ))}
          {predicted_classes.map((name, index) => (
            <text key={index} x={(index + 0.5) * width} y={gridHeight + 16} text-anchor="middle">
              <ShortName
                name={name}
                label={isNumbered && index < classes.length ? String(index + 1) : columnLabels[index]}
              />
            </text>
          ))}
          <text class="name" x={gridWidth / 2} y={gridHeight + 34} text-anchor="middle">
            predicted
          </text>
          <text
            class="name"
            transform={`translate(${13 - margin} ${gridHeight / 2}) rotate(-90)`}
            text-anchor="middle"
          >
            target
          </text>
        </g>
      </g>
    </Chart>
  );
}
