import { useState } from "preact/hooks";
import { Network } from "../../charts/network/Network.jsx";
import { phaseProgress } from "../../state/player.js";

/** @import { Frame, Grade, Setup, SheetView } from "../../rpc/rpc.js" */

/**
 * Renders the sheet's network. A unit shows "?" until its output is answered correctly, and then the
 * student's value.
 * @param {{title: string, sheet: SheetView, grades: Grade[]}} props
 */
export function WorksheetFigure({
  title,
  sheet: { names, has_bias, weights, inputs, answer_fields },
  grades,
}) {
  const [selected, onSelect] = useState(/** @type {string | null} */ (null));
  const [hovered, onHover] = useState(/** @type {string | null} */ (null));
  /** @type {(number | null)[][]} */
  const activations = names.map((layer, layerIndex) =>
    layer.map((_, unit) => (layerIndex ? null : inputs[unit])),
  );
  for (const [index, { quantity, layer, unit }] of answer_fields.entries()) {
    if (quantity === "output" && grades[index]?.verdict === "right")
      activations[layer][unit] = grades[index].number ?? null;
  }
  const normalized = names.map((layer) => layer.map(() => 0));
  return (
    <figure class="network-figure">
      <figcaption>
        <h2>{title}</h2>
        <span class="legend">
          <i class="swatch positive" /> positive <i class="swatch negative" /> negative weight
          {has_bias && <span class="bias-legend">b = bias</span>}
        </span>
      </figcaption>
      <Network
        {...{ selected, onSelect, hovered, onHover }}
        setup={/** @type {Setup} */ ({ names, has_bias })}
        frame={/** @type {Frame} */ ({ weights, activations, normalized, plane: {} })}
        update={null}
        progress={phaseProgress}
        flagged={[]}
      />
    </figure>
  );
}
