// A stage's task: its instructions, its controls and the status of its goal.
import { useId, useState } from "preact/hooks";
import { ErrorMessage } from "../../components/inputError.jsx";
import { createLazyComponent } from "../../components/lazy.jsx";
import { SettingControl } from "../../components/SettingControl.jsx";
import { scrollToLab, showPanel } from "../../components/scrolling.js";
import { showError } from "../../rpc/queue.js";
import { opening } from "../../runtime/opening.js";
import { beginRun, changeSettings, train } from "../../state/experiment.js";
import { isRegionVisible } from "../../state/options.js";
import { isPlaying } from "../../state/player.js";
import { goToStage } from "./course.js";
import { Exercise } from "./Exercise.jsx";
import { Paragraphs, StatusIcon } from "./LessonText.jsx";
import { useGoalStatus } from "./useGoalStatus.js";

/** @import { LessonView as Lesson, StageStatus } from "../../rpc/rpc.js" */

const StudentWorksheet = createLazyComponent(() => import("./StudentWorksheet.jsx"), "StudentWorksheet");

/**
 * Applies settings and restarts the run. A mid-run change counts only if `changes` is one of the stage's
 * controls.
 */
const changeAndRestart = (/** @type {Record<string, string>} */ settingTexts) =>
  beginRun("run.change_settings", { setting_texts: settingTexts, from_start: true });

function playAndScroll() {
  train();
  scrollToLab();
}

/** @param {{lesson: Lesson, stage: number, passed: boolean}} props */
export function Task({ lesson, stage, passed }) {
  const { task, controls, panel, questions, requires_training, has_sheet, hint } = lesson.stages[stage];
  const [answerTexts, setAnswerTexts] = useState(/** @type {string[]} */ ([]));
  const goalStatus = useGoalStatus(lesson, stage, answerTexts, passed || !task);
  const allowsMidRunChanges = controls.includes("changes");
  const specs = controls.flatMap((key) =>
    opening.settings.filter((spec) => spec.key === key && spec.control),
  );
  return (
    <section class="lesson-task" aria-label="Your task">
      {task && <Paragraphs paragraphs={[`**Do this.**\n${task}`]} />}
      {specs.map((spec) => (
        <SettingControl
          key={spec.key}
          spec={spec}
          applySettings={allowsMidRunChanges ? changeSettings : changeAndRestart}
        />
      ))}
      {allowsMidRunChanges && (
        <p class="hint">
          A rate, momentum or weight that you type during the run applies from the current epoch.
        </p>
      )}
      {questions.length > 0 && (
        <AnswerFields
          labels={questions}
          errors={goalStatus?.answer_errors ?? []}
          notes={goalStatus?.notes ?? []}
          onCheck={setAnswerTexts}
        />
      )}
      <Exercise lesson={lesson} stage={stage} />
      {has_sheet && <StudentWorksheet lesson={lesson} stage={stage} />}
      <div class="lesson-buttons">
        {requires_training && (
          <button type="button" aria-disabled={isPlaying} onClick={playAndScroll}>
            Run it
          </button>
        )}
        {panel && panel in opening.panels && isRegionVisible(panel) && (
          <button type="button" onClick={() => showPanel(panel)}>
            Show {opening.panels[panel]}
          </button>
        )}
      </div>
      {!passed && goalStatus && (
        <GoalChecklist goalStatus={goalStatus} onReset={() => goToStage(lesson, stage).catch(showError)} />
      )}
      {!passed && hint.length > 0 && (
        <details>
          <summary>Hint</summary>
          <Paragraphs paragraphs={hint} />
        </details>
      )}
    </section>
  );
}

/** @param {{labels: string[], errors: (string | null)[], notes: string[], onCheck: (answerTexts: string[]) => void}} props */
function AnswerFields({ labels, errors, notes, onCheck }) {
  const id = useId();
  function submitAnswers() {
    onCheck(
      labels.map(
        (_, index) => /** @type {HTMLInputElement} */ (document.getElementById(`${id}-${index}`)).value,
      ),
    );
  }
  // There is no <form>, because a sandboxed iframe may not submit one.
  return (
    <div class="lesson-answers">
      {labels.map((label, index) => (
        <div key={index}>
          <label for={`${id}-${index}`}>{label}</label>
          <input
            type="text"
            id={`${id}-${index}`}
            autocomplete="off"
            aria-invalid={Boolean(errors[index])}
            aria-describedby={errors[index] ? `${id}-${index}-error` : undefined}
            onKeyDown={(event) => event.key === "Enter" && submitAnswers()}
          />
          <StatusIcon
            isChecked={errors[index] === null}
            checkedLabel="Right"
            uncheckedLabel="Not right yet"
          />
          {notes[index] && <small>{notes[index]}</small>}
          <ErrorMessage id={`${id}-${index}-error`} text={errors[index]} />
        </div>
      ))}
      <button type="button" onClick={submitAnswers}>
        Check my numbers
      </button>
    </div>
  );
}

/** @param {{goalStatus: StageStatus, onReset: () => void}} props */
function GoalChecklist({ goalStatus: { conditions, mismatched_settings }, onReset }) {
  if (mismatched_settings.length) {
    return (
      <p class="lesson-mismatch">
        This run does not count, because it differs from the lesson’s in: {mismatched_settings.join(", ")}.{" "}
        <button type="button" class="link" onClick={onReset}>
          Back to the lesson’s experiment
        </button>
      </p>
    );
  }
  return (
    <ul class="lesson-goal" aria-label="Goal">
      {conditions.map(({ text, met, current_value }) => (
        <li key={text}>
          <StatusIcon isChecked={met} checkedLabel="Met:" uncheckedLabel="Not yet:" />
          <span>
            {text} {current_value && <small>(now {current_value})</small>}
          </span>
        </li>
      ))}
    </ul>
  );
}
