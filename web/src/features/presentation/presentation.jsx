// Presentation mode: the network and one figure, in large type, controlled by the keyboard or a clicker.

import { useLayoutEffect, useRef } from "preact/hooks";
import { showError } from "../../rpc/queue.js";
import { opening } from "../../runtime/opening.js";
import { train } from "../../state/experiment.js";
import { isAllowedByUrl, presentedRegion } from "../../state/options.js";
import { activePanel, lessonStage } from "../../state/page.js";
import { isPlaying, pause } from "../../state/player.js";
import { stepBack, stepForward, stepSize } from "../../state/stepping.js";
import { goToStage } from "../lessons/course.js";

/** These regions are always shown. Any other region or panel can be the figure beside the network. */
const FIXED_REGIONS = ["header", "aim", "controls", "network"];

const getPresentableRegions = () =>
  Object.entries({ ...opening.regions, ...opening.panels }).filter(
    ([name]) => !FIXED_REGIONS.includes(name) && isAllowedByUrl(name),
  );

/** @param {string} name */
function selectRegion(name) {
  activePanel.value = name in opening.panels ? name : null;
  if (!activePanel.value) presentedRegion.value = name;
}

/** @param {number} offset */
function moveByStage(offset) {
  const currentStage = lessonStage.value;
  if (currentStage && currentStage.stage + offset in currentStage.lesson.stages)
    goToStage(currentStage.lesson, currentStage.stage + offset).catch(showError);
}

const togglePlayback = () => (isPlaying.value ? pause() : train());

/** @type {Record<string, () => void>} */
const KEY_ACTIONS = {
  PageDown: () => (lessonStage.value ? moveByStage(1) : stepForward()),
  PageUp: () => (lessonStage.value ? moveByStage(-1) : stepBack()),
  ArrowRight: () => stepForward(),
  ArrowDown: () => stepForward(),
  ArrowLeft: () => stepBack(),
  ArrowUp: () => stepBack(),
  " ": togglePlayback,
};

/**
 * The keys that a focused control handles itself, by selector. A clicker's keys work everywhere except in an
 * editor.
 */
const RESERVED_KEYS = Object.entries({
  "textarea, [contenteditable=true]": /./,
  "input[type=text]": /^(Arrow| )/,
  "input[type=text][data-committed=false]": /^Escape/,
  "input[type=radio], input[type=range], svg *": /^Arrow/,
  "input[type=checkbox]": /^ /,
  select: /^Arrow(Up|Down)/,
});

/** @param {KeyboardEvent} event */
function isPresentationKey(event) {
  const [target] = /** @type {Element[]} */ (event.composedPath());
  const isReserved = RESERVED_KEYS.some(
    ([selector, keyPattern]) => target.matches(selector) && keyPattern.test(event.key),
  );
  return !isReserved && !event.altKey && !event.ctrlKey && !event.metaKey;
}

/** Leaving full screen is asynchronous, and the user may press Present again before it completes. */
let isLeavingFullScreen = false;

function exitFullScreen() {
  isLeavingFullScreen = true;
  // The `fullscreenchange` event fires after the promise settles, on the next frame.
  document.exitFullscreen().finally(() => requestAnimationFrame(() => (isLeavingFullScreen = false)));
}

/** @param {() => void} onEnd */
function addListeners(onEnd) {
  const controller = new AbortController();
  const options = { capture: true, signal: controller.signal };
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const action = event.key === "Escape" ? onEnd : KEY_ACTIONS[event.key];
    if (!action || !isPresentationKey(event)) return;
    // Space activates a button on keyup, so that event is cancelled too.
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "keydown" && !(event.repeat && action === togglePlayback)) action();
  }
  addEventListener("keydown", onKey, options);
  addEventListener("keyup", onKey, options);
  const onFullScreenChange = () => document.fullscreenElement || isLeavingFullScreen || onEnd();
  document.addEventListener("fullscreenchange", onFullScreenChange, options);
  return () => controller.abort();
}

/** @param {{onEnd: () => void}} props */
export function View({ onEnd }) {
  const barRef = useRef(/** @type {HTMLElement | null} */ (null));
  const currentStage = lessonStage.value;

  useLayoutEffect(() => {
    const [stopListening, previousStepSize] = [addListeners(onEnd), stepSize.value];
    presentedRegion.value = isAllowedByUrl("plane")
      ? "plane"
      : (getPresentableRegions()[0]?.[0] ?? "network");
    stepSize.value = "phase";
    barRef.current?.focus();
    return () => {
      stopListening();
      presentedRegion.value = null;
      stepSize.value = previousStepSize;
      if (document.fullscreenElement) exitFullScreen();
    };
  }, []);
  // Show the panel that the current stage refers to.
  useLayoutEffect(() => {
    const panel = currentStage?.lesson.stages[currentStage.stage].panel;
    if (panel && isAllowedByUrl(panel)) selectRegion(panel);
  }, [currentStage]);

  return (
    <section ref={barRef} class="presentation-bar" aria-label="Presenting" tabindex={-1}>
      {currentStage && (
        <>
          <button type="button" aria-disabled={currentStage.stage === 0} onClick={() => moveByStage(-1)}>
            Previous stage
          </button>
          <button
            type="button"
            aria-disabled={currentStage.stage === currentStage.lesson.stages.length - 1}
            onClick={() => moveByStage(1)}
          >
            Next stage
          </button>
        </>
      )}
      <small>
        <kbd>←</kbd> <kbd>→</kbd> step <kbd>Space</kbd> train
      </small>
      <select
        aria-label="Beside the network"
        value={activePanel.value ?? presentedRegion.value ?? ""}
        onChange={(event) => selectRegion(event.currentTarget.value)}
      >
        {getPresentableRegions().map(([name, title]) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </select>
      <button type="button" title="Escape" onClick={onEnd}>
        Leave
      </button>
    </section>
  );
}
