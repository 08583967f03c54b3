import { ClearWork } from "../../components/ClearWork.jsx";
import { FileButton } from "../../components/FileButton.jsx";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { readFileText } from "../../rpc/files.js";
import { opening } from "../../runtime/opening.js";
import { isAuthoring } from "../../state/lessonSidebar.js";
import { fileLesson, linkLesson, openLesson, openLessonFile } from "./course.js";
import { draft } from "./draft.js";
import { StatusIcon } from "./LessonText.jsx";
import { getProgress } from "./progress.js";

export function LessonList() {
  const [errorMessage, runAction] = useInputError();
  const { lessons } = opening;
  const completedCount = lessons.filter(({ id }) => getProgress(id).done).length;
  return (
    <>
      <p class="hint" hidden={!lessons.length}>
        {completedCount
          ? `${completedCount} of ${lessons.length} complete.`
          : "Each takes a few minutes: predict, run, and see."}
      </p>
      <ol class="lesson-list">
        {[...lessons, ...[fileLesson.value, linkLesson.value].filter((lesson) => lesson !== null)].map(
          ({ id, title, summary }, index) => (
            <li key={id}>
              <button type="button" onClick={() => openLesson(id)}>
                <StatusIcon
                  isChecked={getProgress(id).done}
                  checkedLabel="Complete:"
                  uncheckedLabel="To do:"
                />
                <span>
                  <strong>
                    {index < lessons.length
                      ? `${index + 1}.`
                      : id === fileLesson.value?.id
                        ? "Your file:"
                        : "From a link:"}{" "}
                    {title}
                  </strong>
                  <small>{summary}</small>
                </span>
              </button>
            </li>
          ),
        )}
      </ol>
      <div class="lesson-buttons">
        <FileButton
          label="Open a lesson file…"
          accept=".json,application/json"
          onPick={(file) => runAction(readFileText(file, opening.max_experiment_bytes).then(openLessonFile))}
        />
        <button type="button" onClick={() => (isAuthoring.value = true)}>
          {draft.value?.document.stages.length ? "Go on writing" : "Write a lesson"}
        </button>
        <ErrorMessage text={errorMessage} />
      </div>
      <ClearWork />
    </>
  );
}
