// The lesson draft, which is saved in the browser's storage.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { DRAFT_LESSON_ID } from "../../state/lessonSidebar.js";
import { lessonStage } from "../../state/page.js";
import { isPersisted, readStorage, writeStorage } from "../../state/storage/store.js";
import { clearProgress, isPassed } from "./progress.js";

/**
 * @typedef {object} LessonDraft
 * @property {Record<string, any>} document the content of its file
 * @property {string[]} met the fingerprints of stages whose goals the author has met
 */

const DRAFT_KEY = "lesson draft";

export const draft = signal(/** @type {LessonDraft | null} */ (null));
export const isDraftSaved = computed(() => isPersisted(DRAFT_KEY));

/** @param {LessonDraft} nextDraft */
export function saveDraft(nextDraft) {
  batch(() => {
    // Progress is stored by stage index, and the stages may have been reordered.
    if (nextDraft.document !== draft.value?.document) clearProgress(DRAFT_LESSON_ID);
    draft.value = nextDraft;
    writeStorage(DRAFT_KEY, JSON.stringify(nextDraft));
  });
}

/** @param {string[]} fingerprints */
export function markGoalsMet(fingerprints) {
  const currentDraft = draft.peek();
  const newFingerprints = fingerprints.filter((fingerprint) => !currentDraft?.met.includes(fingerprint));
  if (currentDraft && newFingerprints.length)
    saveDraft({ ...currentDraft, met: [...currentDraft.met, ...newFingerprints] });
}

/** @param {string | null} text */
function restoreDraft(text) {
  if (text === JSON.stringify(draft.value)) return;
  if (text === null) draft.value = null;
  try {
    const { document, met } = JSON.parse(text ?? "");
    draft.value = { document: { ...document, stages: [...document.stages] }, met: [...met] };
  } catch {}
}

export function initDraft() {
  effect(() => {
    const text = readStorage(DRAFT_KEY);
    untracked(() => restoreDraft(text));
  });
  effect(() => {
    const { lesson, stage } = lessonStage.value ?? { stage: 0 };
    if (lesson?.id === DRAFT_LESSON_ID && isPassed(DRAFT_LESSON_ID, stage))
      markGoalsMet([lesson.stages[stage].fingerprint]);
  });
}
