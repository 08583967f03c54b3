// Maps a student's progress to the SCORM 1.2 data model.

/** @import { CmiEntry, Lms } from "./lms.js" */
/** @import { Progress } from "../progress.js" */

/** The suffix of the interim value of a lesson id. No lesson id contains it. */
const INTERIM_SUFFIX = "~";
/** The distance of an interim score from the score. Moodle rounds a grade to five decimals. */
const INTERIM_OFFSET = 1e-6;
const MAX_SCORE = 100;

/**
 * @param {string} name
 * @param {string} value
 * @param {string} interim
 * @returns {CmiEntry}
 */
const createEntry = (name, value, interim) => ({ name, value, interim });

/**
 * @param {string} name
 * @param {number} value
 */
const createScoreEntry = (name, value) =>
  createEntry(
    `core.score.${name}`,
    String(value),
    (value + (value < MAX_SCORE ? 1 : -1) * INTERIM_OFFSET).toFixed(6),
  );

/** Each status has an interim value that earns the same credit. */
const INTERIM_STATUSES = { browsed: "incomplete", incomplete: "browsed", completed: "passed" };

/** @type {(name: string, value: keyof typeof INTERIM_STATUSES) => CmiEntry} */
const createStatusEntry = (name, value) => ({
  ...createEntry(name, value, INTERIM_STATUSES[value]),
  isCredit: value === "completed",
});

/**
 * @param {Lms} lms a newly connected session
 * @param {string[]} gradedIds the ids of the package's lessons
 */
export function openGradebook(lms, gradedIds) {
  const isGraded = lms.get("core.credit") !== "no-credit";
  const rawScore = Number(lms.get("core.score.raw")) || 0;
  const scoreAtLaunch = Number(rawScore.toFixed(4));
  const rawStatus = lms.get("core.lesson_status");
  // The LMS kept the last lesson's interim values, so it now opens the attempt in review mode.
  const needsRepair = rawStatus === "passed" && scoreAtLaunch === MAX_SCORE && rawScore < MAX_SCORE;
  const statusAtLaunch = needsRepair ? "completed" : rawStatus;
  const locationAtLaunch = lms.get("core.lesson_location").replace(INTERIM_SUFFIX, "");
  // Objectives are optional: a system without them has no count.
  const objectiveCount = lms.get("objectives._count");
  const objectiveIds = Array.from({ length: Number(objectiveCount) || 0 }, (_, index) => {
    lms.get(`objectives.${index}.status`); // Reading the value records it in `readBack`.
    return lms.get(`objectives.${index}.id`).replace(INTERIM_SUFFIX, "");
  });

  /** @param {string} id */
  function getObjectiveEntries(id) {
    if (!objectiveIds.includes(id)) objectiveIds.push(id);
    const name = `objectives.${objectiveIds.indexOf(id)}`;
    return [
      { ...createEntry(`${name}.id`, id, id + INTERIM_SUFFIX), isCredit: true },
      createStatusEntry(`${name}.status`, "completed"),
    ];
  }

  /** @param {string[]} completedIds */
  function getGradeEntries(completedIds) {
    // Moodle turns "not attempted" into "completed" as the window closes, and then grades no later launch.
    if (!isGraded && !needsRepair)
      return ["", "not attempted"].includes(statusAtLaunch)
        ? [createStatusEntry("core.lesson_status", "browsed")]
        : [];
    const isComplete = completedIds.length === gradedIds.length || statusAtLaunch === "completed";
    const score = Math.max(scoreAtLaunch, Math.round((MAX_SCORE * completedIds.length) / gradedIds.length));
    return [
      ...(objectiveCount === "" ? [] : completedIds.flatMap(getObjectiveEntries)).map((entry) => ({
        ...entry,
        optional: true,
      })),
      ...(statusAtLaunch === "passed"
        ? []
        : [createStatusEntry("core.lesson_status", isComplete ? "completed" : "incomplete")]),
      // Report no score until it is positive: with a pass mark, the LMS would fail a student who had only
      // looked.
      ...(score ? [createScoreEntry("min", 0), createScoreEntry("max", MAX_SCORE)] : []).map((entry) => ({
        ...entry,
        optional: true,
      })),
      ...(score ? [{ ...createScoreEntry("raw", score), isCredit: true }] : []),
    ];
  }

  /**
   * @param {Map<string, Progress>} progress
   * @param {string} suspendData
   * @param {string} location the id of the most recently opened lesson
   * @returns {CmiEntry[]} every value that the LMS should store
   */
  function getEntries(progress, suspendData, location) {
    return [
      ...getGradeEntries(
        [...progress].filter(([id, { done }]) => done && gradedIds.includes(id)).map(([id]) => id),
      ),
      { ...createEntry("suspend_data", suspendData, `${suspendData} `), isProgress: true },
      ...(location ? [createEntry("core.lesson_location", location, location + INTERIM_SUFFIX)] : []),
      createEntry("core.exit", "suspend", ""),
    ];
  }
  return { isGraded, locationAtLaunch, getEntries };
}
