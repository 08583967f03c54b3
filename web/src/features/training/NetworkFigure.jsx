import { ActivationCurve } from "../../charts/ActivationCurve.jsx";
import { Network } from "../../charts/network/Network.jsx";
import { ElementPicker } from "../../components/ElementPicker.jsx";
import { showPanel } from "../../components/scrolling.js";
import { clearSelection, getSelectionProps } from "../../components/selection.js";
import { Term } from "../../components/Term.jsx";
import { TextField } from "../../components/TextField.jsx";
import { describeElement, parseElementId } from "../../lib/elements.js";
import { formatFixed, formatNumber, formatSmall } from "../../lib/format.js";
import { setWeight } from "../../state/experiment.js";
import { isLocked, isRegionVisible } from "../../state/options.js";
import { diagnosisEvidence, isArithmeticOpen, run, selectedElement, setup } from "../../state/page.js";
import { inputTexts, isFramePending, isPointKnown } from "../../state/pending.js";
import { isPlaying, pause, phaseProgress } from "../../state/player.js";
import { UpdateCaption } from "./UpdateCaption.jsx";

/** Renders the network diagram, which fills its container and inherits its font size. */
export function NetworkFigure() {
  const { setup, frame } = run.value;
  // Inputs that the user has typed replace the current row, with the same weights.
  const update = !isFramePending.value && (isPlaying.value || !inputTexts.value) ? frame.update : null;
  return (
    <figure class="network-figure" data-figure="network">
      <figcaption>
        <h2>Network</h2>
        <span class="legend">
          <i class="swatch positive" /> positive <i class="swatch negative" />{" "}
          <Term name="weight">negative weight</Term>
          {update?.gradients ? (
            <Term name="gradient">labels: error gradient</Term>
          ) : (
            setup.has_bias && <Term name="bias">b: bias</Term>
          )}
          {frame.plane.units && !update?.curves && <Term name="activation_map">activation maps</Term>}
          {update?.curves && !update.gradients && <Term name="activation">activation curves</Term>}
        </span>
      </figcaption>
      <Network
        {...getSelectionProps()}
        {...{ setup, frame, update }}
        isPointKnown={isPointKnown.value}
        progress={phaseProgress}
        flagged={diagnosisEvidence.value.elements}
      />
      <div class="network-footer">
        {update && <UpdateCaption update={update} />}
        {selectedElement.value ? (
          <SelectionDetails element={selectedElement.value} />
        ) : (
          !update && <SelectionHint />
        )}
        <ElementPicker />
        <ScalingNote />
      </div>
    </figure>
  );
}

function SelectionHint() {
  const [withEditing, withoutEditing] = isRegionVisible("arithmetic")
    ? [
        "Choose any weight or unit to change it or to see its arithmetic.",
        "Choose any weight or unit to see its arithmetic.",
      ]
    : [
        "Choose any weight or unit to change it or to see its value.",
        "Choose any weight or unit to see its value.",
      ];
  return <p class="selection hint">{isLocked("weights") ? withoutEditing : withEditing}</p>;
}

/** Explains why the diagram's values differ from the table's when inputs or targets are scaled. */
function ScalingNote() {
  const { scale_inputs, scale_targets } = setup.value.settings;
  if (!scale_inputs.value && !scale_targets.value) return null;
  let sentence = "The network sees scaled inputs and targets.";
  if (!scale_targets.value) sentence = "The network sees scaled inputs.";
  if (!scale_inputs.value) sentence = "The network sees scaled targets.";
  return <p class="hint">{sentence} The table and Try it use your own units.</p>;
}

/** @param {{element: string}} props */
function SelectionDetails({ element }) {
  const { setup, frame } = run.value;
  const curve = isFramePending.value || frame.input_errors.some(Boolean) ? null : frame.unit_curve;
  const [layer, unit, source] = parseElementId(element);
  const name = describeElement(element, setup.names) ?? "";
  return (
    <div class="selection">
      {source === undefined && curve && <ActivationCurve curve={curve} name={setup.names[layer][unit]} />}
      <div>
        <strong translate={false}>{name}</strong>
        {source === undefined ? (
          <>
            <span>
              outputs{" "}
              <span translate={false}>
                {isPointKnown.value ? formatFixed(frame.activations[layer][unit], 4) : "?"}
              </span>
            </span>
            {curve && (
              <span>
                at <Term name="sum">z</Term> = <span translate={false}>{formatFixed(curve.sum)}</span>, with{" "}
                <Term name="saturation">derivative</Term>{" "}
                <span translate={false}>{formatSmall(curve.derivative)}</span>
              </span>
            )}
          </>
        ) : (
          <TextField
            key={element}
            label={`${name}: value`}
            value={formatNumber(frame.weights[layer - 1][unit][source], 6)}
            disabled={isLocked("weights")}
            onEdit={pause}
            onCommit={(text) => setWeight(element, text)}
          />
        )}
        {isRegionVisible("arithmetic") && !isArithmeticOpen.value && (
          <button type="button" class="link" onClick={() => showPanel("arithmetic")}>
            {source === undefined ? "See its arithmetic" : "Why does it move?"}
          </button>
        )}
        <button type="button" class="link" onClick={clearSelection}>
          Clear
        </button>
      </div>
    </div>
  );
}
