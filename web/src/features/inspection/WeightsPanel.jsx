import { WeightHistoryChart } from "../../charts/WeightHistoryChart.jsx";
import { Picker } from "../../components/Picker.jsx";
import { TextField } from "../../components/TextField.jsx";
import { describeElement, getSourceNames, parseElementId, toElementId } from "../../lib/elements.js";
import { formatNumber } from "../../lib/format.js";
import { setWeight } from "../../state/experiment.js";
import { isLocked } from "../../state/options.js";
import { frame, hoveredElement, selectElement, selectedElement, setup } from "../../state/page.js";
import { pause, seek } from "../../state/player.js";
import { useSubscription } from "../../state/subscriptions.js";

/** Above this weight count, the table shows one unit's weights at a time. */
const MAX_FIELDS = 60;

export function WeightsPanel() {
  const { names } = setup.value;
  const units = names.flatMap((layer, layerIndex) =>
    layerIndex ? layer.map((_, unit) => [layerIndex, unit]) : [],
  );
  const [layer, unit] = parseElementId(selectedElement.value ?? "");
  const selectedIndex = Math.max(
    0,
    units.findIndex(([layerIndex, unitIndex]) => layerIndex === layer && unitIndex === unit),
  );
  const { ok: weightHistory } = useSubscription("inspection.get_weight_history", {
    unit: units[selectedIndex],
  });
  const hasTooManyWeights = frame.value.weights.flat(2).length > MAX_FIELDS;
  const visibleUnits = hasTooManyWeights ? [units[selectedIndex]] : units;

  return (
    <div class="two-columns">
      <figure data-figure="weights-over-time">
        <figcaption>
          <h3>Weights over time</h3>
          <span class="hint">
            {weightHistory?.has_all_weights === false ? "The selected unit's weights. " : ""}
            {frame.value.latest_epoch ? "Biases are dotted." : "Train to draw them."}
          </span>
        </figcaption>
        {weightHistory && (
          <WeightHistoryChart
            {...weightHistory}
            names={names}
            epoch={frame.value.epoch}
            maxEpoch={frame.value.latest_epoch}
            highlighted={hoveredElement.value ?? selectedElement.value}
            onHover={(element) => (hoveredElement.value = element)}
            onSelect={selectElement}
            onSeek={seek}
          />
        )}
      </figure>
      <div class="weight-tables">
        <h3>Type the weights in</h3>
        <p class="hint">
          At epoch 0 they become the initial weights. Later, the run continues from what you type.
        </p>
        {hasTooManyWeights && (
          <Picker
            label="Weights into"
            options={units.map(([layerIndex, index]) => names[layerIndex][index])}
            selectedIndex={selectedIndex}
            onSelect={(index) => selectElement(toElementId(...units[index]))}
          />
        )}
        {visibleUnits.map(([layerIndex, index]) => (
          <UnitWeights key={toElementId(layerIndex, index)} layer={layerIndex} unit={index} />
        ))}
      </div>
    </div>
  );
}

/** @param {{layer: number, unit: number}} props */
function UnitWeights({ layer, unit }) {
  const { names } = setup.value;
  const sources = getSourceNames(setup.value, layer);
  return (
    <div class="unit-weights">
      <strong>into {names[layer][unit]}</strong>
      <div>
        {sources.map((name, source) => {
          const element = toElementId(layer, unit, source);
          return (
            <div
              key={element}
              class={[selectedElement.value, hoveredElement.value].includes(element) ? "hovered" : ""}
            >
              <small aria-hidden="true">{name}</small>
              <TextField
                label={describeElement(element, names) ?? ""}
                value={formatNumber(frame.value.weights[layer - 1][unit][source], 6)}
                onFocus={() => selectElement(element)}
                onEdit={pause}
                disabled={isLocked("weights")}
                onCommit={(text) => setWeight(element, text)}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}
