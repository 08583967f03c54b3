// The actions that change the experiment. On invalid input, each rejects with an `InputError` and changes
// nothing.
import { signal } from "@preact/signals";
import { describeElement, parseElementId } from "../lib/elements.js";
import { callPython, InputError } from "../rpc/connection.js";
import { canGetFrames, enqueue, isPythonReady, showError } from "../rpc/queue.js";
import { locks } from "./options.js";
import {
  frame,
  isRunLoaded,
  lessonStage,
  notice,
  selectElement,
  selectedElement,
  setup,
  statusMessage,
  view,
} from "./page.js";
import { flushPendingFrame, play, seek, showRun } from "./player.js";
import { restrictView } from "./views.js";

/** @import { OperationName, Operations } from "../rpc/connection.js" */
/** @import { RunChangeResult, Setup, Source, FrameOptions } from "../rpc/rpc.js" */
/** @typedef {{[Name in OperationName]: Operations[Name]["answer"] extends RunChangeResult ? Name : never}[OperationName]} RunOperationName */
/**
 * @typedef {object} RunOptions
 * @property {() => FrameOptions} [view] Returns the new run's view. By default the current view is kept if
 *   the table is unchanged.
 * @property {() => void} [onApply] Makes further changes that must appear in the same paint.
 * @property {string} [statusMessage] A message for the user.
 * @property {string[]} [locks] Overrides the locks in the page's URL.
 */

const getTableKey = (/** @type {Setup} */ { table }) =>
  JSON.stringify([table.input_names, table.target_names, table.inputs]);

/**
 * Return `nextSetup` with the whole table. For a long table Python sends only the edited `row`, so the other
 * rows come from the current setup.
 * @param {Setup} nextSetup
 * @param {number} row
 * @returns {Setup}
 */
function mergeEditedRow(nextSetup, row) {
  const { table, source } = setup.value;
  return {
    ...nextSetup,
    source: {
      file: nextSetup.source.file ?? source.file,
      rows: { ...source.rows, ...nextSetup.source.rows },
    },
    table: {
      ...nextSetup.table,
      inputs: table.inputs.with(row, nextSetup.table.inputs[0]),
      targets: table.targets.with(row, nextSetup.table.targets[0]),
    },
  };
}

/**
 * Display the run that Python has started, keeping the selections that are still valid for it.
 * @param {RunChangeResult} runChange
 * @param {RunOptions} options
 * @param {FrameOptions} [viewAtRequest] The view when the run was requested. Inputs typed since then carry
 *   over to the new run.
 */
export function applyRun(
  { setup: receivedSetup, edited_row, at, reset_settings, keeps_cursor },
  options = {},
  viewAtRequest = view.value,
) {
  const nextSetup = edited_row === null ? receivedSetup : mergeEditedRow(receivedSetup, edited_row);
  const isSameTable = !options.view && getTableKey(nextSetup) === getTableKey(setup.value);
  const getRetainedView = () =>
    isSameTable ? { ...view.value, ...(!keeps_cursor && { cursor: undefined }) } : {};
  const getNewInputTexts = () =>
    view.value.input_texts === viewAtRequest.input_texts ? {} : { input_texts: view.value.input_texts };
  const getNextView = () =>
    restrictView({ ...(options.view?.() ?? getRetainedView()), ...getNewInputTexts() }, nextSetup);
  const messages = [
    options.statusMessage,
    reset_settings.length > 0 && `Reset: ${reset_settings.join(", ")}.`,
  ].filter(Boolean);
  return showRun(nextSetup, at, getNextView, () => {
    if (selectedElement.value && !describeElement(selectedElement.value, nextSetup.names))
      selectElement(null);
    isRunLoaded.value = true;
    notice.value = null;
    statusMessage.value = messages.join(" ");
    options.onApply?.();
  });
}

/** The number of calls to `beginRun` that have neither taken effect nor been rejected. */
export const pendingChangeCount = signal(0);

/**
 * Queue the operation `op`, and display the run that it starts.
 * @template {RunOperationName} Name
 * @param {Name} op An operation that returns a `RunChange`.
 * @param {Operations[Name]["request"] | (() => Operations[Name]["request"])} request A function is called
 *   when the task starts.
 * @param {RunOptions} options
 */
export function beginRun(op, request, options = {}) {
  const viewAtRequest = view.peek();
  pendingChangeCount.value = pendingChangeCount.peek() + 1;
  return enqueue(async () => {
    await flushPendingFrame();
    const resolved = typeof request === "function" ? request() : request;
    await applyRun(await callPython(op, resolved, options.locks ?? locks.value), options, viewAtRequest);
  }).finally(() => pendingChangeCount.value--);
}

/** @type {(source: Source, options?: RunOptions) => Promise<void>} */
export const openExperiment = (source, options) => beginRun("run.open_experiment", { source }, options);

/** @param {Record<string, string>} settingTexts The text of each setting. "default" resets a setting. */
export const changeSettings = (settingTexts) =>
  beginRun("run.change_settings", { setting_texts: settingTexts });

/**
 * Return whether a restart may change the initial hyperparameters. It may not in a lesson stage that has no
 * control for them, where a change would fail the stage's goal.
 */
function allowsInitialHyperparameters() {
  const controls = lessonStage.value?.lesson.stages[lessonStage.value.stage].controls;
  return !controls || setup.value.live_settings.some((key) => controls.includes(key));
}

/**
 * Queue a task that makes the current hyperparameters the run's initial ones, if any was changed during the
 * run.
 * @param {() => boolean} isRestarting It is evaluated when the task starts.
 */
function keepHyperparameters(isRestarting) {
  const isNeeded = () => setup.value.changes.length > 0 && allowsInitialHyperparameters() && isRestarting();
  async function applyHyperparameters() {
    if (setup.value.changes.length && isPythonReady()) await flushPendingFrame();
    if (isNeeded()) await applyRun(await callPython("run.restart", {}, locks.value));
  }
  // If a lock rejects the change, the run replays with its author's changes.
  enqueue(applyHyperparameters, () => (isNeeded() ? isPythonReady() : canGetFrames())).catch(
    (error) => error instanceof InputError || showError(error),
  );
}

/** Go to epoch 0, keeping the current learning rate and momentum. */
export function restart() {
  keepHyperparameters(() => true);
  seek(0);
}

/** Play from the current position, or restart the run if it has ended. */
export function train() {
  keepHyperparameters(() => frame.value.verdict !== null);
  play();
}

/**
 * Set the weight whose id is `element` to the number in `text`.
 * @param {string} element
 * @param {string} text
 */
export function setWeight(element, text) {
  const [layer, unit, source] = parseElementId(element);
  return beginRun("run.set_weight", { layer, unit, source, text });
}
