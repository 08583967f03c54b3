import { useMemo } from "preact/hooks";
import { Term } from "../components/Term.jsx";
import { formatDistinct } from "../lib/format.js";
import { shortenNames } from "../lib/names.js";
import { createLinearScale } from "./linearScale.js";
import { Axes, ShadedField } from "./marks.jsx";
import { getSignClass, toContourPath } from "./shapes.js";
import { useChartSize } from "./useChartSize.js";

/** @import { Field } from "./shapes.js" */
/** @import { Scale } from "./linearScale.js" */
/**
 * @typedef {{row: number, x: number, y: number, normalized: number, test: boolean}} Dot a data row;
 *   `normalized` is its target, from −1 to 1
 */

const SHADE_LEVELS = [0.02, 0.2, 0.4, 0.6, 0.8];
const DASH_PATTERNS = ["7 4", "2 3", "9 3 2 3", "13 3"];

/**
 * Renders an output as a function of two inputs, with the data rows drawn on top.
 * @param {object} props
 * @param {string} props.label
 * @param {Field} props.field
 * @param {string[]} props.names the x and y axis names; the second is empty if there is only one input
 * @param {number[][]} props.ranges
 * @param {number[]} props.targetRange the values at the ends of the colour scale
 * @param {Dot[]} props.dots
 * @param {{field: Field, name: string, isSelected: boolean}[]} [props.lines] each is drawn where its field is zero
 * @param {Field | null} [props.previousField] zero on the decision boundary before the last update
 * @param {number[]} [props.marker]
 * @param {(position: number[] | null) => void} [props.onHover]
 * @param {(position: number[]) => void} [props.onPick]
 */
export function Plane({
  label,
  field,
  names,
  ranges,
  targetRange,
  dots,
  lines = [],
  previousField,
  marker,
  onHover,
  onPick,
}) {
  const size = useChartSize();
  const left = ranges[1].some((end) => Math.abs(end) >= 100 || Math.abs(ranges[1][1] - ranges[1][0]) < 0.2)
    ? 64
    : 46;
  const sideLength = Math.max(40, Math.min(size.width - left - 10, size.height - 42));
  const x = createLinearScale(ranges[0], [left, left + sideLength]);
  const y = createLinearScale(ranges[1], [sideLength + 6, 6]);
  const box = { x: left, y: 6, width: sideLength, height: sideLength };
  const dotsLayer = useMemo(() => <Dots dots={dots} x={x} y={y} />, [dots, sideLength, String(ranges)]);

  /** @param {MouseEvent & {currentTarget: SVGElement}} event */
  function getPointerPosition(event) {
    const rect = event.currentTarget.getBoundingClientRect();
    const pixels = [
      left + (event.clientX - rect.left) / size.zoom,
      6 + (event.clientY - rect.top) / size.zoom,
    ];
    return [x, y].map((scale, axis) => {
      const [low, high] = scale.domain();
      const precision = 10 ** Math.floor(Math.log10((high - low) / 100));
      return Number((Math.round(scale.invert(pixels[axis]) / precision) * precision).toPrecision(12));
    });
  }
  const endLabels = formatDistinct(targetRange);
  const isMarkerInRange = marker?.every(
    (value, axis) => ranges[axis][0] <= value && value <= ranges[axis][1],
  );

  return (
    <div class="plane">
      <div class="graphic" ref={size.containerRef}>
        <svg
          viewBox={`0 0 ${left + sideLength + 10} ${sideLength + 42}`}
          width={(left + sideLength + 10) * size.zoom}
          height={(sideLength + 42) * size.zoom}
          role="img"
          aria-label={label}
        >
          <ShadedField field={field} box={box} levels={SHADE_LEVELS}>
            <path class="boundary" d={toContourPath(field, 0.5)} />
          </ShadedField>
          {lines.map((line, index) => (
            <ShadedField key={index} field={line.field} box={box} levels={[]}>
              <path
                class={line.isSelected ? "zero-contour selected" : "zero-contour"}
                stroke-dasharray={DASH_PATTERNS[index]}
                d={toContourPath(line.field, 0.5)}
              />
            </ShadedField>
          ))}
          {previousField && (
            <ShadedField field={previousField} box={box} levels={[]}>
              <path
                class="zero-contour"
                stroke-dasharray={DASH_PATTERNS[0]}
                d={toContourPath(previousField, 0.5)}
              />
            </ShadedField>
          )}
          <Axes
            x={x}
            y={y}
            names={names}
            labels={shortenNames(names, 30)}
            ticks={[x.ticks(4), names[1] ? y.ticks(4) : []]}
          />
          {dotsLayer}
          {marker && isMarkerInRange && (
            <path class="marker" d={`M${x(marker[0]) - 15} ${y(marker[1])}h6m18 0h6m-15 -15v6m0 18v6`} />
          )}
          {onPick && (
            // biome-ignore lint/a11y/noStaticElementInteractions: text fields beside each plane do the same by keyboard
            <rect
              {...box}
              class="pointer-target"
              onPointerMove={(event) => onHover?.(getPointerPosition(event))}
              onPointerLeave={() => onHover?.(null)}
              onClick={(event) => onPick(getPointerPosition(event))}
            />
          )}
        </svg>
      </div>
      <p class="legend">
        <span>
          <i class="swatch square" /> {endLabels[0]}
        </span>
        <span>
          <i class="swatch disc" /> {endLabels[1]}
        </span>
        {dots.some((dot) => dot.test) && <Term name="test">hollow: test</Term>}
        <LineLegendItem name="decision boundary" term="decision_boundary" className="boundary" />
        {previousField && (
          <LineLegendItem
            name="previous boundary"
            term="line_before"
            className="zero-contour"
            dashes={DASH_PATTERNS[0]}
          />
        )}
        {lines.map(({ name }, index) => (
          <LineLegendItem
            key={index}
            name={name}
            term="zero_line"
            className="zero-contour"
            dashes={DASH_PATTERNS[index]}
          />
        ))}
      </p>
    </div>
  );
}

/**
 * @param {{name: string, term: import("../lib/glossary.js").TermName, className: string, dashes?: string}} props
 */
const LineLegendItem = ({ name, term, className, dashes }) => (
  <span>
    <svg class="line-swatch" width="22" height="8" viewBox="0 0 22 8" aria-hidden="true">
      <path class={className} stroke-dasharray={dashes} d="M0 4h22" />
    </svg>{" "}
    <Term name={term}>{name}</Term>
  </span>
);

/**
 * Renders high targets as discs and low targets as squares. Dots with the same style share one path.
 * @param {{dots: Dot[], x: Scale, y: Scale}} props
 */
function Dots({ dots, x, y }) {
  const radius = dots.length <= 32 ? 6 : 3;
  const [disc, square] = [
    `m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`,
    `m${-radius} ${-radius}h${2 * radius}v${2 * radius}h${-2 * radius}z`,
  ];
  /** @type {Record<string, string>} */
  const paths = {};
  for (const dot of dots) {
    const classes = `${getSignClass(dot.normalized)} ${dot.test ? "test" : ""} ${Math.abs(dot.normalized) < 0.4 ? "dimmed" : ""}`;
    paths[classes] =
      `${paths[classes] ?? ""}M${x(dot.x).toFixed(1)} ${y(dot.y).toFixed(1)}${dot.normalized < 0 ? square : disc}`;
  }
  return (
    <g>
      {Object.entries(paths).map(([classes, path]) => (
        <path key={classes} class={`dots ${classes}`} d={path} />
      ))}
    </g>
  );
}
