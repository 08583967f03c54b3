// Draws the weights into one layer, and the pulses along them. Line width shows magnitude, and negative
// weights are dashed.

import { describeElement, parseElementId, toElementId } from "../../lib/elements.js";
import { formatFixed, formatSmall } from "../../lib/format.js";
import { getSignClass } from "../shapes.js";
import { getWeightLine, TAG } from "./layout.js";
import { getStrokeWidth, Tag, UpdateArrow } from "./unitMarks.jsx";
import { getLineAngle, interpolateLine } from "./weightLabels.js";

/** @import { Column } from "./layout.js" */
/** @import { Line } from "./weightLabels.js" */
/**
 * @typedef {(element: string, column: number) => {class: string}} GetElementProps returns the attributes that
 *   make an element selectable
 */
/** @typedef {{element: string, unit: number, source: number, value: number, line: Line}} Weight */
/**
 * @typedef {{isBackward: boolean, values: (number | null)[]}} Flow the activations or deltas being propagated
 */

/** With more weights than this, a layer is drawn as a few shared paths. */
const MAX_INDIVIDUAL_LINES = 40;
/** The activation and the delta that are drawn at 70% of the largest size. */
const [HALF_ACTIVATION, HALF_DELTA] = [0.7, 0.06];

/**
 * Renders the weights into `layer` as lines, with their labels and any pulses.
 * @param {object} props
 * @param {number} props.layer
 * @param {number[][]} props.weights
 * @param {string[][]} props.names
 * @param {Column[]} props.columns
 * @param {number} props.em the font size in pixels, by which every length is scaled
 * @param {GetElementProps} props.getElementProps
 * @param {(string | null)[]} props.highlighted the selected element comes first
 * @param {string[] | null} [props.activeElements] the elements that the step uses, unless it uses whole
 *   layers
 * @param {boolean} props.isPhaseComplete whether the phase has finished playing
 * @param {boolean} props.isIdle whether to dim the layer, because the current phase does not use it
 * @param {Flow} [props.flow]
 * @param {(element: string) => import("./unitMarks.jsx").WeightUpdate | undefined} props.getWeightUpdate
 */
export function LayerWeights({
  layer,
  weights,
  names,
  columns,
  em,
  getElementProps,
  highlighted,
  activeElements,
  isPhaseComplete,
  isIdle,
  flow,
  getWeightUpdate,
}) {
  const [from, to] = [columns[layer - 1], columns[layer]];
  const isDense = from.ys.length * to.ys.length > MAX_INDIVIDUAL_LINES;
  const [selectedLayer, selectedUnit] = parseElementId(highlighted[0] ?? "");
  /** @type {Record<string, string>} */
  const mergedPaths = {};
  /** @type {Weight[]} */
  const individualWeights = [];
  /** @type {Weight[]} The weight of largest magnitude for each sending unit. */
  const strongestBySender = [];
  for (let unit = 0; unit < to.ys.length; unit++) {
    for (let source = 0; source < from.ys.length; source++) {
      const [value, line] = [weights[unit][source], getWeightLine(from, source, to, unit)];
      const element = toElementId(layer, unit, source);
      const [weight, sender] = [{ element, unit, source, value, line }, flow?.isBackward ? unit : source];
      if (flow && Math.abs(value) >= Math.abs(strongestBySender[sender]?.value ?? 0))
        strongestBySender[sender] = weight;
      const feedsSelectedUnit = layer === selectedLayer && unit === selectedUnit;
      if (!isDense || feedsSelectedUnit || highlighted.includes(element) || activeElements?.includes(element))
        individualWeights.push(weight);
      else {
        const classes = `${getSignClass(value)} ${Math.round(getStrokeWidth(value) * 14)}`;
        mergedPaths[classes] =
          `${mergedPaths[classes] ?? ""}M${line.x1 | 0} ${line.y1 | 0}L${line.x2 | 0} ${line.y2 | 0}`;
      }
    }
  }
  const pulseWeights = activeElements
    ? individualWeights.filter(({ element }) => activeElements.includes(element))
    : isDense
      ? strongestBySender
      : individualWeights;
  const labelledWeights = to.labels
    ? individualWeights
    : individualWeights.filter(({ element }) => highlighted.includes(element)).slice(-1);
  const [tagProps, decimalPlaces] = to.hasShortLabels ? [{ em, width: TAG.short }, 2] : [{ em }, 3];
  const scale = (individualWeights.length > 16 || isDense ? 0.6 : 1) * em;

  return (
    <g
      class={isIdle ? "idle" : undefined}
      style={{ "--density": Math.min(0.5, 5 / Math.sqrt(from.ys.length * to.ys.length)) }}
    >
      {Object.entries(mergedPaths).map(([classes, path]) => (
        <path
          key={classes}
          class={`weight dense ${classes}`}
          stroke-width={(Number(classes.split(" ")[1]) * em) / 35}
          d={path}
        />
      ))}
      {individualWeights.map(({ element, value, line }) => {
        const relativeSize = getWeightUpdate(element)?.relativeSize;
        return (
          <g key={element} {...getElementProps(element, 2 * layer - 1)}>
            <title>{`${describeElement(element, names)} is ${formatFixed(value)}`}</title>
            {relativeSize ? (
              <line
                {...line}
                class="glow"
                stroke-width={scale * (getStrokeWidth(value) + 1.1 * relativeSize)}
              />
            ) : null}
            <line {...line} class="halo" stroke-width={scale * (getStrokeWidth(value) + 0.65)} />
            <line
              {...line}
              class={`weight ${getSignClass(value)}`}
              stroke-width={scale * getStrokeWidth(value)}
            />
          </g>
        );
      })}
      {flow &&
        pulseWeights.map(({ element, unit, source, line }) => (
          <Pulse
            key={element}
            line={line}
            isBackward={flow.isBackward}
            value={flow.values[flow.isBackward ? unit : source] ?? 0}
            em={scale}
          />
        ))}
      {labelledWeights.map(({ element, unit, source, value, line }) => {
        const [middleX, middleY] = interpolateLine(line, 0.5);
        const { x, y, angle } = to.labels?.[unit * from.ys.length + source] ?? {
          x: middleX,
          y: middleY,
          angle: 0,
        };
        const degrees = (angle * 180) / Math.PI;
        const { gradient, move = 0 } = getWeightUpdate(element) ?? {};
        return (
          // biome-ignore lint/a11y/noAriaHiddenOnFocusable: it takes no focus, and its line's title says the same
          <g
            key={element}
            data-element={element}
            class={`${getElementProps(element, 0).class} label`}
            data-selected={element === highlighted[0]}
            transform={`translate(${x} ${y}) rotate(${degrees})`}
            aria-hidden="true"
          >
            {gradient === undefined ? (
              <Tag {...tagProps} text={formatFixed(value, decimalPlaces)} />
            ) : (
              <Tag {...tagProps} text={formatSmall(gradient, decimalPlaces)} kind="gradient" />
            )}
            {move !== 0 && (
              <>
                {!isPhaseComplete && (
                  <Tag
                    {...tagProps}
                    text={`${move > 0 ? "+" : ""}${formatSmall(move, decimalPlaces)}`}
                    kind="weight-change"
                  />
                )}
                <g transform={`translate(0 ${(-Math.sign(move) * TAG.height * em) / 2}) rotate(${-degrees})`}>
                  <UpdateArrow move={move} em={em} />
                </g>
              </>
            )}
          </g>
        );
      })}
    </g>
  );
}

/**
 * Renders a teardrop that points in the direction of propagation, at its final position. A negative value is
 * hollow.
 * @param {{line: Line, isBackward: boolean, value: number, em: number}} props
 */
function Pulse({ line, isBackward, value, em }) {
  const magnitude = Math.abs(value);
  const r =
    em * (0.16 + 0.62 * Math.sqrt(magnitude / (magnitude + (isBackward ? HALF_DELTA : HALF_ACTIVATION))));
  const length = Math.hypot(line.x2 - line.x1, line.y2 - line.y1);
  const distance = Math.max(0.7 * length, length - 0.9 * em - 1.9 * r);
  const start = isBackward ? `${line.x2} ${line.y2}` : `${line.x1} ${line.y1}`;
  const degrees = (getLineAngle(line) * 180) / Math.PI + (isBackward ? 180 : 0);
  return (
    <g transform={`translate(${start}) rotate(${degrees}) translate(${distance} 0)`}>
      <path
        class={`pulse ${isBackward ? "backward" : "forward"} ${value ? getSignClass(value) : "zero"}`}
        style={{ "--travel-distance": `${distance}px` }}
        d={`M${1.9 * r} 0L${0.53 * r} ${0.85 * r}A${r} ${r} 0 1 1 ${0.53 * r} ${-0.85 * r}z`}
      />
    </g>
  );
}
