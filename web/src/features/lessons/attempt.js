// A student's attempt at a SCORM package: its id, its suspend_data, and the browser's backup of that data.
import { readStorage, studentId, writeStorage } from "../../state/storage/store.js";
import { mergeProgress, parseProgress, readAttemptId, serializeProgress } from "./progress.js";

/** @import { Progress } from "./progress.js" */

/** SCORM 1.2 allows 4,096 characters, and the interim value appends one. */
const MAX_SUSPEND_DATA_LENGTH = 4095;

/** SCORM 1.2 has no attempt id, so suspend_data carries a random one. It is "" if an older release began the attempt. */
let attemptId = "";

/** @type {(name: string) => string} Returns a storage name that is specific to the attempt. */
export const scopeToAttempt = (name) => (attemptId ? `${name} in attempt ${attemptId}` : name);

/**
 * Returns the progress as suspend_data. Lessons that the package no longer lists are included while they fit,
 * completed ones first. A lesson from a file, a link or the editor has a colon in its id, and is left out.
 * @param {Map<string, Progress>} progress
 * @param {string[]} listedIds
 */
export function formatSuspendData(progress, listedIds) {
  const included = new Map([...progress].filter(([id]) => !id.includes(":")));
  const evictionOrder = [...included]
    .filter(([id]) => !listedIds.includes(id))
    .sort(([, a], [, b]) => Number(a.done) - Number(b.done) || a.passed - b.passed);
  const serialize = () => serializeProgress([...included], attemptId);
  for (const [id] of evictionOrder) if (serialize().length > MAX_SUSPEND_DATA_LENGTH) included.delete(id);
  return serialize();
}

/**
 * Identifies the attempt, and returns its backup. A student with no id has no backup, because computers may
 * be shared.
 * @param {string} suspendData the value in the LMS at launch
 */
export function openAttempt(suspendData) {
  const packagePath = new URL(".", location.href).pathname;
  // Until the LMS has stored the id, only the package's URL can identify the attempt.
  const newAttemptName = `new attempt ${packagePath}`;
  let isStoredInLms = suspendData !== "";
  attemptId = isStoredInLms
    ? readAttemptId(suspendData)
    : readAttemptId(readStorage(newAttemptName)) || Math.random().toString(36).slice(2, 12);
  const attemptName = `attempt ${attemptId || packagePath}`;
  return {
    /** Records that the LMS has stored the attempt's id, so an empty suspend_data now means a new attempt. */
    markStoredInLms() {
      isStoredInLms = true;
    },
    readBackup: () =>
      mergeProgress(parseProgress(readStorage(newAttemptName)), parseProgress(readStorage(attemptName))),
    /** @param {string | null} text null deletes the backup */
    writeBackup(text) {
      if (!studentId.peek()) return;
      writeStorage(isStoredInLms ? attemptName : newAttemptName, text);
      if (isStoredInLms) writeStorage(newAttemptName, null);
    },
  };
}
