// Tracks which values of the displayed frame match the current request. Components show the others as
// pending.
import { computed } from "@preact/signals";
import { loadingState } from "../rpc/connection.js";
import { isQueueBlocked } from "../rpc/queue.js";
import { pendingChangeCount } from "./experiment.js";
import { frame, run, view } from "./page.js";
import { isPlayerStalled, isPlaying, seekTarget } from "./player.js";

/**
 * True while a requested change, epoch or view waits for Python, so that any value of the frame may be stale.
 */
export const isFramePending = computed(
  () =>
    isQueueBlocked.value ||
    (loadingState.value !== null && !isPlaying.value && (isPlayerStalled.value || seekTarget.value !== null)),
);

/** True if `view.input_texts` or `view.row` has changed since the frame was requested. */
const hasSelectionChanged = computed(() => {
  const { input_texts, row } = run.value.request?.view ?? {};
  return input_texts !== view.value.input_texts || row !== view.value.row;
});

/**
 * True until the frame's `point`, `activations` and `prediction` are those of the current run and the inputs
 * in Try it.
 */
export const isPointPending = computed(
  () =>
    isFramePending.value ||
    pendingChangeCount.value > 0 ||
    hasSelectionChanged.value ||
    frame.value.isPointUnrecorded === true,
);

/**
 * True if the point is not pending and its inputs are valid. Python replaces an invalid input with a table
 * row's value.
 */
export const isPointKnown = computed(
  () => !isPointPending.value && frame.value.input_errors.every((error) => error === null),
);

/**
 * The texts in Try it, or undefined for a table row. A hovered position appears together with its frame,
 * so that moving the pointer does not make the values flicker.
 */
export const inputTexts = computed(
  () => (hasSelectionChanged.value ? null : run.value.request?.hovered) ?? view.value.input_texts,
);
