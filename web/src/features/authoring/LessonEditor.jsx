// The lesson editor: a form for the draft's JSON document. Python validates the draft and suggests goals.

import { useEffect, useRef, useState } from "preact/hooks";
import { createTextFile, Downloads } from "../../components/Downloads.jsx";
import { FileButton } from "../../components/FileButton.jsx";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { focusUnlessEditing } from "../../lib/focus.js";
import { callPython } from "../../rpc/connection.js";
import { readFileText } from "../../rpc/files.js";
import { enqueue, queueCall, showError } from "../../rpc/queue.js";
import { opening } from "../../runtime/opening.js";
import { DRAFT_LESSON_ID } from "../../state/lessonSidebar.js";
import { activePanel, deltaSign } from "../../state/page.js";
import { openLesson } from "../lessons/course.js";
import { draft, isDraftSaved, markGoalsMet, saveDraft } from "../lessons/draft.js";
import { useRunQuery } from "../lessons/useGoalStatus.js";
import { captureStageStart, editLesson, editStage, getDraft } from "./edits.js";
import { Field } from "./fields.jsx";
import { StageForm } from "./StageForm.jsx";

/** @import { LessonDraft } from "../lessons/draft.js" */

/** The index of the expanded stage, which is restored after a preview. */
let lastOpenIndex = /** @type {number | null} */ (null);

/** @param {string} title */
const getFileName = (title) =>
  `${(title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["lesson"]).join("-")}.json`;

const createBlankDraft = async () => ({ document: await queueCall("authoring.create_draft", {}), met: [] });

export function LessonEditor() {
  useEffect(
    () =>
      void (
        draft.value || createBlankDraft().then((nextDraft) => draft.value || saveDraft(nextDraft), showError)
      ),
    [],
  );
  return draft.value ? <LessonForm {...draft.value} /> : <p class="hint">Opening…</p>;
}

/**
 * Returns Python's review of the draft against the current run, refreshed when either stops changing.
 * @param {LessonDraft["document"]} document
 * @param {number | null} stage
 */
function useReview(document, stage) {
  async function fetchReview() {
    const result = await queueCall("authoring.review_draft", { document, stage });
    return { ...result, document, stage };
  }
  return useRunQuery(
    fetchReview,
    [document, stage, activePanel.value],
    activePanel.value === "crowd",
    ({ stages }) => markGoalsMet(stages.filter(({ met }) => met).map(({ fingerprint }) => fingerprint)),
  );
}

/** @param {LessonDraft} props */
function LessonForm({ document, met }) {
  const { stages } = document;
  const [selectedIndex, setSelectedIndex] = useState(lastOpenIndex);
  const openIndex = selectedIndex !== null && selectedIndex in stages ? selectedIndex : null;
  lastOpenIndex = openIndex;
  const review = useReview(document, openIndex);
  const [errorMessage, runAction] = useInputError();
  // An error applies only to the document that caused it.
  useEffect(() => void runAction(Promise.resolve()), [document]);
  const [undoPrompt, setUndoPrompt] = useState(/** @type {{text: string, undo: () => void} | null} */ (null));
  // The call is queued, so that a bound that was just typed is already in the draft.
  const readDraftLesson = () =>
    enqueue(() => callPython("authoring.read_draft", { document: getDraft().document }));
  const getStageReview = (/** @type {number} */ index) =>
    review?.document.stages.length === stages.length &&
    review?.document.stages[index].goal === stages[index].goal
      ? review?.stages[index]
      : undefined;

  async function addStage() {
    const panel = activePanel.value;
    const index = await captureStageStart(null);
    editStage(index, { panel });
    if (index === 0 && deltaSign.value === "plus") editLesson({ delta: deltaSign.value });
    setSelectedIndex(index);
    requestAnimationFrame(() => {
      const title = /** @type {HTMLInputElement | null} */ (
        window.document.querySelector(".author-stage input")
      );
      title?.setSelectionRange(0, title.value.length);
      focusUnlessEditing(title);
    });
  }
  /** @type {(index: number, offset: number) => void} */
  function moveStage(index, offset) {
    if (!(index + offset in stages)) return;
    editLesson({ stages: stages.with(index, stages[index + offset]).with(index + offset, stages[index]) });
    setSelectedIndex(index + offset);
  }
  /** @param {number} index */
  function removeStage(index) {
    editLesson({ stages: stages.toSpliced(index, 1) });
    setSelectedIndex(null);
    function undo() {
      const currentDraft = getDraft();
      // A lesson's only stage sets its experiment, so a stage added since may have replaced that experiment.
      if (JSON.stringify(currentDraft.document.experiment) !== JSON.stringify(document.experiment))
        replaceDraft({ ...currentDraft, document: { ...document, id: currentDraft.document.id } });
      else editLesson({ stages: currentDraft.document.stages.toSpliced(index, 0, stages[index]) });
    }
    setUndoPrompt({ text: `Stage ${index + 1} was removed.`, undo });
  }
  /** @param {LessonDraft} nextDraft */
  function replaceDraft(nextDraft) {
    const previousDraft = getDraft();
    saveDraft(nextDraft);
    setSelectedIndex(null);
    setUndoPrompt(
      previousDraft.document.stages.length
        ? { text: "Your draft was replaced.", undo: () => replaceDraft(previousDraft) }
        : null,
    );
  }
  /** @param {File} file */
  async function openFile(file) {
    const source = await readFileText(file, opening.max_experiment_bytes);
    replaceDraft({ document: await queueCall("authoring.open_draft", { source }), met: getDraft().met });
  }
  async function createLessonFile() {
    const { title, source } = await readDraftLesson();
    return createTextFile(getFileName(title), "application/json", source);
  }
  async function startNewLesson() {
    const nextDraft = await createBlankDraft();
    // Replacing a blank draft would discard the prompt that restores the previous draft.
    if (getDraft().document.stages.length) replaceDraft(nextDraft);
  }
  const previewFromStage = (/** @type {number} */ index) =>
    runAction(readDraftLesson().then(() => openLesson(DRAFT_LESSON_ID, index)));

  return (
    <div class="author">
      <Field label="Lesson title" value={document.title} onEdit={(title) => editLesson({ title })} />
      <details>
        <summary>Summary and id</summary>
        <Field
          label="Summary, for the list"
          value={document.summary}
          onEdit={(summary) => editLesson({ summary })}
        />
        <Field label="Id, for links and progress" value={document.id} onEdit={(id) => editLesson({ id })} />
        <small>Progress is stored under this id. Once students have the lesson, keep it.</small>
      </details>
      <IdConflict id={document.id} />
      <ol class="author-stages">
        {stages.map((/** @type {Record<string, any>} */ stage, /** @type {number} */ index) => (
          // The expanded stage has a constant key, so it keeps its DOM nodes and the focus when it moves.
          <li key={index === openIndex ? "open" : index}>
            <button
              type="button"
              aria-expanded={index === openIndex}
              onClick={() => setSelectedIndex(index === openIndex ? null : index)}
            >
              <strong>
                {index + 1}. {stage.title}
              </strong>
              <GoalBadge stage={stage} fingerprint={getStageReview(index)?.fingerprint} met={met} />
            </button>
            {index === openIndex && (
              <StageForm
                stage={stage}
                index={index}
                review={review?.stage === index ? review : null}
                conditions={getStageReview(index)?.conditions}
              >
                <button type="button" onClick={() => previewFromStage(index)}>
                  Try it
                </button>
                <button
                  type="button"
                  aria-label="Move up"
                  title="Move up"
                  aria-disabled={index === 0}
                  onClick={() => moveStage(index, -1)}
                >
                  ↑
                </button>
                <button
                  type="button"
                  aria-label="Move down"
                  title="Move down"
                  aria-disabled={index === stages.length - 1}
                  onClick={() => moveStage(index, 1)}
                >
                  ↓
                </button>
                <button type="button" onClick={() => removeStage(index)}>
                  Remove
                </button>
              </StageForm>
            )}
          </li>
        ))}
      </ol>
      {undoPrompt && <UndoPrompt key={undoPrompt} {...undoPrompt} onDone={() => setUndoPrompt(null)} />}
      <ErrorMessage text={errorMessage} />
      {stages.length > 0 && review?.error_message && review.error_message !== errorMessage && (
        <p class="hint">{review.error_message}</p>
      )}
      {stages.length === 0 && (
        <p class="hint">Set the lab up as the student should find it, and then add it.</p>
      )}
      <div class="lesson-buttons">
        <button type="button" class="primary" onClick={() => runAction(addStage())}>
          Add as a stage
        </button>
        {stages.length > 0 && (
          <>
            <button type="button" onClick={() => previewFromStage(0)}>
              Try the lesson
            </button>
            <Downloads downloads={[{ text: "Save the file", createFile: createLessonFile }]} />
          </>
        )}
      </div>
      <div class="lesson-buttons">
        <FileButton
          label="Edit a lesson file…"
          accept=".json,application/json"
          onPick={(file) => runAction(openFile(file))}
        />
        {stages.length > 0 && (
          <button type="button" onClick={() => runAction(startNewLesson())}>
            New lesson
          </button>
        )}
      </div>
      <p class={isDraftSaved.value ? "hint" : "error-message"}>
        {isDraftSaved.value
          ? "This browser keeps your draft. Share gives a link to it."
          : "This browser is not keeping your draft, so save the file before you leave."}
      </p>
    </div>
  );
}

/**
 * Warns if `id` belongs to a published lesson. A correction should keep that id, and an adapted copy needs a
 * new one.
 * @param {{id?: string}} props
 */
function IdConflict({ id }) {
  const other = opening.lessons.find((lesson) => lesson.id === id);
  if (!other) return null;
  async function assignNewId() {
    const { document } = await createBlankDraft();
    if (getDraft().document.id === id) editLesson({ id: document.id });
  }
  return (
    <p class="hint">
      {`This lesson has the id of “${other.title}”, so in a published copy it replaces that lesson and takes over its students’ progress.`}{" "}
      <button type="button" class="link" onClick={() => assignNewId().catch(showError)}>
        Make it a separate lesson
      </button>
    </p>
  );
}

/** @param {{stage: Record<string, any>, fingerprint?: string, met: string[]}} props */
function GoalBadge({ stage, fingerprint, met }) {
  if (!stage.goal) return <small>{stage.task ? "Needs a goal" : "Reading only"}</small>;
  if (fingerprint === undefined) return <small>…</small>;
  if (met.includes(fingerprint)) return <small class="correct">✓ You have met its goal</small>;
  return <small class="error-message">○ You have not met its goal yet</small>;
}

/**
 * Renders `text` with an undo button, which takes the focus because the activating button may have been
 * removed.
 * @param {{text: string, undo: () => void, onDone: () => void}} props
 */
function UndoPrompt({ text, undo, onDone }) {
  const buttonRef = useRef(/** @type {HTMLButtonElement | null} */ (null));
  useEffect(() => focusUnlessEditing(buttonRef.current), []);
  function onUndoClick() {
    buttonRef.current?.closest("aside")?.focus();
    onDone();
    undo();
  }
  return (
    <p>
      {text}{" "}
      <button ref={buttonRef} type="button" class="link" onClick={onUndoClick}>
        Put it back
      </button>
    </p>
  );
}
