import { formatFixed, formatNumber, formatSmall } from "../lib/format.js";
import { CurveMarks } from "./curveMarks.jsx";

/** The plot area in viewBox units, in which the font size is 14. The SVG scales with the page's font. */
const PLOT_BOX = { x: 30, y: 8, width: 132, height: 52 };

/** @param {{curve: import("../rpc/rpc.js").UnitCurve, name: string}} props */
export function ActivationCurve({ curve, name }) {
  const { max_abs_sum, low, high, sum, output, derivative } = curve;
  const [right, bottom] = [PLOT_BOX.x + PLOT_BOX.width, PLOT_BOX.y + PLOT_BOX.height];
  const label = `The activation curve of ${name}. At z = ${formatFixed(sum)} its output is ${formatFixed(output)} and its derivative is ${formatSmall(derivative)}.`;
  return (
    <svg class="activation-curve" viewBox="0 0 182 78" role="img" aria-label={label} translate={false}>
      <CurveMarks curve={curve} box={PLOT_BOX} hasPoint hasTangent />
      <g text-anchor="end">
        <text x={PLOT_BOX.x - 5} y={PLOT_BOX.y + 4}>
          {formatNumber(high, 2)}
        </text>
        <text x={PLOT_BOX.x - 5} y={bottom + 3}>
          {formatNumber(low, 2)}
        </text>
        <text x={PLOT_BOX.x - 5} y={PLOT_BOX.y + 30} class="axis-name">
          o
        </text>
      </g>
      <g text-anchor="middle">
        <text x={PLOT_BOX.x + 6} y={bottom + 16}>
          {formatNumber(-max_abs_sum, 2)}
        </text>
        <text x={PLOT_BOX.x + PLOT_BOX.width / 2} y={bottom + 16} class="axis-name">
          z
        </text>
        <text x={right} y={bottom + 16}>
          {formatNumber(max_abs_sum, 2)}
        </text>
      </g>
    </svg>
  );
}
