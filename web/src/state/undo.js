// Undo and redo for changes to the experiment, with their keyboard shortcuts.
import { signal } from "@preact/signals";
import { enqueue, showError } from "../rpc/queue.js";
import { navigateTo } from "./navigation.js";
import { locks } from "./options.js";
import { pause } from "./player.js";
import { currentFragment, previousLocation } from "./urlSync.js";

const MAX_UNDO_STEPS = 100;

/** Each entry is the URL fragment at the moment when the user left that experiment. */
export const undoStack = signal(/** @type {string[]} */ ([]));
export const redoStack = signal(/** @type {string[]} */ ([]));

let isRestoring = false;

previousLocation.subscribe((previous) => {
  if (!previous || isRestoring) return;
  undoStack.value = [...undoStack.value, previous.fragment].slice(-MAX_UNDO_STEPS);
  redoStack.value = [];
});

/**
 * Pop a fragment from `sourceStack` and navigate to it, and push the current one onto `targetStack`.
 * @param {typeof undoStack} sourceStack
 * @param {typeof undoStack} targetStack
 */
function restoreFromStack(sourceStack, targetStack) {
  pause();
  enqueue(async () => {
    const [fragment, previous] = [sourceStack.value.at(-1), currentFragment.value];
    if (fragment === undefined) return;
    isRestoring = true;
    await navigateTo(fragment, locks.value).finally(() => (isRestoring = false));
    sourceStack.value = sourceStack.value.slice(0, -1);
    targetStack.value = [...targetStack.value, previous];
  }).catch(showError);
}

export const undo = () => restoreFromStack(undoStack, redoStack);
export const redo = () => restoreFromStack(redoStack, undoStack);

/** The fields that handle the shortcuts themselves, because they have uncommitted text to undo. */
const EDITABLE_SELECTOR = "input[type=text]:not([data-committed=true]), textarea, [contenteditable=true]";

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && (key === "z" || key === "y");
  if (!isShortcut || (event.target instanceof Element && event.target.matches(EDITABLE_SELECTOR))) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? redo : undo)();
});
