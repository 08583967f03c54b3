import { queueCall } from "../../rpc/queue.js";
import { useQuery } from "../../rpc/useQuery.js";
import { frame, setup } from "../../state/page.js";
import { isPlaying } from "../../state/player.js";
import { passStage } from "./progress.js";

/** @import { LessonView as Lesson } from "../../rpc/rpc.js" */

/** The delay excludes epochs that the timeline only passes through. */
const DEBOUNCE_MS = 200;
/** Multiple runs finish without changing the current run, so their results are polled. */
const MULTIRUN_POLL_MS = 600;

/**
 * Runs `query` whenever the current run stops changing, and returns its latest result.
 * @template Result
 * @param {(() => Promise<Result>) | null} query
 * @param {unknown[]} dependencies additional dependencies
 * @param {boolean} usesMultirun whether the result also depends on multiple runs
 * @param {(result: Result) => void} onResult
 */
export const useRunQuery = (query, dependencies, usesMultirun, onResult) =>
  useQuery(query, [setup.value, isPlaying.value ? null : frame.value.epoch, usesMultirun, ...dependencies], {
    debounceMs: DEBOUNCE_MS,
    pollMs: usesMultirun && MULTIRUN_POLL_MS,
    onResult,
  });

/**
 * Returns the status of the stage's goal, and passes the stage when the goal is met.
 * @param {Lesson} lesson
 * @param {number} stage
 * @param {string[]} answerTexts
 * @param {boolean} passed
 */
export const useGoalStatus = (lesson, stage, answerTexts, passed) =>
  useRunQuery(
    passed
      ? null
      : () => queueCall("lessons.check_goal", { source: lesson.source, stage, answer_texts: answerTexts }),
    [answerTexts, passed],
    lesson.stages[stage].has_multirun,
    ({ met }) => met && passStage(lesson, stage),
  );
