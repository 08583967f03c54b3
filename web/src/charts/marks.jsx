// Shared chart elements: shaded fields, axes and the epoch slider.
import { formatInteger, formatNumber } from "../lib/format.js";
import { FULL_SCALE, getFieldViewBox, toContourPath } from "./shapes.js";
import { toEm } from "./useChartSize.js";

/** @import { Scale } from "./linearScale.js" */

/**
 * Renders `field` as translucent contour bands, which are darker where they overlap.
 * @param {object} props
 * @param {import("./shapes.js").Field} props.field
 * @param {{x: number, y: number, width: number, height: number}} props.box
 * @param {number[]} props.levels from 0 to 1
 * @param {import("preact").ComponentChildren} [props.children] drawn on top, in the field's coordinates
 */
export function ShadedField({ field, box, levels, children }) {
  const negatedField = field.map((shade) => -shade);
  return (
    <svg {...box} viewBox={getFieldViewBox(field)} preserveAspectRatio="none" aria-hidden="true">
      <g fill-rule="evenodd" fill-opacity={1 - 0.45 ** (1 / (levels.length || 1))}>
        {levels.map((level) => (
          <g key={level}>
            <path class="band positive" d={toContourPath(field, level * FULL_SCALE)} />
            <path class="band negative" d={toContourPath(negatedField, level * FULL_SCALE)} />
          </g>
        ))}
      </g>
      {children}
    </svg>
  );
}

/**
 * Formats a tick value. Thousands separators start at 10,000, so that years have none.
 * @param {number} value
 */
export function formatTick(value) {
  if (Math.abs(value) >= 1e6) return value.toExponential().replace("+", "").replace("-", "−");
  return Math.abs(value) >= 1e4
    ? formatNumber(value).replace(/\d+/, (digits) => formatInteger(Number(digits)))
    : formatNumber(value);
}

/**
 * Renders the content of an SVG `text`: `label`, with `name` as its tooltip if they differ.
 * @param {{name: string, label: string}} props
 */
export const ShortName = ({ name, label }) => (
  <>
    {label}
    {label !== name && <title>{name}</title>}
  </>
);

/**
 * @param {object} props
 * @param {Scale} props.x
 * @param {Scale} props.y
 * @param {string[]} props.names the x and y axis names
 * @param {string[]} [props.labels] the names, shortened
 * @param {[number[], number[]]} props.ticks
 * @param {(value: number) => string} [props.formatYTick]
 * @param {boolean} [props.grid]
 */
export function Axes({ x, y, names, labels = names, ticks, formatYTick = formatTick, grid }) {
  const [[left, right], [bottom, top]] = [x.range(), y.range()];
  return (
    <g class="axes">
      <path d={`M${left} ${top}V${bottom}H${right}`} />
      {ticks[0].map((tick) => (
        <g key={tick} transform={`translate(${x(tick)} ${bottom})`}>
          <path d="M0 0v4" />
          <text y="16" text-anchor="middle">
            {formatTick(tick)}
          </text>
        </g>
      ))}
      {ticks[1].map((tick) => (
        <g key={tick} transform={`translate(${left} ${y(tick)})`}>
          <path d="M0 0h-4" />
          {grid && <path class="grid" d={`M0 0H${right - left}`} />}
          {/* A label in the corner is raised, to avoid the first x-axis label. */}
          <text x="-7" y={bottom - y(tick) < 4 ? 0 : 4} text-anchor="end">
            {formatYTick(tick)}
          </text>
        </g>
      ))}
      <text class="name" x={(left + right) / 2} y={bottom + 31} text-anchor="middle">
        <ShortName name={names[0]} label={labels[0]} />
      </text>
      <text class="name" transform={`translate(11 ${(top + bottom) / 2}) rotate(-90)`} text-anchor="middle">
        <ShortName name={names[1]} label={labels[1]} />
      </text>
    </g>
  );
}

/** @param {Scale} x */
export function getEpochTicks(x) {
  const ticks = x.ticks(Math.max(2, (x.range()[1] - x.range()[0]) / 110));
  // A single tick does not show the scale.
  return (ticks.length > 1 ? ticks : x.ticks(4)).filter(Number.isInteger);
}

/** @param {number} exponent */
export const formatPowerOfTen = (exponent) =>
  Math.abs(exponent) <= 3 ? formatInteger(10 ** exponent) : `1e${exponent}`.replace("-", "−");

/** @param {{x: Scale, y: Scale, level: number}} props */
export const GoalLine = ({ x, y, level }) => (
  <g class="goal" data-term="goal">
    <path d={`M${x.range()[0]} ${level}H${x.range()[1]}`} />
    <text x={x.range()[0] + 6} y={level + (level < y.range()[1] + 16 ? 14 : -4)}>
      goal
    </text>
  </g>
);

/**
 * Renders a range input over an epoch axis, so that dragging, touch and the keyboard work natively.
 * @param {{x: Scale, label: string, errorText?: string, epoch: number, maxEpoch: number, onSeek: (epoch: number) => void}} props
 */
export function Scrubber({ x, label, errorText, epoch, maxEpoch, onSeek }) {
  const thumbWidth = 24;
  const [epochText, maxEpochText] = [epoch, maxEpoch].map((value) => formatInteger(value));
  const valueText = errorText
    ? `epoch ${epochText} of ${maxEpochText}, E = ${errorText}`
    : `epoch ${epochText} of ${maxEpochText}`;
  return (
    <input
      type="range"
      class="scrubber"
      aria-label={label}
      aria-valuetext={valueText}
      style={{ left: toEm(x(0) - thumbWidth / 2), width: toEm(x(maxEpoch) - x(0) + thumbWidth) }}
      min="0"
      max={maxEpoch}
      value={epoch}
      onInput={(event) => onSeek(event.currentTarget.valueAsNumber)}
    />
  );
}

/**
 * Renders axes for E against the epoch. The domain of `y` is log₁₀ E.
 * @param {{x: Scale, y: Scale, name: string, ticks: number[]}} props `name` and `ticks` belong to the x axis
 */
export const ErrorAxes = ({ x, y, name, ticks }) => (
  <Axes
    x={x}
    y={y}
    names={[name, "E"]}
    ticks={[ticks, y.ticks(3).filter(Number.isInteger)]}
    formatYTick={formatPowerOfTen}
    grid
  />
);
