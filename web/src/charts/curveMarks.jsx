// Draws a unit's activation function, its current point, and the tangent at that point.
import { toPolylinePath } from "./shapes.js";

/** @import { UnitCurve } from "../rpc/rpc.js" */

/**
 * @param {object} props
 * @param {UnitCurve} props.curve
 * @param {{x: number, y: number, width: number, height: number}} props.box the plot area
 * @param {boolean} props.hasPoint
 * @param {boolean} props.hasTangent
 */
export function CurveMarks({ curve, box, hasPoint, hasTangent }) {
  const { max_abs_sum, outputs, low, high, sum, output, derivative } = curve;
  const [xScale, yScale] = [box.width / (2 * max_abs_sum), box.height / (high - low)];
  const toX = (/** @type {number} */ z) => box.x + (z + max_abs_sum) * xScale;
  const toY = (/** @type {number} */ value) => box.y + (high - value) * yScale;
  const xs = outputs.map((_, index) => box.x + (index * box.width) / (outputs.length - 1));
  const angle = Math.atan2(-derivative * yScale, xScale);
  const halfLength = 0.36 * Math.min(box.width, 1.4 * box.height);
  const [dx, dy] = [halfLength * Math.cos(angle), halfLength * Math.sin(angle)];
  return (
    <g class="unit-curve">
      <path class="origin" d={`M${box.x} ${toY(0)}h${box.width}M${toX(0)} ${box.y}v${box.height}`} />
      <path class="function" d={toPolylinePath(xs, outputs.map(toY))} />
      {hasTangent && <path class="tangent" d={`M${toX(sum) - dx} ${toY(output) - dy}l${2 * dx} ${2 * dy}`} />}
      {hasPoint && (
        <g class="point" style={{ "--output-offset": `${toY(0) - toY(output)}px` }}>
          <path d={`M${toX(sum)} ${toY(0)}V${toY(output)}`} />
          <circle cx={toX(sum)} cy={toY(output)} r={Math.max(2.5, box.height / 15)} />
        </g>
      )}
    </g>
  );
}
