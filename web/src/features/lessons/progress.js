// The student's progress in each lesson, and its serialisation.
import { signal } from "@preact/signals";
import { lastCompletedLessonId } from "../../state/lessonSidebar.js";

const FORMAT_VERSION = 1;

/**
 * @typedef {object} Progress
 * @property {number} stage the 0-based index of the stage to resume
 * @property {number} passed the number of consecutive stages passed, from the first
 * @property {number} passedOutOfOrder a bit mask of later stages that were passed from a link. Each counts once those before it do
 * @property {boolean} done stays true when the lesson is taken again
 * @property {string} predictions for each stage, the option predicted as a digit, or "-"
 */

/** @type {Progress} */
export const INITIAL_PROGRESS = { stage: 0, passed: 0, passedOutOfOrder: 0, done: false, predictions: "" };

export const progressByLesson = signal(/** @type {Map<string, Progress>} */ (new Map()));

/** @param {string} id */
export const getProgress = (id) => progressByLesson.value.get(id) ?? INITIAL_PROGRESS;

/**
 * @param {string} id
 * @param {Partial<Progress>} changes
 */
export function updateProgress(id, changes) {
  progressByLesson.value = new Map(progressByLesson.value).set(id, { ...getProgress(id), ...changes });
}

const countPassed = (/** @type {Progress} */ { passed, passedOutOfOrder }) =>
  passed + passedOutOfOrder.toString(2).replaceAll("0", "").length;

/**
 * Returns, for each lesson, the record with more progress. A tie goes to `newer`.
 * @param {Map<string, Progress>} older
 * @param {Map<string, Progress>} newer
 */
export function mergeProgress(older, newer) {
  const isAhead = (/** @type {Progress} */ first, /** @type {Progress} */ second) =>
    first.done === second.done ? countPassed(first) > countPassed(second) : first.done;
  const newerEntries = [...newer].filter(
    ([id, lessonProgress]) => !isAhead(older.get(id) ?? INITIAL_PROGRESS, lessonProgress),
  );
  return new Map([...older, ...newerEntries]);
}

/**
 * @param {string} id
 * @param {number} stage
 * @param {number} option
 */
export function recordPrediction(id, stage, option) {
  const predictions = getProgress(id).predictions.padEnd(stage, "-");
  updateProgress(id, { predictions: predictions.slice(0, stage) + option + predictions.slice(stage + 1) });
}

/** @param {string} id */
export function clearProgress(id) {
  if (progressByLesson.value.has(id))
    progressByLesson.value = new Map([...progressByLesson.value].filter(([otherId]) => otherId !== id));
}

/** @type {(id: string, stage: number) => boolean} */
export const isPassed = (id, stage) =>
  stage < getProgress(id).passed || (getProgress(id).passedOutOfOrder & (1 << stage)) !== 0;

/**
 * @param {{id: string, stages: unknown[]}} lesson
 * @param {number} stage the index of the stage whose goal was met
 */
export function passStage({ id, stages }, stage) {
  if (isPassed(id, stage)) return;
  let { passed, passedOutOfOrder, done } = getProgress(id);
  passedOutOfOrder |= 1 << stage;
  for (; passedOutOfOrder & (1 << passed); passed++) passedOutOfOrder ^= 1 << passed;
  updateProgress(id, { passed, passedOutOfOrder, done: done || passed >= stages.length });
  if (passed < stages.length) return;
  lastCompletedLessonId.value = null; // Notify subscribers even if the same lesson is completed again.
  lastCompletedLessonId.value = id;
}

/**
 * Returns `entries` as JSON. The out-of-order mask and `attempt` are optional in format 1, and are omitted
 * when empty.
 * @param {[string, Progress][]} entries
 * @param {string} [attemptId]
 */
export function serializeProgress(entries, attemptId) {
  const lessons = entries.map(([id, { stage, passed, done, predictions, passedOutOfOrder }]) => [
    id,
    stage,
    passed,
    done,
    predictions,
    ...(passedOutOfOrder ? [passedOutOfOrder] : []),
  ]);
  return JSON.stringify({ format: FORMAT_VERSION, attempt: attemptId || undefined, lessons });
}

/**
 * @param {string | null} text from `serializeProgress`
 * @returns {string} "" if `text` has no valid attempt id
 */
export function readAttemptId(text) {
  try {
    return JSON.parse(text ?? "").attempt.match(/^\w{1,32}$/)[0];
  } catch {
    return "";
  }
}

const isCount = (/** @type {any} */ value) => Number.isInteger(value) && value >= 0;

/**
 * Parses the output of `serializeProgress`. A lesson with an invalid entry counts as not started.
 * @param {string | null} text
 * @returns {Map<string, Progress>}
 */
export function parseProgress(text) {
  const parsed = new Map();
  try {
    const { format, lessons } = JSON.parse(text ?? "");
    for (const [id, stage, passed, done, predictions, mask] of format === FORMAT_VERSION ? lessons : []) {
      if (typeof id === "string" && isCount(stage) && isCount(passed) && /^[\d-]*$/.test(predictions)) {
        const passedOutOfOrder = isCount(mask) ? mask : 0;
        parsed.set(id, {
          stage,
          passed,
          passedOutOfOrder,
          done: done === true,
          predictions: String(predictions),
        });
      }
    }
  } catch {}
  return parsed;
}
