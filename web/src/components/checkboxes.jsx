import { opening } from "../runtime/opening.js";
import { isLocked } from "../state/options.js";

/** Mid-run `changes` have no lock of their own: each is locked with the setting that it changes. */
const LOCKABLE_SETTINGS = opening.settings.filter(({ key }) => key !== "changes");

/**
 * @param {string[]} names
 * @param {string} name
 */
export const toggleItem = (names, name) =>
  names.includes(name) ? names.filter((other) => other !== name) : [...names, name];

/** @param {{label: string, checked: boolean, disabled?: boolean, onToggle: () => void}} props */
export const Checkbox = ({ label, checked, disabled, onToggle }) => (
  <label class="share-checkbox">
    <input type="checkbox" checked={checked} disabled={disabled} onChange={onToggle} /> {label}
  </label>
);

/** @param {{locked: string[], onChange: (locked: string[]) => void}} props */
export function LockCheckboxes({ locked, onChange }) {
  const isAllLocked = locked.includes("all");
  const lockedKeys = isAllLocked ? LOCKABLE_SETTINGS.map(({ key }) => key) : locked;
  const lockedCount = LOCKABLE_SETTINGS.filter(({ key }) => isLocked(key, lockedKeys)).length;
  return (
    <fieldset>
      <legend>Lock</legend>
      <Checkbox
        label="Every setting"
        checked={isAllLocked}
        onToggle={() => onChange(isAllLocked ? [] : ["all"])}
      />
      <details>
        <summary>Choose settings ({lockedCount} locked)</summary>
        <p class="hint">
          A lock also stops any change that would move an automatic value. To let readers switch to ±1, leave
          the activations, the learning rate and the error goal unlocked.
        </p>
        {LOCKABLE_SETTINGS.map(({ key, label, locked_with }) => (
          <Checkbox
            key={key}
            label={label}
            checked={isLocked(key, lockedKeys)}
            disabled={lockedKeys.includes(locked_with ?? "")}
            onToggle={() => onChange(toggleItem(lockedKeys, key))}
          />
        ))}
      </details>
    </fieldset>
  );
}
