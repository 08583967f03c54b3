import { useState } from "preact/hooks";
import { setup } from "../state/page.js";
import { ManualCopyField } from "./CopyButton.jsx";
import { ErrorMessage, useInputError } from "./inputError.jsx";

/**
 * @typedef {{name: string, blob: Blob, text?: string, imageUrl?: string}} DownloadFile `text` or `imageUrl`
 *   is the fallback for a blocked download
 */

/** An object URL must stay valid for as long as the browser's "Save as" dialog is open. */
const OBJECT_URL_LIFETIME_MS = 600_000;

/** @param {string} suffix such as "history.csv" */
export const getFileName = (suffix) => `${setup.value.settings.data.text || "table"}-${suffix}`;

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 * @returns {DownloadFile}
 */
export const createTextFile = (name, type, text) => ({ name, text, blob: new Blob([text], { type }) });

/** @param {DownloadFile} file */
export function downloadFile({ name, blob }) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}

/**
 * Renders a button for each of `downloads`. A page cannot detect a blocked download, so the last file is also
 * offered for manual copying.
 * @param {{downloads: {text: string, label?: string, createFile: () => Promise<DownloadFile>}[]}} props
 */
export function Downloads({ downloads }) {
  const [lastFile, setLastFile] = useState(/** @type {DownloadFile | null} */ (null));
  const [isFallbackOpen, setFallbackOpen] = useState(false);
  const [errorMessage, runAction] = useInputError();

  async function saveFile(/** @type {() => Promise<DownloadFile>} */ createFile) {
    const file = await createFile();
    setLastFile(file);
    downloadFile(file);
  }
  return (
    <>
      {downloads.map(({ text, label, createFile }) => (
        <button key={text} type="button" aria-label={label} onClick={() => runAction(saveFile(createFile))}>
          {text}
        </button>
      ))}
      {lastFile && (
        <button
          type="button"
          class="link"
          aria-expanded={isFallbackOpen}
          onClick={() => setFallbackOpen(!isFallbackOpen)}
        >
          {isFallbackOpen ? "Hide it" : "No download? Show it here"}
        </button>
      )}
      <ErrorMessage text={errorMessage} />
      {isFallbackOpen && lastFile?.text && (
        <ManualCopyField instruction={`Copy this into a file named ${lastFile.name}.`} text={lastFile.text} />
      )}
      {isFallbackOpen && lastFile?.imageUrl && (
        <p class="manual-copy">
          <small>Copy or save this with the browser's own menu.</small>
          <img src={lastFile.imageUrl} alt={lastFile.name} />
        </p>
      )}
    </>
  );
}
