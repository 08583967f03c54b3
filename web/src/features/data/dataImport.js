// Imports pasted, dropped or selected files. A table is previewed first, and a saved experiment opens
// immediately.

import { signal } from "@preact/signals";
import { callPython, InputError } from "../../rpc/connection.js";
import { readFileText } from "../../rpc/files.js";
import { enqueue, showError } from "../../rpc/queue.js";
import { opening } from "../../runtime/opening.js";
import { beginRun, openExperiment } from "../../state/experiment.js";
import { setup } from "../../state/page.js";
import { stopAtCurrentFrame } from "../../state/player.js";

/** @import { ReaderOverrides, TablePreviewResult } from "../../rpc/rpc.js" */

/** @typedef {{name: string, text: string, overrides: ReaderOverrides, isFromPasteField: boolean}} TableRequest */

/** A table that has been parsed but not yet applied. Its `text` and `overrides` may be newer than its `preview`. */
export const pendingTable = signal(
  /** @type {(TableRequest & {preview: TablePreviewResult}) | null} */ (null),
);
/** The table to preview, whether or not Python has read it yet. */
let latestRequest = /** @type {TableRequest | null} */ (null);
export const importError = signal(/** @type {string | null} */ (null));
export const shouldKeepSettings = signal(false);
/** The content of the paste field, and whether it has been parsed. */
export const pasteState = signal({ text: "", wasRead: false });

setup.subscribe(() => (importError.value = null));

export function closePreview() {
  latestRequest = null;
  pendingTable.value = null;
}

/**
 * Returns `request` with its preview. Its `roles` and `kinds` are dropped if the column count has changed.
 * @param {TableRequest} request
 * @returns {Promise<TableRequest & {preview: TablePreviewResult}>}
 */
async function readTable(request) {
  const { text, overrides } = request;
  const { roles, kinds, ...layout } = overrides;
  const preview = await callPython("tables.preview_table", { text, overrides });
  const columnCount = (roles ?? kinds)?.length;
  if (columnCount && preview.table && preview.table.columns.length !== columnCount)
    return readTable({ ...request, overrides: layout });
  return { ...request, preview };
}

/**
 * Queues a preview of `request`. `pendingTable` is updated immediately, so that the next action builds on it.
 * A superseded request is skipped.
 * @param {TableRequest} request
 */
function showPreview(request) {
  latestRequest = request;
  if (pendingTable.value) pendingTable.value = { ...request, preview: pendingTable.value.preview };
  return enqueue(async () => {
    const table = latestRequest === request && (await readTable(request));
    if (table && latestRequest === request) pendingTable.value = latestRequest = table;
  });
}

/** @param {ReaderOverrides} overrides */
export function setOverrides(overrides) {
  if (latestRequest) runImport(showPreview({ ...latestRequest, overrides }));
}

/**
 * Stores the paste field's `text`, and refreshes the preview if it came from that field.
 * @param {string} text
 */
export function editPasted(text) {
  pasteState.value = { text, wasRead: false };
  if (latestRequest?.isFromPasteField) runImport(showPreview({ ...latestRequest, text }));
}

/**
 * @param {string} name
 * @param {string} file
 */
const openExperimentText = (name, file) =>
  openExperiment({ file }, { statusMessage: `Opened ${name}.`, onApply: stopAtCurrentFrame });

/** @param {File} file */
export const openExperimentFile = async (file) =>
  openExperimentText(file.name, await readFileText(file, opening.max_experiment_bytes));

/**
 * @param {Promise<unknown>} task
 * @param {string} [subject] the prefix of an error message, such as a file name
 */
export async function runImport(task, subject) {
  importError.value = null;
  await task.catch((error) => {
    if (error instanceof InputError)
      importError.value = subject ? `${subject}: ${error.message}` : error.message;
    else showError(error);
  });
}

/** @param {File[]} files */
export function importFiles([file, ...others]) {
  const readFile = async () => {
    if (others.length) throw new InputError(`Open one file at a time, not ${others.length + 1}.`);
    if (/\.json$/i.test(file.name)) await openExperimentFile(file);
    else {
      const text = await readFileText(file, opening.max_table_bytes);
      await showPreview({ name: file.name, text, overrides: {}, isFromPasteField: false });
    }
  };
  closePreview();
  return runImport(readFile(), others.length ? undefined : file.name);
}

/** @param {string} text */
export function importText(text, isFromPasteField = false) {
  const isExperiment = text.trimStart().startsWith("{");
  closePreview();
  return runImport(
    isExperiment
      ? openExperimentText("the pasted experiment", text)
      : showPreview({ name: "Your table", text, overrides: {}, isFromPasteField }),
  );
}

export function importPastedText() {
  pasteState.value = { ...pasteState.value, wasRead: true };
  return importText(pasteState.value.text, true);
}

/**
 * Returns run options that close the preview when the new problem is applied, unless another table was
 * requested since.
 */
function closeWithProblem() {
  const text = latestRequest?.text;
  return { onApply: () => latestRequest?.text === text && closePreview() };
}

export async function applyPendingTable() {
  if (!pendingTable.value) return;
  const { text, overrides } = pendingTable.value;
  await runImport(
    beginRun(
      "tables.use_table",
      { text, overrides, keep_settings: shouldKeepSettings.value },
      closeWithProblem(),
    ),
  );
  if (!importError.value && pasteState.value.text === text) pasteState.value = { text: "", wasRead: false };
}

/** @param {string} problem */
export const selectProblem = (problem) =>
  runImport(
    beginRun(
      "tables.choose_problem",
      { problem, keep_settings: shouldKeepSettings.value },
      closeWithProblem(),
    ),
  );
