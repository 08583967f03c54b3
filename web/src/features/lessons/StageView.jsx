// One lesson stage: its text, prediction, task and outcome.
import { useEffect, useId, useRef } from "preact/hooks";
import { showError } from "../../rpc/queue.js";
import { opening } from "../../runtime/opening.js";
import { DRAFT_LESSON_ID, showLessonList } from "../../state/lessonSidebar.js";
import { goToStage, openLesson, restartLesson } from "./course.js";
import { InlineText, Paragraphs } from "./LessonText.jsx";
import { getProgress, isPassed, passStage, recordPrediction } from "./progress.js";
import { Task } from "./Task.jsx";

/** @import { LessonView as Lesson, Prediction } from "../../rpc/rpc.js" */

/** @param {{lesson: Lesson, stage: number}} props */
export function StageView({ lesson, stage }) {
  const { title, text, predict, task, after } = lesson.stages[stage];
  const { passed: passedCount, predictions } = getProgress(lesson.id);
  const [isStagePassed, predictedIndex] = [
    isPassed(lesson.id, stage),
    Number.parseInt(predictions[stage], 10),
  ];
  const hasTask = isStagePassed || !predict || predictedIndex >= 0;
  const endRef = useRef(/** @type {HTMLDivElement | null} */ (null));

  // Scroll to newly added content. Only the sidebar scrolls, because the student may be watching the lab.
  const initialState = useRef([hasTask, isStagePassed].join());
  useEffect(() => {
    if (initialState.current === [hasTask, isStagePassed].join()) return;
    const sidebar = /** @type {HTMLElement} */ (endRef.current?.closest("aside"));
    const scrollToEnd = () => sidebar.scrollTo(0, sidebar.scrollHeight);
    scrollToEnd();
    // The goal checklist and maths render later, so keep scrolling until the student interacts.
    const [observer, controller] = [new MutationObserver(scrollToEnd), new AbortController()];
    const stopScrolling = () => controller.abort();
    observer.observe(sidebar, { childList: true, subtree: true });
    controller.signal.addEventListener("abort", () => observer.disconnect());
    for (const name of ["pointerdown", "wheel", "keydown"])
      addEventListener(name, stopScrolling, { capture: true, signal: controller.signal });
    return stopScrolling;
  }, [hasTask, isStagePassed]);

  function finishReading() {
    passStage(lesson, stage);
    const hasMore = predict || after.length > 0 || stage === lesson.stages.length - 1;
    if (hasMore) endRef.current?.closest("aside")?.focus({ preventScroll: true });
    else goToStage(lesson, stage + 1).catch(showError);
  }

  return (
    <>
      <h3>{title}</h3>
      <Paragraphs paragraphs={text} />
      {predict && (
        <PredictionPrompt
          {...predict}
          predictedIndex={predictedIndex}
          isClosed={isStagePassed}
          onPredict={(option) => recordPrediction(lesson.id, stage, option)}
        />
      )}
      {hasTask && <Task lesson={lesson} stage={stage} passed={isStagePassed} />}
      {hasTask && !task && !isStagePassed && (
        <div class="lesson-buttons">
          <button type="button" class="primary" onClick={finishReading}>
            Continue
          </button>
        </div>
      )}
      <div ref={endRef} class="visually-hidden" aria-live="polite">
        {isStagePassed && (task ? "Goal met. The lesson has more to say." : "The lesson has more to say.")}
      </div>
      {isStagePassed && (
        <section class="lesson-outcome" aria-label="What happened">
          <p class="correct">
            <strong>
              ✓{" "}
              {stage === lesson.stages.length - 1 && passedCount > stage
                ? "Lesson complete"
                : task
                  ? "Goal met"
                  : "Read"}
            </strong>
          </p>
          {predict && <PredictionFeedback {...predict} predictedIndex={predictedIndex} />}
          <Paragraphs paragraphs={after} />
          <ContinueButtons lesson={lesson} stage={stage} />
        </section>
      )}
    </>
  );
}

/** @param {Prediction & {predictedIndex: number, isClosed: boolean, onPredict: (option: number) => void}} props */
function PredictionPrompt({ question, options, predictedIndex, isClosed, onPredict }) {
  const id = useId();
  return (
    <fieldset class="lesson-predict" aria-labelledby={id}>
      <p id={id}>
        <strong>Predict.</strong> <InlineText text={question} />
      </p>
      {options.map(
        (option, index) =>
          (!isClosed || index === predictedIndex) && (
            <button
              key={index}
              type="button"
              aria-pressed={index === predictedIndex}
              onClick={() => isClosed || onPredict(index)}
            >
              <InlineText text={option} />
            </button>
          ),
      )}
    </fieldset>
  );
}

/** @param {Prediction & {predictedIndex: number}} props */
const PredictionFeedback = ({ options, answer, because, predictedIndex }) => (
  <p>
    <strong>
      {predictedIndex === answer ? (
        "As you predicted."
      ) : (
        <InlineText text={`The answer: “${options[answer]}”`} />
      )}
    </strong>{" "}
    <InlineText text={because} />
  </p>
);

/** @param {{lesson: Lesson, stage: number}} props */
function ContinueButtons({ lesson, stage }) {
  // After the last stage, continue with any stages that a link skipped.
  const nextStage = stage < lesson.stages.length - 1 ? stage + 1 : getProgress(lesson.id).passed;
  if (nextStage < lesson.stages.length) {
    return (
      <button type="button" class="primary" onClick={() => goToStage(lesson, nextStage).catch(showError)}>
        Continue
      </button>
    );
  }
  const nextLesson = opening.lessons.find((_, index) => opening.lessons[index - 1]?.id === lesson.id);
  return (
    <div class="lesson-buttons">
      <button
        type="button"
        class="primary"
        onClick={() => (nextLesson ? openLesson(nextLesson.id) : showLessonList())}
      >
        {nextLesson
          ? "Next lesson"
          : lesson.id === DRAFT_LESSON_ID
            ? "Back to the editor"
            : "Back to the list"}
      </button>
      <button type="button" onClick={() => restartLesson(lesson).catch(showError)}>
        Take it again
      </button>
    </div>
  );
}
