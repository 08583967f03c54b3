// Saves progress in the LMS. The browser keeps a backup until a later launch reads the same values back.
import { batch, effect, signal, untracked } from "@preact/signals";
import { studentId } from "../../../state/storage/store.js";
import { isPreview } from "../../../state/visibility.js";
import { formatSuspendData, openAttempt } from "../attempt.js";
import { mergeProgress, parseProgress, progressByLesson, serializeProgress } from "../progress.js";
import { openGradebook } from "./gradebook.js";
import { Lms } from "./lms.js";

/** The delay between committing new credit and resending it, so that one short outage does not lose both. */
const RESEND_DELAY_MS = 2_000;
const INITIAL_RETRY_MS = 2_000;
const MAX_RETRY_MS = 15_000;

const NO_LMS_MESSAGE =
  "This page cannot reach your course, so your work will not be graded. Open it from the course again.";
/** The messages, keyed by `lesson_mode`. @type {Record<string, string>} */
const NO_CREDIT_MESSAGES = {
  browse: "This is a preview, so it is not graded. To be graded, leave it and enter the activity.",
  review: "This is a review, so it is not graded. To change your grade, start a new attempt.",
  normal: "Your course opened this for no credit, so it is not graded.",
};

/** The reason why this launch is not graded, or null if it is graded. */
export const ungradedReason = signal(/** @type {string | null} */ (null));
/** True from a failed delivery until a successful one. */
export const hasUnsavedProgress = signal(false);

/**
 * Sets `studentId`, restores the student's progress, and starts reporting it. Call this after
 * `storageLoaded`.
 * @param {string[]} lessonIds the ids of the site's lessons
 * @param {import("@preact/signals").ReadonlySignal<string | null>} openLessonId
 * @returns {{resumeLessonId: string} | null} the lesson to resume, or null if there is no LMS
 */
export function connectToLms(lessonIds, openLessonId) {
  const lms = isPreview ? null : Lms.connect();
  if (!lms && !isPreview) ungradedReason.value = NO_LMS_MESSAGE;
  studentId.value = lms?.get("core.student_id") ?? "";
  return lms && startLmsSync(lms, lessonIds, openLessonId);
}

/**
 * @param {Lms} lms
 * @param {string[]} lessonIds
 * @param {import("@preact/signals").ReadonlySignal<string | null>} openLessonId
 */
function startLmsSync(lms, lessonIds, openLessonId) {
  const gradebook = openGradebook(lms, lessonIds);
  if (!gradebook.isGraded)
    ungradedReason.value = NO_CREDIT_MESSAGES[lms.get("core.lesson_mode")] ?? NO_CREDIT_MESSAGES.normal;

  const suspendDataAtLaunch = lms.get("suspend_data");
  const attempt = openAttempt(suspendDataAtLaunch);
  progressByLesson.value = parseProgress(suspendDataAtLaunch);
  // The backup also changes when another tab writes it, or when the database responds late.
  effect(() => {
    const merged = mergeProgress(progressByLesson.peek(), attempt.readBackup());
    if (serializeProgress([...merged]) !== serializeProgress([...progressByLesson.peek()]))
      progressByLesson.value = merged;
  });

  let lastLessonId = gradebook.locationAtLaunch;
  const getSuspendData = () => formatSuspendData(progressByLesson.value, lessonIds);
  const getEntries = () => gradebook.getEntries(progressByLesson.value, getSuspendData(), lastLessonId);
  const updateBackup = () =>
    batch(() => attempt.writeBackup(lms.wasReadBack(getEntries()) ? null : getSuspendData()));

  // After a reload of this frame alone, Moodle still counts the values of a failed commit as sent.
  let needsResend = lms.isReconnected;
  let [failureCount, isSaving, isDirty, retryTimer] = [0, false, false, 0];

  async function saveProgress() {
    updateBackup();
    isDirty = true;
    if (isSaving) return;
    isSaving = true;
    clearTimeout(retryTimer);
    while (isDirty) {
      const isResend = needsResend || failureCount > 0;
      isDirty = needsResend = false;
      failureCount = (await lms.deliver(getEntries(), isResend)) ? 0 : failureCount + 1;
      if (!failureCount) attempt.markStoredInLms();
      updateBackup();
    }
    isSaving = false;
    hasUnsavedProgress.value = failureCount > 0;
    if (failureCount)
      retryTimer = window.setTimeout(saveProgress, Math.min(INITIAL_RETRY_MS * failureCount, MAX_RETRY_MS));
    else if (lms.findUnconfirmedCredit(getEntries()).length)
      retryTimer = window.setTimeout(resendCredit, RESEND_DELAY_MS);
  }

  /** Resends credit. A hidden tab cannot order its requests, so it waits until it is visible or closes. */
  function resendCredit() {
    needsResend = true;
    if (!document.hidden) saveProgress();
  }

  const disposeEffect = effect(() => {
    if (openLessonId.value && lessonIds.includes(openLessonId.value)) lastLessonId = openLessonId.value;
    progressByLesson.value;
    untracked(saveProgress);
  });
  // Defer the retry, so that the LMS page handles the same event first.
  const retrySave = () =>
    setTimeout(() => (failureCount || (needsResend && !document.hidden)) && saveProgress());
  addEventListener("online", retrySave);
  document.addEventListener("visibilitychange", retrySave);
  addEventListener("pagehide", ({ persisted }) => {
    if (persisted) return void lms.commit(getEntries());
    disposeEffect();
    lms.finish(getEntries());
  });
  return { resumeLessonId: gradebook.locationAtLaunch };
}
