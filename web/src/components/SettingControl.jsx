import { useId } from "preact/hooks";
import { focusUnlessEditing } from "../lib/focus.js";
import { opening } from "../runtime/opening.js";
import { changeSettings } from "../state/experiment.js";
import { isLocked } from "../state/options.js";
import { frame, setup } from "../state/page.js";
import { ErrorMessage, useInputError } from "./inputError.jsx";
import { TextField } from "./TextField.jsx";

/** @import { SettingSpec } from "../rpc/rpc.js" */

/**
 * Renders a control for each setting in `group`, from the specifications that Python declares.
 * @param {{group: string, specs?: SettingSpec[]}} props
 */
export const SettingGroup = ({ group, specs = opening.settings }) => (
  <fieldset class="setting-group">
    <legend>{group}</legend>
    {specs
      .filter((spec) => spec.group === group && spec.control)
      .map((spec) => (
        <SettingControl key={spec.key} spec={spec} />
      ))}
  </fieldset>
);

/** @param {{spec: SettingSpec, applySettings?: typeof changeSettings}} props */
export function SettingControl({ spec, applySettings = changeSettings }) {
  const id = useId();
  const [errorMessage, runAction] = useInputError();
  const { key, label, help } = spec;
  const { value, text, is_explicit, derived, unused_reason } = setup.value.settings[key];
  const setValue = (/** @type {string} */ input) => applySettings({ [key]: input.trim() || "default" });
  const selectValue = (/** @type {string} */ input) => runAction(setValue(input));
  /** @param {{currentTarget: Element}} event a click on the Reset button, which is then removed */
  function resetSetting({ currentTarget }) {
    const field = currentTarget.closest(".setting")?.querySelector("input, select");
    const isKeyboardFocus = currentTarget.matches(":focus-visible");
    selectValue("default").then(
      () => isKeyboardFocus && field instanceof HTMLElement && focusUnlessEditing(field),
    );
  }
  const isSettingLocked = isLocked(key);
  const commonProps = {
    id,
    disabled: isSettingLocked || unused_reason !== null,
    "aria-describedby": `${id}-help`,
  };
  const control =
    /** @type {{type: string, options?: string[], option_labels?: Record<string, string>, for_each_layer?: boolean}} */ (
      spec.control
    );
  const { type, options = [], option_labels: optionLabels = {} } = control;

  return (
    <div class="setting">
      <label id={`${id}-label`} for={type === "several" ? undefined : id}>
        {label}
      </label>
      {type === "text" && (
        <TextField
          id={id}
          value={
            unused_reason
              ? ""
              : setup.value.live_settings.includes(key)
                ? String(frame.value.hyperparameters[key])
                : text
          }
          disabled={commonProps.disabled}
          describedBy={commonProps["aria-describedby"]}
          onCommit={setValue}
        />
      )}
      {type === "choice" && (
        <select {...commonProps} value={text} onChange={(event) => selectValue(event.currentTarget.value)}>
          {Array.isArray(value) && <option value={text}>by layer</option>}
          <Options options={options} optionLabels={optionLabels} />
        </select>
      )}
      {control.for_each_layer && (
        <PerLayerSelect
          {...{ label, options, optionLabels }}
          selected={text.split(",")}
          disabled={commonProps.disabled}
          onSelect={selectValue}
        />
      )}
      {type === "flag" && (
        <input
          {...commonProps}
          type="checkbox"
          checked={value === true}
          onChange={(event) => selectValue(String(event.currentTarget.checked))}
        />
      )}
      {type === "several" && (
        <CheckboxGroup
          disabled={isSettingLocked}
          options={options}
          optionLabels={optionLabels}
          selected={/** @type {string[]} */ (value)}
          labelledBy={`${id}-label`}
          onSelect={selectValue}
        />
      )}
      <ErrorMessage text={errorMessage} />
      <small id={`${id}-help`}>
        {unused_reason ? `Not used. ${unused_reason}` : help}{" "}
        {derived && !unused_reason && <em>Automatic.</em>}
        {isSettingLocked && <em> Locked.</em>}
        {is_explicit && !isSettingLocked && (
          <button type="button" class="link" aria-label={`Reset ${label}`} onClick={resetSetting}>
            Reset
          </button>
        )}
      </small>
    </div>
  );
}

/** @param {{options: string[], optionLabels: Record<string, string>}} props */
const Options = ({ options, optionLabels }) => (
  <>
    {options.map((option) => (
      <option key={option} value={option}>
        {optionLabels[option]}
      </option>
    ))}
  </>
);

/** @param {{label: string, options: string[], optionLabels: Record<string, string>, selected: string[], disabled: boolean, onSelect: (text: string) => void}} props */
function PerLayerSelect({ label, options, optionLabels, selected, disabled, onSelect }) {
  const layerSizes = /** @type {number[]} */ (setup.value.settings.hidden.value);
  if (layerSizes.length < 2) return null;
  /**
   * @param {{currentTarget: HTMLFieldSetElement}} event Values are read from the DOM, so that two rapid
   *   changes both apply.
   */
  const onLayerChange = ({ currentTarget }) =>
    onSelect([...currentTarget.querySelectorAll("select")].map(({ value }) => value).join());
  return (
    <fieldset
      class="multiple per-layer"
      aria-label={`${label}, by layer`}
      disabled={disabled}
      onChange={onLayerChange}
    >
      {layerSizes.map((_, layer) => (
        <label key={layer}>
          Layer {layer + 1}{" "}
          <select value={selected[layer] ?? selected[0]}>
            <Options options={options} optionLabels={optionLabels} />
          </select>
        </label>
      ))}
    </fieldset>
  );
}

/** @param {{options: string[], optionLabels: Record<string, string>, selected: string[], labelledBy: string, disabled: boolean, onSelect: (text: string) => void}} props */
function CheckboxGroup({ options, optionLabels, selected, labelledBy, disabled, onSelect }) {
  const isSelected = (/** @type {string} */ option) => selected.includes(option);
  const toggleOption = (/** @type {string} */ toggledOption) =>
    onSelect(
      options.filter((option) => isSelected(option) !== (option === toggledOption)).join(",") || "none",
    );
  return (
    <fieldset class="multiple" aria-labelledby={labelledBy} disabled={disabled}>
      {options.map((option) => (
        <label key={option}>
          <input type="checkbox" checked={isSelected(option)} onChange={() => toggleOption(option)} />{" "}
          {optionLabels[option]}
        </label>
      ))}
    </fieldset>
  );
}
