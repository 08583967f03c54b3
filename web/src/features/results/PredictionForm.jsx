import { ErrorMessage } from "../../components/inputError.jsx";
import { findNearestCategory, formatFieldValue } from "../../lib/fields.js";
import { formatNumber, formatOutput, PENDING } from "../../lib/format.js";
import { loadingState } from "../../rpc/connection.js";
import { hoveredInputs, run, updateView, view } from "../../state/page.js";
import { inputTexts, isFramePending, isPointKnown, isPointPending } from "../../state/pending.js";

/** @import { FieldView, TableView } from "../../rpc/rpc.js" */

export function PredictionForm() {
  const { setup, frame } = run.value;
  const { input_fields, false_value } = setup.table;
  const pointTexts = inputTexts.value;
  const inputErrors = isFramePending.value ? [] : frame.input_errors;

  /**
   * Returns the text of `field`. `typed` has one text per network input: a category is in its field's first
   * column, and the others are empty.
   */
  function getFieldText(/** @type {FieldView} */ field) {
    const [first, ...rest] = field.columns.map((column) => pointTexts?.[column]);
    return first === undefined || rest.some(Boolean)
      ? formatFieldValue(field, frame.point, false_value)
      : first;
  }
  function setFieldText(/** @type {FieldView} */ editedField, /** @type {string} */ text) {
    const texts = input_fields.flatMap((field) => {
      const fieldText = field === editedField ? text : getFieldText(field);
      const isBetweenCategories = field !== editedField && !fieldText && pointTexts;
      return field.columns.map((column, index) =>
        isBetweenCategories ? pointTexts[column] : index ? "" : fieldText,
      );
    });
    hoveredInputs.value = null;
    updateView({ input_texts: texts });
  }
  return (
    <section class="try-it" aria-labelledby="try-title">
      <h2 id="try-title">Try it</h2>
      <div class="inputs">
        {input_fields.map((field) => {
          const [column] = field.columns;
          const id = `input-${column}`;
          const hasCategories = field.words.length > 0;
          return (
            <div key={column}>
              <label for={id}>{field.name}</label>
              <input
                id={id}
                type="text"
                autocomplete="off"
                list={hasCategories ? `${id}-words` : undefined}
                placeholder={field.words.join(", ")}
                value={getFieldText(field)}
                aria-invalid={Boolean(inputErrors[column])}
                aria-describedby={`${id}-problem`}
                onInput={(event) => setFieldText(field, event.currentTarget.value)}
              />
              {hasCategories && (
                <datalist id={`${id}-words`}>
                  {field.words.map((word) => (
                    <option key={word} value={word} />
                  ))}
                </datalist>
              )}
              <ErrorMessage id={`${id}-problem`} text={inputErrors[column]} />
            </div>
          );
        })}
      </div>
      <p class={setup.table.target_fields.length > 1 ? "prediction multiple" : "prediction"}>
        <label for="prediction" data-term="prediction">
          Prediction
        </label>
        <output
          id="prediction"
          aria-live={view.value.input_texts && frame.verdict ? "polite" : "off"}
          aria-busy={isPointPending.value}
        >
          {isPointKnown.value
            ? formatPrediction(setup.table, frame.prediction)
            : isPointPending.value
              ? PENDING
              : "–"}
        </output>
        <span class="hint">
          {isPointKnown.value
            ? describePrediction(setup.table, frame.prediction)
            : isPointPending.value && describeDelay()}
        </span>
      </p>
    </section>
  );
}

/** Returns why the prediction is pending, or "" once Python is running and responds within milliseconds. */
function describeDelay() {
  if (!loadingState.value) return "";
  return loadingState.value.failed ? "Python did not load." : "Waiting for Python.";
}

/** @type {(table: TableView, outputs: number[]) => string} */
function formatPrediction({ target_fields, target_ranges, thresholds }, outputs) {
  const predictions = target_fields.map((field) => {
    const [unit] = field.columns;
    const category = findNearestCategory(field, outputs, thresholds[unit] ?? 0.5);
    const name = target_fields.length > 1 ? `${field.name}\u00a0` : "";
    return name + (category ?? formatOutput(outputs[unit], target_ranges[unit]));
  });
  return predictions.join(", ");
}

/**
 * Returns the numeric outputs for a categorical prediction, or the nearest class for a numeric one.
 * @type {(table: TableView, outputs: number[]) => string}
 */
function describePrediction({ target_fields, target_names, target_ranges, thresholds, is_one_hot }, outputs) {
  const [threshold] = thresholds;
  if (target_fields.some(({ words }) => words.length)) {
    const getOutputName = (/** @type {number} */ unit) =>
      outputs.length > 1 ? target_names[unit] : "output";
    return outputs
      .map((value, unit) => `${getOutputName(unit)}\u00a0${formatOutput(value, target_ranges[unit])}`)
      .join(", ");
  }
  if (is_one_hot) return `highest: ${target_names[outputs.indexOf(Math.max(...outputs))]}`;
  if (outputs.length > 1 || threshold === null || outputs[0] === threshold) return "";
  return `nearer ${outputs[0] > threshold ? 1 : formatNumber(target_ranges[0][0])}`;
}
