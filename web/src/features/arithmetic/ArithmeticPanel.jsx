import { signal } from "@preact/signals";
import { Picker } from "../../components/Picker.jsx";
import { clearSelection } from "../../components/selection.js";
import { TextField } from "../../components/TextField.jsx";
import { describeElement } from "../../lib/elements.js";
import { formatFieldValue } from "../../lib/fields.js";
import { formatInteger } from "../../lib/format.js";
import { InputError } from "../../rpc/connection.js";
import {
  deltaSign,
  frame,
  lessonStage,
  preferredDeltaSign,
  selectedElement,
  setup,
  updateView,
  view,
} from "../../state/page.js";
import { isPlaying, moveToPosition, seekTarget } from "../../state/player.js";
import { useSubscription } from "../../state/subscriptions.js";
import { WorkedStep } from "./WorkedStep.jsx";

/** @import { EpochCursor, UpdateView, WorkedStepsView } from "../../rpc/rpc.js" */

const DECIMAL_OPTIONS = [4, 6, 8, 9, 12];
const MAX_PICKER_ROWS = 64;
const STEP_MS = 500;
const DELTA_SIGNS = /** @type {const} */ (["minus", "plus"]);
const decimalPlaces = signal(4);

/** Renders the step-by-step calculation of the update that the diagram shows. */
export function ArithmeticPanel() {
  const { update, row } = frame.value;
  const { ok: derivation, error } = useSubscription("arithmetic.get_steps", {
    decimal_places: decimalPlaces.value,
  });
  return (
    <div class="arithmetic">
      <div class="pickers">
        <EpochField epoch={update?.epoch ?? frame.value.epoch + 1} />
        <RowPicker row={update?.row ?? row} />
      </div>
      {derivation && update ? (
        <DerivationSteps derivation={derivation} update={update} />
      ) : (
        <p class="loading-note">
          {((isPlaying.value || seekTarget.value === null) && error) || "Calculating…"}
        </p>
      )}
      <div class="pickers">
        <Picker
          label="Decimals"
          options={DECIMAL_OPTIONS.map(String)}
          selectedIndex={DECIMAL_OPTIONS.indexOf(decimalPlaces.value)}
          onSelect={(index) => (decimalPlaces.value = DECIMAL_OPTIONS[index])}
        />
        <fieldset
          disabled={lessonStage.value !== null}
          title={lessonStage.value ? "The lesson sets this" : undefined}
        >
          <Picker
            label="Sign of δ"
            options={["−∂E/∂z: Rumelhart, Mitchell, Fausett", "+∂E/∂z: Bishop, Nielsen"]}
            selectedIndex={DELTA_SIGNS.indexOf(deltaSign.value)}
            onSelect={(index) => (preferredDeltaSign.value = DELTA_SIGNS[index])}
          />
        </fieldset>
      </div>
    </div>
  );
}

/**
 * @param {number} epoch 1-based
 * @param {EpochCursor} cursor
 */
const goToUpdate = (epoch, cursor) =>
  moveToPosition(() => ({
    epoch: epoch - 1,
    cursor: { chain: selectedElement.value ?? undefined, ...cursor },
  }));

/**
 * @param {string} text
 * @param {number} max
 */
function parseOneBasedIndex(text, max) {
  const value = Number(text.replaceAll(",", ""));
  if (!Number.isInteger(value) || value < 1 || value > max) {
    throw new InputError(`Type a whole number from 1 to ${formatInteger(max)}.`);
  }
  return value - 1;
}

/** @param {{epoch: number}} props */
function EpochField({ epoch }) {
  async function selectEpoch(/** @type {string} */ text) {
    const selectedEpoch = 1 + parseOneBasedIndex(text, Math.max(1, setup.value.max_epochs));
    const { row, update } = frame.value;
    updateView({ row: update?.row ?? row });
    goToUpdate(selectedEpoch, { step: view.value.cursor?.step ?? (selectedElement.value ? -1 : 0) });
  }
  return (
    <span class="picker">
      <label for="worked-epoch">The update in epoch</label>
      <TextField id="worked-epoch" value={formatInteger(epoch)} onCommit={selectEpoch} />
    </span>
  );
}

/** @param {{row: number}} props */
function RowPicker({ row }) {
  const { inputs, input_fields, false_value, test_mask } = setup.value.table;
  const selectRow = (/** @type {number} */ selectedRow) => {
    const { update } = frame.value;
    updateView({ row: selectedRow, first_row: undefined, input_texts: undefined });
    // At the end of a run the default update is the last row's, so another row needs an explicit seek.
    if (update?.is_default && frame.value.verdict)
      goToUpdate(update.epoch, { step: selectedElement.value ? -1 : update.last_step_index });
  };
  if (inputs.length > MAX_PICKER_ROWS) {
    return (
      <span class="picker">
        <label for="worked-row">for row</label>
        <TextField
          id="worked-row"
          value={formatInteger(row + 1)}
          onCommit={async (text) => selectRow(parseOneBasedIndex(text, inputs.length))}
        />
      </span>
    );
  }
  /** @type {(values: number[], index: number) => string} */
  function formatRowOption(values, index) {
    const cells = input_fields.map((field) => formatFieldValue(field, values, false_value));
    return `${index + 1}${cells.length <= 6 ? `: (${cells.join(", ")})` : ""}${test_mask[index] ? " test" : ""}`;
  }
  return (
    <Picker label="for row" options={inputs.map(formatRowOption)} selectedIndex={row} onSelect={selectRow} />
  );
}

/** @param {number} count the number of earlier updates in the same epoch */
function describeEarlierUpdates(count) {
  if (!count) return "This is the first update of its epoch.";
  if (count === 1) return "The weights have already been updated once in this epoch.";
  if (count === 2) return "The weights have already been updated twice in this epoch.";
  return `The weights have already been updated ${formatInteger(count)} times in this epoch.`;
}

/** @param {{derivation: WorkedStepsView, update: UpdateView}} props */
function DerivationSteps({ derivation, update }) {
  const { step, count, first, steps, element } = derivation;
  const currentStep = steps[step - first];
  /**
   * @param {(stepIndex: number) => number} getTargetStep called when dequeued, so that rapid clicks
   *   accumulate
   */
  const goToStep = (getTargetStep) =>
    moveToPosition(() => {
      const stepIndex = /** @type {WorkedStepsView | undefined} */ (
        frame.value.subscriptions["arithmetic.get_steps"]?.ok
      )?.step;
      const { epoch, row_offset } = frame.value.update ?? update;
      const cursor = {
        row_offset,
        step: Math.max(0, getTargetStep(stepIndex ?? step)),
        chain: selectedElement.value ?? undefined,
      };
      return { epoch: epoch - 1, cursor };
    }, STEP_MS);
  const { updates_before } = update;
  return (
    <div class="worksheet">
      <p class="hint">{describeEarlierUpdates(updates_before)}</p>
      <div class="stepper">
        <button
          type="button"
          data-repeatable
          aria-disabled={step === 0}
          onClick={() => goToStep((stepIndex) => stepIndex - 1)}
        >
          Back
        </button>
        <button
          type="button"
          class="primary"
          data-repeatable
          aria-disabled={step === count - 1}
          onClick={() => goToStep((stepIndex) => stepIndex + 1)}
        >
          Next
        </button>
        <input
          type="range"
          aria-label="Step of the update"
          aria-valuetext={`${step + 1} of ${count}: ${currentStep.title}`}
          min="1"
          max={count}
          value={step + 1}
          onInput={({ currentTarget: { valueAsNumber } }) => goToStep(() => valueAsNumber - 1)}
        />
        <span aria-live={isPlaying.value ? "off" : "polite"} translate={false}>
          {formatInteger(step + 1)} of {formatInteger(count)}
          <span class="visually-hidden">: {currentStep.title}</span>
        </span>
      </div>
      {element && (
        <p class="hint">
          Only the chain of: <strong translate={false}>{describeElement(element, setup.value.names)}</strong>{" "}
          <button type="button" class="link" onClick={clearSelection}>
            Show the whole update
          </button>
        </p>
      )}
      {derivation.is_retyped && (
        <p class="hint">An edited weight then replaces this result, as the diagram shows.</p>
      )}
      {steps.map((stepView, index) => (
        <WorkedStep
          key={index}
          step={stepView}
          isCurrent={stepView === currentStep}
          onSelect={steps.length > 1 ? () => goToStep(() => first + index) : undefined}
        />
      ))}
    </div>
  );
}
