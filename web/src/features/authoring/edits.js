// Edits the draft's JSON document one key at a time. Keys that have no form field are preserved.

import { callPython, InputError } from "../../rpc/connection.js";
import { enqueue } from "../../rpc/queue.js";
import { draft, saveDraft } from "../lessons/draft.js";

/** @typedef {Record<string, any>} JsonObject an object in the lesson file */

export const getDraft = () => /** @type {import("../lessons/draft.js").LessonDraft} */ (draft.value);

/** @type {(object: JsonObject, changes: JsonObject) => JsonObject} A null value removes its key. */
export const applyChanges = (object, changes) =>
  Object.fromEntries(Object.entries({ ...object, ...changes }).filter(([key]) => changes[key] !== null));

/** @param {JsonObject} changes */
export const editLesson = (changes) =>
  saveDraft({ ...getDraft(), document: applyChanges(getDraft().document, changes) });

/** @type {(index: number, changes: JsonObject) => void} */
export function editStage(index, changes) {
  const { stages } = getDraft().document;
  editLesson({ stages: stages.with(index, applyChanges(stages[index], changes)) });
}

/**
 * Sets a stage's initial state to the current experiment.
 * @param {number | null} stage the stage's index, or null to append a stage
 * @returns {Promise<number>} the stage's index
 */
export function captureStageStart(stage) {
  const getStageTitle = () => stage !== null && getDraft().document.stages[stage]?.title;
  const title = getStageTitle();
  return enqueue(async () => {
    let sentDocument, updatedDocument;
    do {
      if (getStageTitle() !== title) throw new InputError("The stages changed meanwhile. Press it again.");
      sentDocument = getDraft().document;
      updatedDocument = await callPython("authoring.set_stage_start", { document: sentDocument, stage });
    } while (sentDocument !== getDraft().document); // Retry if the draft was edited during the call.
    saveDraft({ ...getDraft(), document: updatedDocument });
    return stage ?? sentDocument.stages.length;
  });
}
