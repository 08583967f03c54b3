// Opens lessons and navigates between their stages. Importing this module restores the student's progress.
import { signal } from "@preact/signals";
import { callPython, InputError } from "../../rpc/connection.js";
import { enqueue, queueCall, showError } from "../../rpc/queue.js";
import { opening } from "../../runtime/opening.js";
import { getSiteFormat } from "../../runtime/site.js";
import { applyRun, beginRun } from "../../state/experiment.js";
import {
  DRAFT_LESSON_ID,
  isAuthoring,
  openLessonId,
  setLessonSidebar,
  showLessonList,
} from "../../state/lessonSidebar.js";
import { locks } from "../../state/options.js";
import { activePanel, FILE_LESSON_PREFIX, lessonStage } from "../../state/page.js";
import { stopAtCurrentFrame } from "../../state/player.js";
import { clearCount, readStorage, storageLoaded, writeStorage } from "../../state/storage/store.js";
import { LINK_LESSON_PREFIX } from "../../state/urlFragment.js";
import { draft, initDraft } from "./draft.js";
import { clearProgress, getProgress, updateProgress } from "./progress.js";
import { syncProgressWithStorage } from "./progressStorage.js";
import { connectToLms } from "./scorm/sync.js";

/** @import { LessonView as Lesson } from "../../rpc/rpc.js" */

const LESSON_FILE = "lesson file";

export const fileLesson = signal(/** @type {Lesson | null} */ (null));
export const linkLesson = signal(/** @type {Lesson | null} */ (null));

/**
 * Displays a stage. Call this in the same render as the one that displays the stage's run.
 * @param {Lesson} lesson
 * @param {number} stage
 */
function showStage(lesson, stage) {
  stopAtCurrentFrame();
  if (openLessonId.value !== lesson.id) return;
  if (lessonStage.value && activePanel.value !== lesson.stages[stage].panel) activePanel.value = null;
  updateProgress(lesson.id, { stage });
  lessonStage.value = { lesson, stage };
}

/** @type {(lesson: Lesson, stage: number) => Promise<void>} */
export const goToStage = (lesson, stage) =>
  beginRun(
    "lessons.open_stage",
    { source: lesson.source, stage },
    { onApply: () => showStage(lesson, stage) },
  );

/** @param {Lesson} lesson */
export function restartLesson(lesson) {
  return goToStage(lesson, 0).then(() => updateProgress(lesson.id, { passed: 0, predictions: "" }));
}

const toFileLesson = (/** @type {Lesson} */ lesson) => ({ ...lesson, id: FILE_LESSON_PREFIX + lesson.id });

/**
 * Returns the lesson with `id`. Call this from a task in the request queue.
 * @param {string} id
 */
async function loadLesson(id) {
  await courseReady;
  const siteLesson = opening.lessons.find((lesson) => lesson.id === id);
  if (siteLesson) return callPython("lessons.get_lesson", { id, source: siteLesson.source });
  if (id === DRAFT_LESSON_ID && draft.value)
    return { ...(await callPython("authoring.read_draft", { document: draft.value.document })), id };
  if (id === linkLesson.value?.id) return linkLesson.value;
  if (id.startsWith(LINK_LESSON_PREFIX)) {
    const lesson = await callPython("lessons.read_link", { packed: id.slice(LINK_LESSON_PREFIX.length) });
    // No site lesson has a colon in its id, so a linked lesson cannot earn another lesson's credit.
    linkLesson.value = { ...lesson, id: `${LINK_LESSON_PREFIX}${lesson.id}:${lesson.checksum}` };
    return linkLesson.value;
  }
  const source = id.startsWith(FILE_LESSON_PREFIX) && !fileLesson.value && readStorage(LESSON_FILE);
  if (source) fileLesson.value = toFileLesson(await callPython("lessons.get_lesson", { source }));
  if (fileLesson.value?.id === id) return fileLesson.value;
  throw new InputError(
    `There is no lesson “${id.slice(0, 60)}” here. Choose one from the list, or open its file.`,
  );
}

/** @param {Lesson} lesson */
function getResumeStage({ id, stages }) {
  const { stage, passed } = getProgress(id);
  return Math.min(stage, passed, stages.length - 1);
}

/** @type {(lesson: Lesson, stage: number) => Promise<import("../../rpc/rpc.js").RunChangeResult>} */
const beginStageRun = ({ source }, stage) => callPython("lessons.open_stage", { source, stage }, locks.value);

/**
 * @param {string} id
 * @param {number} [startStage] defaults to the stage where the student left off
 */
export function openLesson(id, startStage) {
  setLessonSidebar(true, id);
  activePanel.value = null; // A panel would hide the table, which most lessons begin with.
  return enqueue(async () => {
    const lesson = await loadLesson(id);
    if (openLessonId.value !== id) return;
    const stage = startStage ?? getResumeStage(lesson);
    await applyRun(await beginStageRun(lesson, stage), { onApply: () => showStage(lesson, stage) });
  }).catch((error) => {
    if (openLessonId.value === id) showLessonList();
    showError(error);
  });
}

/**
 * Opens a lesson file. Rejects with an `InputError`, and changes nothing, if `source` is not a valid lesson.
 * @param {string} source
 */
export async function openLessonFile(source) {
  const lesson = toFileLesson(await queueCall("lessons.get_lesson", { source }));
  if (source !== (fileLesson.value?.source ?? readStorage(LESSON_FILE))) clearProgress(lesson.id);
  writeStorage(LESSON_FILE, source);
  fileLesson.value = lesson;
  await openLesson(lesson.id);
}

/**
 * @param {string} id
 * @param {import("../../state/urlFragment.js").ParsedFragment} fragment
 * @returns {ReturnType<import("../../state/navigation.js").LessonFinder>}
 */
export async function findStage(id, { values, hasRun }) {
  try {
    const [lesson, requestedStage] = [await loadLesson(id), values.stage ?? -1];
    const stage = requestedStage in lesson.stages ? requestedStage : getResumeStage(lesson);
    const runChange = hasRun ? undefined : await beginStageRun(lesson, stage);
    // Undo within a stage keeps what the student has typed there.
    const currentStage = lessonStage.value;
    const isOpen =
      currentStage?.lesson.id === lesson.id &&
      currentStage.lesson.source === lesson.source &&
      currentStage.stage === stage;
    function show() {
      if (isOpen) return;
      setLessonSidebar(true, lesson.id);
      showStage(lesson, stage);
    }
    return { runChange, show };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      show() {
        showLessonList();
        showError(error);
      },
    };
  }
}

const siteLessonIds = opening.lessons.map(({ id }) => id);
const courseReady = storageLoaded.then(() => {
  const lmsSession = getSiteFormat() === "scorm" ? connectToLms(siteLessonIds, openLessonId) : null;
  if (!lmsSession) syncProgressWithStorage();
  initDraft();
  return lmsSession;
});

clearCount.subscribe((count) => {
  if (!count) return;
  if (openLessonId.value === DRAFT_LESSON_ID || openLessonId.value?.startsWith(FILE_LESSON_PREFIX))
    showLessonList();
  isAuthoring.value = false;
  fileLesson.value = null;
});

/**
 * Returns the id of the lesson to resume from the LMS, or the first unfinished one if the site opens on a
 * lesson, or null.
 */
export async function getLessonToResume() {
  const lmsSession = await courseReady;
  if (lmsSession && siteLessonIds.includes(lmsSession.resumeLessonId)) return lmsSession.resumeLessonId;
  return opening.opens_on_lesson
    ? (siteLessonIds.find((id) => !getProgress(id).done) ?? siteLessonIds[0])
    : null;
}
