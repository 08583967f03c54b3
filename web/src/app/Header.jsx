import { MyCodeButton } from "../features/checker/MyCodeButton.jsx";
import { LessonsButton } from "../features/lessons/LessonsButton.jsx";
import { ShareButton } from "../features/share/ShareButton.jsx";
import { showError } from "../rpc/queue.js";
import { opening } from "../runtime/opening.js";
import { beginRun, changeSettings } from "../state/experiment.js";
import { isLocked, locks } from "../state/options.js";
import { isRunLoaded, notice, setup } from "../state/page.js";
import { PresentButton } from "./guides.jsx";

const ENCODINGS = { unipolar: "0/1", bipolar: "±1" };

/**
 * Returns a note if the table's values do not follow the encoding switch, and otherwise an empty string.
 * @param {import("../rpc/rpc.js").Setup} setup
 */
function getEncodingNote({ settings, table }) {
  const threshold = settings.encoding.value === "bipolar" ? 0 : 0.5;
  if (table.thresholds.every((columnThreshold) => columnThreshold === null || columnThreshold === threshold))
    return "";
  return "Your table’s numbers stay as typed, and only the units follow this switch. Write true and false for a table that follows it.";
}

const getCurrentExample = () => opening.examples.find(({ name }) => name === setup.value.example);

export const ExampleNote = () => (
  <p class="note">
    {isRunLoaded.value &&
      (getEncodingNote(setup.value) || (!setup.value.edited && getCurrentExample()?.note))}
  </p>
);

export function Header() {
  // A rejected selection sets `notice`. Subscribing to it re-renders the header, which resets the control.
  notice.value;
  const currentExample = getCurrentExample();
  const customLabel = !isRunLoaded.value
    ? "Opening…"
    : currentExample
      ? `${currentExample.title} (changed)`
      : "Your experiment";
  const isExample = isRunLoaded.value && currentExample && !setup.value.edited;
  return (
    <header>
      <h1>XOR Lab</h1>
      <select
        aria-label="Example"
        disabled={locks.value.length > 0}
        value={isExample ? currentExample.name : ""}
        onChange={(event) =>
          beginRun("run.open_settings", { settings: { example: event.currentTarget.value } }).catch(showError)
        }
      >
        {!isExample && <option value="">{customLabel}</option>}
        {[...new Set(opening.examples.map(({ group }) => group))].map((group) => (
          <optgroup key={group} label={group}>
            {opening.examples
              .filter((entry) => entry.group === group)
              .map(({ name, title }) => (
                <option key={name} value={name}>
                  {title}
                </option>
              ))}
          </optgroup>
        ))}
      </select>
      <fieldset
        class="switch"
        data-term="encoding"
        aria-label="How false and true are written"
        disabled={isLocked("encoding")}
      >
        {Object.entries(ENCODINGS).map(([encoding, label]) => (
          <label key={encoding}>
            <input
              type="radio"
              name="encoding"
              checked={setup.value.settings.encoding.value === encoding}
              onChange={() => changeSettings({ encoding }).catch(showError)}
            />
            <span>{label}</span>
          </label>
        ))}
      </fieldset>
      <div class="header-actions">
        <MyCodeButton className="wide-screen-only">Check my code</MyCodeButton>
        <LessonsButton />
        <PresentButton />
        <ShareButton />
      </div>
    </header>
  );
}
