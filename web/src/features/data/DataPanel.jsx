import { useEffect, useId } from "preact/hooks";
import { FileButton } from "../../components/FileButton.jsx";
import { ErrorMessage } from "../../components/inputError.jsx";
import { SettingGroup } from "../../components/SettingControl.jsx";
import { formatOptionLabel } from "../../lib/format.js";
import { opening } from "../../runtime/opening.js";
import { isLocked } from "../../state/options.js";
import { setup } from "../../state/page.js";
import {
  editPasted,
  importError,
  importFiles,
  importPastedText,
  importText,
  pasteState,
  pendingTable,
  selectProblem,
  shouldKeepSettings,
} from "./dataImport.js";
import { PointEditor } from "./PointEditor.jsx";
import { TableEditor } from "./TableEditor.jsx";
import { TablePreview } from "./TablePreview.jsx";

export const DataPanel = () => (
  <div class="data-panel">
    <div class="data-options">
      {isLocked("data") && <p class="hint">The data is locked on this page.</p>}
      <BuiltInProblemPicker />
      <DataSettings />
    </div>
    <div class="data-content">
      <TableImport />
      <ErrorMessage text={importError.value} />
      {pendingTable.value && <TablePreview table={pendingTable.value} />}
      <fieldset class="editors" disabled={isLocked("data")}>
        <TableEditor />
        <PointEditor />
      </fieldset>
    </div>
  </div>
);

function DataSettings() {
  return (
    <details>
      <summary>Noise, test set and scaling</summary>
      <SettingGroup group="Data" />
    </details>
  );
}

function BuiltInProblemPicker() {
  const id = useId();
  const currentProblem = setup.value.settings.data.text;
  importError.value; // Subscribing re-renders the list, which resets a rejected selection.
  return (
    <fieldset class="table-source" disabled={isLocked("data")}>
      <label class="heading" for={id}>
        Built-in problem
      </label>
      <select id={id} value={currentProblem} onChange={(event) => selectProblem(event.currentTarget.value)}>
        {!currentProblem && <option value="">a table of your own</option>}
        {Object.entries(opening.problems).map(([group, names]) => (
          <optgroup key={group} label={group}>
            {names.map((name) => (
              <option key={name} value={name}>
                {formatOptionLabel(name)}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <label class="checkbox-label">
        <input
          type="checkbox"
          checked={shouldKeepSettings.value}
          onChange={(event) => (shouldKeepSettings.value = event.currentTarget.checked)}
        />
        Keep my settings for a new problem or table
      </label>
    </fieldset>
  );
}

function TableImport() {
  const id = useId();

  useEffect(() => {
    /** @param {ClipboardEvent} event */
    function onPaste(event) {
      // `event.target` would be the shadow host rather than the code editor inside it.
      const [{ clipboardData }, [target]] = [event, event.composedPath()];
      if (!clipboardData || (target instanceof Element && target.matches(":read-write"))) return;
      if (clipboardData.types.includes("text/plain")) importText(clipboardData.getData("text/plain"));
      else if (clipboardData.files.length) importFiles([...clipboardData.files]);
    }
    addEventListener("paste", onPaste);
    return () => removeEventListener("paste", onPaste);
  }, []);

  return (
    <fieldset class="table-source" disabled={isLocked("data")}>
      <label class="heading" for={id}>
        Paste your own table
      </label>
      <textarea
        id={id}
        rows={3}
        wrap="off"
        spellcheck={false}
        placeholder={"a, b, lamp\n0, 0, off\n0, 1, on"}
        value={pasteState.value.text}
        onPaste={({ currentTarget, clipboardData }) => {
          // A multi-line paste replaces a table that has been parsed. A single cell or row edits it.
          const isTable = clipboardData?.getData("text/plain").trim().includes("\n");
          if (pasteState.value.wasRead && isTable) currentTarget.select();
        }}
        onInput={({ currentTarget, inputType }) => {
          editPasted(currentTarget.value);
          if (inputType === "insertFromPaste") importPastedText();
        }}
      />
      <div class="pickers">
        <button type="button" onClick={() => importPastedText()}>
          Read it
        </button>
        <FileButton label="Pick a file" onPick={(file) => importFiles([file])} />
        <small>or drop one on the page</small>
      </div>
    </fieldset>
  );
}
