// Controls for the two most commonly changed settings. The Settings panel has all of them.
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { Term } from "../../components/Term.jsx";
import { TextField } from "../../components/TextField.jsx";
import { beginRun, changeSettings } from "../../state/experiment.js";
import { isLocked } from "../../state/options.js";
import { frame, isRunLoaded, setup } from "../../state/page.js";

const setSetting = (/** @type {string} */ key, /** @type {string} */ text) =>
  changeSettings({ [key]: text.trim() || "default" });

export const QuickSettings = () => (
  <div class={isRunLoaded.value ? "quick-settings" : "quick-settings invisible"}>
    <LearningRate />
    <HiddenUnits />
  </div>
);

function LearningRate() {
  const { unused_reason } = setup.value.settings.learning_rate;
  return (
    <div>
      <Term name="learning_rate">
        <label for="rate">Learning rate</label>
      </Term>
      <TextField
        id="rate"
        value={unused_reason ? "" : String(frame.value.hyperparameters.learning_rate)}
        disabled={unused_reason !== null || isLocked("learning_rate")}
        onCommit={(text) => setSetting("learning_rate", text)}
      />
    </div>
  );
}

/**
 * Returns the `hidden` setting's text with `unitCount` more units. Call it when the request is dequeued,
 * after earlier changes.
 * @param {number} unitCount
 */
function resizeFirstLayer(unitCount) {
  const [first = 0, ...rest] = /** @type {number[]} */ (setup.value.settings.hidden.value);
  return [first + unitCount, ...rest].filter((size) => size > 0).join() || "none";
}

function HiddenUnits() {
  const { value, text } = /** @type {{value: number[], text: string}} */ (setup.value.settings.hidden);
  const [errorMessage, runAction] = useInputError();
  const addToFirstLayer = (/** @type {number} */ unitCount) =>
    runAction(
      beginRun("run.change_settings", () => ({ setting_texts: { hidden: resizeFirstLayer(unitCount) } })),
    );
  return (
    <div>
      <Term name="hidden">
        <label for="hidden-units">Hidden units</label>
      </Term>
      <fieldset class="counter" disabled={isLocked("hidden")}>
        <button
          type="button"
          data-repeatable
          aria-label="One unit fewer"
          aria-disabled={!value.length}
          onClick={() => value.length && addToFirstLayer(-1)}
        >
          −
        </button>
        <TextField id="hidden-units" value={text} onCommit={(input) => setSetting("hidden", input)} />
        <button type="button" data-repeatable aria-label="One unit more" onClick={() => addToFirstLayer(1)}>
          +
        </button>
        <ErrorMessage text={errorMessage} />
      </fieldset>
    </div>
  );
}
