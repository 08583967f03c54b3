// Conversion between the page's signals and the values of urlKeys.js. Links, reloads, Back and undo all use
// it.
import { describeElement } from "../lib/elements.js";
import { opening } from "../runtime/opening.js";
import {
  activePanel,
  frame,
  lessonStage,
  preferredDeltaSign,
  selectedElement,
  solePanel,
  view,
} from "./page.js";
import { seekTarget } from "./player.js";
import { preferredChart } from "./resultChart.js";
import { pinnedRuns, selectedSlice, surfaceRotation } from "./surface.js";
import { LINK_LESSON_PREFIX } from "./urlFragment.js";
import { formatUrlValues } from "./urlKeys.js";
import { createView } from "./views.js";

/** @import { ParsedFragment } from "./urlFragment.js" */

/** Return the user's position and selections, formatted for `formatFragment`. */
export function getUrlState() {
  const { input_texts, axes, output, cursor } = view.value;
  const update = cursor && !frame.value.update?.is_default ? frame.value.update : null;
  const lesson = lessonStage.value?.lesson;
  return formatUrlValues({
    at: seekTarget.value ?? frame.value.at,
    panel: activePanel.value,
    row: update ? frame.value.row : view.value.row,
    try: input_texts,
    axes,
    output,
    picture: preferredChart.value,
    select: selectedElement.value,
    ...(update && (update.step === null ? { phase: update.phase } : { step: update.step })),
    delta: preferredDeltaSign.value,
    slice: selectedSlice.value,
    turn: surfaceRotation.value,
    kept: pinnedRuns.value,
    lesson: lesson?.id.startsWith(LINK_LESSON_PREFIX) ? LINK_LESSON_PREFIX + lesson.packed : lesson?.id,
    stage: lessonStage.value?.stage,
  });
}

/** Return the view that `values` describe on this page, not yet validated by `restrictView`. */
export const getUrlView = (/** @type {ParsedFragment["values"]} */ values) =>
  createView(values, opening.table_page_size, solePanel.value);

/**
 * Apply the selections in `values` that are not part of the view. An element that `setup` lacks is
 * deselected.
 * @param {ParsedFragment["values"]} values
 * @param {import("../rpc/rpc.js").Setup} setup
 */
export function restoreSelection(values, { names }) {
  selectedElement.value = values.select && describeElement(values.select, names) ? values.select : null;
  preferredChart.value = values.picture;
  selectedSlice.value = values.slice;
  surfaceRotation.value = values.turn;
  pinnedRuns.value = values.kept;
  preferredDeltaSign.value = values.delta;
}
