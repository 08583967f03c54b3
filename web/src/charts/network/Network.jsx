import { useComputed, useSignalEffect } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { describeElement, parseElementId, toElementId } from "../../lib/elements.js";
import { CHART_EM, useChartSize } from "../useChartSize.js";
import { getPreferredHeight, layoutNetwork } from "./layout.js";
import { Bias, makeUnitLabels, NegativeHatchPattern, Unit } from "./unitMarks.jsx";
import { LayerWeights } from "./weightMarks.jsx";

/** @import { Frame, Setup, UpdateView } from "../../rpc/rpc.js" */
/** @import { Column } from "./layout.js" */

/** @type {Record<string, [number, number]>} */
const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Event} event */
const getEventElement = (event) =>
  /** @type {Element} */ (event.target).closest("[data-element]")?.getAttribute("data-element") ?? null;

/**
 * Handles a key in the diagram, which is one tab stop. Left and Right move between columns, and Up and Down
 * within one.
 * @param {KeyboardEvent & {currentTarget: SVGSVGElement}} event
 * @param {(element: string | null) => void} toggleSelection
 */
function onKeyDown(event, toggleSelection) {
  const focused = /** @type {SVGElement} */ (event.target);
  if (event.key === "Enter" || event.key === " ") toggleSelection(getEventElement(event));
  else if (event.key === "Escape") toggleSelection(null);
  else if (event.key in ARROW_DIRECTIONS) {
    const [dx, dy] = ARROW_DIRECTIONS[event.key];
    const getColumnElements = (/** @type {number} */ columnIndex) =>
      /** @type {SVGElement[]} */ ([
        ...event.currentTarget.querySelectorAll(`[data-column="${columnIndex}"]`),
      ]);
    const currentColumn = Number(focused.dataset.column);
    const nextElements = getColumnElements(currentColumn + dx).length
      ? getColumnElements(currentColumn + dx)
      : getColumnElements(currentColumn + 2 * dx);
    const index = getColumnElements(currentColumn).indexOf(focused);
    nextElements[
      dx ? Math.floor((index * nextElements.length) / getColumnElements(currentColumn).length) : index + dy
    ]?.focus();
  } else return;
  event.preventDefault();
}

/**
 * Returns a function that looks up a weight's gradient or change in the current phase of `update`.
 * @param {UpdateView | null} update
 * @returns {(element: string) => import("./unitMarks.jsx").WeightUpdate | undefined}
 */
function createUpdateLookup(update) {
  const values = update?.gradients ?? update?.weight_changes;
  if (!update || !values) return () => undefined;
  const maxMagnitude = Math.max(Number.MIN_VALUE, ...values.flat(2).map(Math.abs));
  return (element) => {
    if (update.highlighted_elements && !update.highlighted_elements.includes(element)) return undefined;
    const [layer, unit, source] = parseElementId(element);
    const value = values[layer - 1][unit][source];
    return {
      [update.gradients ? "gradient" : "move"]: value,
      relativeSize: Math.sqrt(Math.abs(value) / maxMagnitude),
    };
  };
}

/**
 * @param {Frame} frame
 * @param {UpdateView | null} update
 * @param {number} layer
 * @param {number} unit
 * @param {boolean} isPointKnown
 * @returns {import("./unitMarks.jsx").UnitValues}
 */
function getUnitValues({ activations, normalized, plane }, update, layer, unit, isPointKnown) {
  const baseValues = {
    output: isPointKnown ? activations[layer][unit] : null,
    normalized: normalized[layer][unit],
    map: plane.units?.[layer - 1]?.[unit],
  };
  // In the update phase, units show the activations under the new weights.
  if (!update || update.phase_kinds[update.phase] === "update") return baseValues;
  const isOutput = layer === activations.length - 1;
  return {
    ...baseValues,
    output: update.outputs[layer][unit],
    curve: update.curves?.[layer - 1]?.[unit],
    sum: update.sums[layer][unit],
    delta: update.deltas[layer][unit],
    ...(isOutput && { target: update.targets?.[unit], error: update.errors?.[unit] }),
  };
}

/**
 * @param {UpdateView | null} update
 * @param {number} layer the layer that the weights feed
 * @returns {import("./weightMarks.jsx").Flow | undefined}
 */
function getLayerFlow(update, layer) {
  const phaseKind = update?.phase_kinds[update.phase];
  if (phaseKind === "forward" && update?.layer === layer)
    return { isBackward: false, values: update.outputs[layer - 1] };
  if (phaseKind === "backward" && update?.layer === layer - 1)
    return { isBackward: true, values: update.deltas[layer] };
}

/**
 * Renders a numbered marker for each chain rule factor, matching the numbers in the Arithmetic panel.
 * @param {{factors: UpdateView["factors"], columns: Column[], em: number}} props
 */
const FactorMarks = ({ factors, columns, em }) =>
  factors.map(({ element, part }, index) => {
    const [layer, unit, source] = parseElementId(element ?? "");
    const { x, ys, width, height, style } = columns[layer];
    // The derivative is marked at the unit's left edge, a bias's input below it, and other factors at its
    // output.
    const [offsetX, offsetY] =
      source !== undefined
        ? [-3 * em, height / 2 + (style === "full" ? 1.4 : 0.4) * em]
        : part === "derivative"
          ? [-width / 2 + (style === "full" ? 0.1 : -0.8) * em, style === "full" ? -height / 2 + 1.4 * em : 0]
          : [width / 2 + 0.2 * em, style === "full" && layer ? -height / 2 + 1.4 * em : -1.1 * em];
    return (
      <g key={part} class="factor" transform={`translate(${x + offsetX} ${ys[unit] + offsetY})`}>
        <circle r={0.72 * em} />
        <text y={0.35 * em}>{index + 1}</text>
      </g>
    );
  });

/**
 * @param {object} props
 * @param {Setup} props.setup
 * @param {Frame} props.frame
 * @param {UpdateView | null} props.update the frame's update, or null to hide it
 * @param {boolean} [props.isPointKnown] if false, the frame's activations are drawn as unknown
 * @param {import("@preact/signals").ReadonlySignal<number>} props.progress the progress of the current phase,
 *   from 0 to 1
 * @param {string[]} props.flagged
 * @param {string | null} props.selected
 * @param {string | null} props.hovered
 * @param {(element: string | null) => void} props.onSelect
 * @param {(element: string | null) => void} props.onHover
 */
export function Network({
  setup,
  frame,
  update,
  isPointKnown = true,
  progress,
  flagged,
  selected,
  hovered,
  onSelect,
  onHover,
}) {
  const { containerRef, zoom, ...size } = useChartSize();
  const [width, height, em] = [size.width, size.height, CHART_EM].map((length) => length * zoom);
  const [focused, setFocused] = useState(/** @type {string | null} */ (null));
  // CSS animates everything from this one custom property, so nothing re-renders during a phase.
  useSignalEffect(() => {
    const progressText = String(progress.value);
    containerRef.current?.style.setProperty("--phase-progress", progressText);
  });
  const isPhaseComplete = useComputed(() => progress.value === 1).value;
  const { names } = setup;
  const sizes = names.map((layer) => layer.length);
  const maxNameLength = Math.max(...names[0].map((name) => name.length));
  const columns = useMemo(
    () => layoutNetwork(sizes, width, height, em, maxNameLength),
    [String(sizes), width, height, em, maxNameLength],
  );
  const labels = useMemo(
    () => names.map((layer, index) => makeUnitLabels(layer, columns[index], em)),
    [names, columns],
  );
  const tabStop = focused && describeElement(focused, names) ? focused : "0.0";
  const [phaseKind, activeElements, getWeightUpdate] = [
    update?.phase_kinds[update.phase],
    update?.highlighted_elements,
    createUpdateLookup(update),
  ];
  const activeLayer =
    update &&
    { input: 0, forward: update.layer, error: sizes.length - 1, backward: update.layer }[String(phaseKind)];

  /** @type {import("./weightMarks.jsx").GetElementProps} */
  const getElementProps = (element, column) => ({
    "data-element": element,
    "data-column": column,
    role: "button",
    tabindex: element === tabStop ? 0 : -1,
    "aria-pressed": element === selected,
    class: [
      "element",
      element === hovered && "hovered",
      activeElements && (activeElements.includes(element) ? "used" : "unused"),
      flagged.includes(element) && "flagged",
    ]
      .filter(Boolean)
      .join(" "),
  });
  const toggleSelection = (/** @type {string | null} */ element) =>
    onSelect(element === selected ? null : element);
  function updateFocus(/** @type {string | null} */ element) {
    setFocused(element);
    onHover(element);
  }

  return (
    <div
      class="graphic network-box"
      ref={containerRef}
      style={{ "--preferred-height": `${getPreferredHeight(sizes)}em` }}
      translate={false}
    >
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset cannot hold SVG shapes */}
      <svg
        class="network"
        data-phase={phaseKind}
        width={width}
        height={height}
        role="group"
        aria-label={`A ${sizes.join("-")} network. Arrow keys move between its units and weights.`}
        onClick={(event) => toggleSelection(getEventElement(event))}
        onKeyDown={(event) => onKeyDown(event, toggleSelection)}
        onPointerOver={(event) => onHover(getEventElement(event))}
        onPointerLeave={() => onHover(null)}
        onFocusIn={(event) => updateFocus(getEventElement(event))}
        onFocusOut={() => updateFocus(null)}
      >
        <NegativeHatchPattern />
        {frame.weights.map((weights, sourceLayer) => {
          const flow = getLayerFlow(update, sourceLayer + 1);
          return (
            <LayerWeights
              key={sourceLayer}
              {...{
                names,
                columns,
                em,
                getElementProps,
                activeElements,
                flow,
                getWeightUpdate,
                weights,
                isPhaseComplete,
              }}
              layer={sourceLayer + 1}
              highlighted={[selected, focused, hovered]}
              isIdle={typeof activeLayer === "number" && !flow && !activeElements}
            />
          );
        })}
        {columns.map((column, layer) =>
          column.ys.map((y, unit) => {
            const [name, biasId] = [names[layer][unit], toElementId(layer, unit, sizes[layer - 1])];
            return (
              <g
                key={toElementId(layer, unit)}
                class={layer === activeLayer ? "active" : undefined}
                transform={`translate(${column.x} ${y})`}
              >
                <Unit
                  {...{ column, em, name }}
                  label={labels[layer][unit]}
                  attributes={getElementProps(toElementId(layer, unit), 2 * layer)}
                  layerType={layer === 0 ? "input" : layer === sizes.length - 1 ? "output" : "hidden"}
                  values={getUnitValues(frame, update, layer, unit, isPointKnown)}
                />
                {layer > 0 && setup.has_bias && column.style !== "dot" && (
                  <Bias
                    {...{ column, em, name }}
                    attributes={getElementProps(biasId, 2 * layer)}
                    value={frame.weights[layer - 1][unit][sizes[layer - 1]]}
                    weightUpdate={getWeightUpdate(biasId)}
                  />
                )}
              </g>
            );
          }),
        )}
        {update && <FactorMarks factors={update.factors} columns={columns} em={em} />}
      </svg>
    </div>
  );
}
