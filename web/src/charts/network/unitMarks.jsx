// Draws the network diagram's units and biases, and the tags that show values.

import { formatFixed, formatSmall } from "../../lib/format.js";
import { shortenNames } from "../../lib/names.js";
import { CurveMarks } from "../curveMarks.jsx";
import { ShadedField } from "../marks.jsx";
import { FULL_SCALE, getSignClass, toContourPath } from "../shapes.js";
import { ANNOTATION, CHAR_WIDTH, TAG } from "./layout.js";

/** @import { Column } from "./layout.js" */
/**
 * @typedef {object} UnitValues the values computed for a unit up to the current phase
 * @property {number | null} output
 * @property {number} normalized the output, on the colour scale
 * @property {import("../shapes.js").Field} [map]
 * @property {import("../../rpc/rpc.js").UnitCurve} [curve]
 * @property {number | null} [sum]
 * @property {number | null} [delta]
 * @property {number} [target]
 * @property {number} [error]
 */
/**
 * @typedef {{gradient?: number, move?: number, relativeSize: number}} WeightUpdate `relativeSize` is 1 for
 *   the largest value
 */

const MAP_LEVELS = [0.02, 0.35, 0.7];

/** @param {number} weight */
export const getStrokeWidth = (weight) => 0.06 + (0.62 * Math.abs(weight)) / (Math.abs(weight) + 4);

/** @param {{y?: number, em: number, text: string, kind?: string, width?: number, term?: string}} props */
export const Tag = ({ y = 0, em, text, kind = "tag", width = TAG.width, term }) => (
  <g class={kind} transform={`translate(0 ${y})`} data-term={term}>
    <rect
      x={(-width * em) / 2}
      y={(-TAG.height * em) / 2}
      width={width * em}
      height={TAG.height * em}
      rx={0.62 * em}
    />
    <text y={0.35 * em}>{text}</text>
  </g>
);

/** Defines the hatching for the low region of an activation map, so that sign does not depend on colour. */
export const NegativeHatchPattern = () => (
  <pattern id="low-side" width="90" height="90" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
    <path class="stripes" d="M45 0v90" />
  </pattern>
);

/**
 * Returns a layer's `names`, shortened to fit above or beside its units.
 * @param {string[]} names
 * @param {Column} column
 * @param {number} em
 */
export function makeUnitLabels(names, { style, margin, width }, em) {
  const maxLength =
    style === "full" ? Math.min(9, (3.6 * margin) / em) : (margin - width / 2 - 4) / (CHAR_WIDTH * em);
  return shortenNames(names, Math.floor(maxLength));
}

/**
 * Returns the glossary term and text for a unit's most recently computed value other than its output.
 * @param {UnitValues} values
 * @param {boolean} includeError
 */
function getUnitNote({ sum, delta, error }, includeError) {
  if (typeof delta === "number") return { term: "delta", text: `δ ${formatSmall(delta)}` };
  if (includeError && error !== undefined) return { term: "error", text: `err ${formatSmall(error)}` };
  return typeof sum === "number" ? { term: "sum", text: `z ${formatFixed(sum)}` } : null;
}

/**
 * Renders one unit, centred on the origin. `column.style` selects the level of detail.
 * @param {object} props
 * @param {object} props.attributes
 * @param {Column} props.column
 * @param {number} props.em
 * @param {string} props.name
 * @param {string} props.label the name, from `makeUnitLabels`
 * @param {"input" | "hidden" | "output"} props.layerType
 * @param {UnitValues} props.values
 */
export function Unit({ attributes, column, em, name, label, layerType, values }) {
  const { style, width, height, margin, annotationSide } = column;
  const { output, normalized, map, curve, delta, target, error } = values;
  const box = { x: -width / 2, y: -height / 2, width, height };
  const isSquare = style === "full" && layerType !== "input";
  const rx = isSquare ? 0.25 * em : style === "dot" && normalized < 0 && output !== null ? 0 : height / 2;
  const text = output === null ? "?" : formatFixed(output);
  const fillOpacity =
    output === null ? 0 : Math.min(1, Math.abs(normalized) / FULL_SCALE) * (style === "dot" ? 1 : 0.3);
  const hasDelta = typeof delta === "number";
  const hasAnnotation = annotationSide !== null && error !== undefined;
  const note = style === "dot" ? null : getUnitNote(values, !hasAnnotation);
  const inset = 0.14 * width;
  const curveBox = {
    x: box.x + inset,
    y: box.y + 0.9 * em,
    width: width - 2 * inset,
    height: height - 1.8 * em,
  };
  const side = { input: -1, hidden: 0, output: 1 }[layerType];
  return (
    <g {...attributes}>
      <title>
        {hasDelta ? `${name} outputs ${text}, and its δ is ${formatSmall(delta)}` : `${name} outputs ${text}`}
      </title>
      <rect {...box} rx={rx} class="unit-background" />
      {isSquare && curve ? (
        <CurveMarks curve={curve} box={curveBox} hasPoint={output !== null} hasTangent={hasDelta} />
      ) : isSquare && map ? (
        <ShadedField field={map} box={box} levels={MAP_LEVELS}>
          <path
            fill="url(#low-side)"
            fill-rule="evenodd"
            d={toContourPath(
              map.map((shade) => -shade),
              MAP_LEVELS[0] * FULL_SCALE,
            )}
          />
        </ShadedField>
      ) : (
        <rect {...box} rx={rx} class={`band ${getSignClass(normalized)}`} fill-opacity={fillOpacity} />
      )}
      <rect {...box} rx={rx} class={hasDelta ? "unit-border has-delta" : "unit-border"} />
      {style === "full" && (
        <text class="name" data-term={layerType} y={box.y - (isSquare && (curve || note) ? 0.9 : 0.4) * em}>
          {label}
        </text>
      )}
      {style === "box" && side === 0 && !note && (
        <text class="name" data-term={layerType} y={box.y - 0.25 * em}>
          {name}
        </text>
      )}
      {style !== "full" && side !== 0 && (
        <text
          class={side < 0 ? "name before" : "name after"}
          data-term={layerType}
          x={side * (width / 2 + 4)}
          y={0.35 * em}
        >
          {label}
        </text>
      )}
      {note && (
        <Tag
          key={note.term}
          {...note}
          kind={`note ${note.term}`}
          y={style === "full" ? box.y : box.y - 0.62 * em}
          em={em}
          width={TAG.wide}
        />
      )}
      {style !== "dot" && (
        <Tag y={isSquare ? height / 2 : 0} em={em} text={text} kind={isSquare ? "tag" : "tag borderless"} />
      )}
      {hasAnnotation && (
        <g
          class="aside"
          transform={
            annotationSide === "beside"
              ? `translate(${width / 2 + ((ANNOTATION.width + 0.4) * em) / 2} ${-0.3 * em})`
              : `translate(${Math.min(0, margin - (ANNOTATION.width * em) / 2)} ${height / 2 + 3.4 * em})`
          }
        >
          <text data-term="target">target {formatFixed(target ?? 0)}</text>
          <text class="output-error" y={1.3 * em}>
            error {formatSmall(error)}
          </text>
        </g>
      )}
    </g>
  );
}

/**
 * Renders an arrow that shows the sign of a weight's change.
 * @param {{move: number, em: number}} props
 */
export const UpdateArrow = ({ move, em }) =>
  move ? (
    <path class="update-arrow" d={`M${-0.42 * em} 0H${0.42 * em}L0 ${-Math.sign(move) * 0.55 * em}z`} />
  ) : null;

/**
 * Renders a unit's bias below it: as a number if there is room, and otherwise as a short line.
 * @param {object} props
 * @param {object} props.attributes
 * @param {Column} props.column
 * @param {number} props.em
 * @param {string} props.name
 * @param {number} props.value
 * @param {WeightUpdate} [props.weightUpdate]
 */
export function Bias({ attributes, column, em, name, value, weightUpdate }) {
  const isFull = column.style === "full";
  const top = column.height / 2 + (isFull ? (TAG.height * em) / 2 : 0);
  const line = { y1: top, y2: top + 0.4 * em };
  const { gradient, move = 0 } = weightUpdate ?? {};
  return (
    <g {...attributes}>
      <title>{`Bias of ${name} is ${formatFixed(value)}`}</title>
      {isFull ? (
        <>
          <rect
            class="hit-area"
            x={-2.4 * em}
            y={top}
            width={4.8 * em}
            height={Math.max(24, 1.4 * em)}
            rx="4"
          />
          <text class={gradient === undefined ? "bias" : "bias gradient"} y={top + 1.1 * em}>
            {gradient === undefined ? `b ${formatFixed(value)}` : `g ${formatSmall(gradient)}`}
          </text>
          <g transform={`translate(${2.75 * em} ${top + (move > 0 ? 1 : 0.45) * em})`}>
            <UpdateArrow move={move} em={em} />
          </g>
        </>
      ) : (
        <>
          <line {...line} class="halo" stroke-width={(getStrokeWidth(value) + 0.5) * em} />
          <line
            {...line}
            class={`weight stub ${getSignClass(value)}`}
            stroke-width={getStrokeWidth(value) * em}
          />
        </>
      )}
    </g>
  );
}
