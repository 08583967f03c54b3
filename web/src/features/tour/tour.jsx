// The tour: five cards over the page, from the definition of XOR to a test of the trained network.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { waitUntil } from "../../lib/signals.js";
import { loadingState } from "../../rpc/connection.js";
import { isPythonReady, isQueueBlocked, showError } from "../../rpc/queue.js";
import { isReplaying } from "../../rpc/recording.js";
import { beginRun } from "../../state/experiment.js";
import { showLessonList } from "../../state/lessonSidebar.js";
import { activePanel, frame, lessonStage, setup, view } from "../../state/page.js";
import { isPointKnown } from "../../state/pending.js";
import { isPlaying, play, seek } from "../../state/player.js";

const GAP = 14;

const isSolved = () => frame.value.verdict?.outcome === "solved";

function getTestStepText() {
  const { prediction } = frame.value;
  if (!view.value.input_texts || !isPointKnown.value)
    return "Type 0 or 1 into x1 and x2. The prediction should be near 1 when they differ, and near 0 when they match.";
  return `It outputs ${prediction[0].toFixed(3)}, which is nearer ${Math.round(prediction[0])}. Try another pair, or one that it has never seen, such as 0.9 and 0.2.`;
}

/** @type {{title: string, getText: () => string, highlightSelector: string, anchorSelector?: string}[]} */
const STEPS = [
  {
    title: "A rule to learn",
    highlightSelector: ".truth-table",
    getText: () =>
      "Think of a stair light with two switches, x1 and x2. It is on (1) when exactly one switch is on. That rule is XOR, and the column “target” lists its four cases.",
  },
  {
    title: "An untrained network",
    highlightSelector: ".network-figure",
    getText: () =>
      "The switches go in on the left, and an output comes out on the right. Each line multiplies what it carries by a weight. The weights start at random, so its first outputs are poor.",
  },
  {
    title: "Let it learn",
    highlightSelector: "#train",
    anchorSelector: ".network-figure",
    getText: () =>
      isPlaying.value
        ? "Watch a row go forward, and its error come back to adjust each weight. That is backpropagation. It repeats, faster and faster, until the outputs are right."
        : "Press Train, and watch a row go forward, and its error come back to adjust each weight. That is backpropagation. It repeats, faster and faster, until the outputs are right.",
  },
  {
    title: "The error falls",
    highlightSelector: ".timeline",
    getText: () =>
      "This curve is the network’s error after each epoch, which is one pass through the four rows. Drag along it to go back in time.",
  },
  { title: "Test it yourself", highlightSelector: ".try-it", getText: getTestStepText },
];
const TRAINING_STEP_INDEX = STEPS.findIndex(({ highlightSelector }) => highlightSelector === "#train");

/**
 * Positions `card` on the first side of `anchor` that has space: left, right, above, or otherwise below.
 * @param {HTMLElement} card
 * @param {Element} anchor
 */
function moveCardBeside(card, anchor) {
  const { left, right, top, bottom } = anchor.getBoundingClientRect();
  const [width, height, viewportWidth] = [
    card.offsetWidth,
    card.offsetHeight,
    document.documentElement.clientWidth,
  ];
  const clampedTop = Math.max(0, Math.min(top, innerHeight - height - GAP));
  const clampedLeft = Math.max(0, Math.min(left, viewportWidth - width));
  const [x, y] = [
    [left - width - GAP, clampedTop],
    [right + GAP, clampedTop],
    [clampedLeft, top - height - GAP],
  ].find(([x, y]) => x >= 0 && y >= 0 && x + width <= viewportWidth) ?? [clampedLeft, bottom + GAP];
  card.style.setProperty("--left", `${x + scrollX}px`);
  card.style.setProperty("--top", `${y + scrollY}px`);
}

/**
 * Shows epoch 0 of the XOR example, from the recording if that is the recorded run. Otherwise waits for
 * Python outside the queue, so that Train is not blocked.
 * @param {AbortSignal} signal cancels the wait
 */
async function openXor(signal) {
  const { example, edited, settings } = setup.value;
  const isXor = example === "xor" && !edited && settings.encoding.value === "unipolar";
  if (isXor && isReplaying.value && !isQueueBlocked.value) {
    view.value = {};
    // Train may have been pressed while the tour's code was loading.
    if (!isPlaying.value) seek(0);
    return;
  }
  await waitUntil(isPythonReady);
  if (!signal.aborted)
    await beginRun("run.open_settings", { settings: { example: "xor" } }, { view: () => ({}) });
}

/** @param {{onEnd: () => void}} props */
export function View({ onEnd }) {
  const [tourTask, setTourTask] = useState(/** @type {string | null} */ (null));
  useLayoutEffect(() => {
    const controller = new AbortController();
    openXor(controller.signal).then(
      () => setTourTask(setup.value.task_description),
      (error) => {
        showError(error);
        onEnd();
      },
    );
    return () => controller.abort();
  }, []);
  // The tour's text is about XOR, so it ends when another table or a lesson is opened.
  const hasLeftTour =
    tourTask !== null && (tourTask !== setup.value.task_description || lessonStage.value !== null);
  useEffect(() => void (hasLeftTour && onEnd()), [hasLeftTour]);
  if (tourTask === null) return loadingState.value && <WaitingCard onEnd={onEnd} />;
  return hasLeftTour ? null : <TourCard onEnd={onEnd} />;
}

/** @param {{card: import("preact").Ref<HTMLElement>, onEnd: () => void, children: import("preact").ComponentChildren}} props */
const TourDialog = ({ card, onEnd, children }) => (
  <section
    ref={card}
    class="tour"
    role="dialog"
    aria-label="Tour"
    tabindex={-1}
    onKeyDown={(event) => event.key === "Escape" && onEnd()}
  >
    {children}
  </section>
);

/** @param {{onEnd: () => void}} props */
function WaitingCard({ onEnd }) {
  const card = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const anchor = document.querySelector(".network-figure");
    if (card.current && anchor) moveCardBeside(card.current, anchor);
    card.current?.focus();
  }, []);
  return (
    <TourDialog card={card} onEnd={onEnd}>
      <p>
        {loadingState.value?.failed
          ? "The tour needs Python to open XOR, and Python did not load."
          : "The tour opens XOR once Python is ready."}
      </p>
      <div class="tour-buttons">
        <button type="button" class="subtle" onClick={onEnd}>
          Skip the tour
        </button>
      </div>
    </TourDialog>
  );
}

/** @param {{onEnd: () => void}} props */
function TourCard({ onEnd }) {
  const cardRef = useRef(/** @type {HTMLElement | null} */ (null));
  const [stepIndex, setStepIndex] = useState(0);
  const { title, getText, highlightSelector, anchorSelector = highlightSelector } = STEPS[stepIndex];
  const isLast = stepIndex === STEPS.length - 1;

  useLayoutEffect(() => {
    activePanel.value = null;
    // Later steps need the trained network, even if the user skipped ahead or went back in the timeline.
    if (stepIndex > TRAINING_STEP_INDEX) seek(setup.value.max_epochs);
    const cardElement = /** @type {HTMLElement} */ (cardRef.current);
    const [highlighted, anchor] = [highlightSelector, anchorSelector].map((selector) =>
      document.querySelector(selector),
    );
    if (!highlighted || !anchor) return;
    highlighted.toggleAttribute("data-tour-target", true);
    anchor.scrollIntoView({ block: "nearest" });
    const observer = new ResizeObserver(() => moveCardBeside(cardElement, anchor));
    for (const element of [cardElement, anchor, document.body]) observer.observe(element);
    cardElement.focus({ preventScroll: true });
    return () => {
      observer.disconnect();
      highlighted.removeAttribute("data-tour-target");
    };
  }, [stepIndex]);
  useEffect(
    () => void (stepIndex === TRAINING_STEP_INDEX && isSolved() && setStepIndex(stepIndex + 1)),
    [isSolved()],
  );

  const needsTraining = stepIndex === TRAINING_STEP_INDEX && !isPlaying.value && !frame.value.verdict;
  function advanceTour() {
    if (isLast) onEnd();
    else if (needsTraining) play();
    else setStepIndex(stepIndex + 1);
  }
  function openLessons() {
    onEnd();
    showLessonList();
  }
  return (
    <TourDialog card={cardRef} onEnd={onEnd}>
      <div aria-live="polite">
        <h2>{title}</h2>
        <p>{getText()}</p>
      </div>
      <div class="tour-buttons">
        <small>{`${stepIndex + 1} of ${STEPS.length}`}</small>
        <button type="button" class="subtle" onClick={isLast ? openLessons : onEnd}>
          {isLast ? "On to the lessons" : "Skip the tour"}
        </button>
        {stepIndex > 0 && !isLast && (
          <button type="button" onClick={() => setStepIndex(stepIndex - 1)}>
            Back
          </button>
        )}
        <button type="button" class="primary" onClick={advanceTour}>
          {isLast ? "Done" : needsTraining ? "Train it" : "Next"}
        </button>
      </div>
    </TourDialog>
  );
}
