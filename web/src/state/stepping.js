// The actions that step forward and back by an epoch, a row or a phase.
import { computed, signal } from "@preact/signals";
import { frame, setup, view } from "./page.js";
import { getNextPosition, getPosition, getPreviousPosition } from "./playback/stepPositions.js";
import { moveByEpoch, moveToPosition } from "./player.js";

/** The duration of a phase's animation when the user steps forward to it. */
const STEP_MS = 750;

export const stepSize = signal(/** @type {"phase" | "row" | "epoch"} */ ("epoch"));

export const isAtStart = computed(() => frame.value.epoch === 0 && !view.value.cursor);
export const isAtEnd = computed(() => {
  const { verdict, update } = frame.value;
  return verdict !== null && update?.phase === update?.last_phase;
});

export function stepForward() {
  const size = stepSize.value;
  if (size === "epoch") return moveByEpoch(1);
  moveToPosition(
    () => (isAtEnd.value ? getPosition(frame.value) : getNextPosition(frame.value, size)),
    STEP_MS,
  );
}

export function stepBack() {
  const size = stepSize.value;
  if (size === "epoch") return moveByEpoch(-1);
  moveToPosition(() => getPreviousPosition(frame.value, size, setup.value));
}
