// Computes the position that one step forward or back leads to from a frame.

/** @import { Frame, EpochCursor, Setup } from "../../rpc/rpc.js" */
/**
 * The end of `epoch`, or `cursor` in the next epoch.
 * @typedef {{epoch: number, cursor?: EpochCursor}} RunPosition
 */

/** As a row offset or a phase, this denotes the last one. */
const LAST_INDEX = -1;

/**
 * Return the position of `frame`. An update that is shown by default does not count as a position.
 * @param {Frame} frame
 * @returns {RunPosition}
 */
export function getPosition({ epoch, update }) {
  if (!update || update.is_default) return { epoch };
  return { epoch: update.epoch - 1, cursor: { row_offset: update.row_offset, phase: update.phase } };
}

/**
 * Return the position one `stepSize` after `frame`.
 * @param {Frame} frame
 * @param {"phase" | "row"} stepSize
 * @param {boolean} [skipToBatchEnd] Whether to skip the rows that do not end a batch.
 * @returns {RunPosition}
 */
export function getNextPosition({ epoch, update }, stepSize, skipToBatchEnd = false) {
  const start = { phase: stepSize === "phase" ? 0 : LAST_INDEX, ends_batch: skipToBatchEnd };
  if (!update) return { epoch, cursor: { row_offset: 0, ...start } };
  const { row_offset, next_row_offset, row_count, phase, last_phase } = update;
  if (phase < last_phase) {
    return {
      epoch: update.epoch - 1,
      cursor: stepSize === "phase" ? { row_offset, phase: phase + 1 } : { row_offset, ...start },
    };
  }
  return {
    epoch: update.epoch - (next_row_offset < row_count ? 1 : 0),
    cursor: { row_offset: next_row_offset % row_count, ...start },
  };
}

/**
 * Return the position one `stepSize` before `frame`. The end of an epoch has the same weights as the last
 * phase of its last row, so a step by row treats them as one position.
 * @param {Frame} frame
 * @param {"phase" | "row"} stepSize
 * @param {Setup} setup
 * @returns {RunPosition}
 */
export function getPreviousPosition(frame, stepSize, { table }) {
  const { update } = frame;
  const epoch = (update ?? frame).epoch - 1;
  if (stepSize === "phase" && update?.phase)
    return { epoch, cursor: { row_offset: update.row_offset, phase: update.phase - 1 } };
  const rowCount = table.test_mask.filter((isTest) => !isTest).length;
  const rowOffset = update?.row_offset ?? (stepSize === "row" ? rowCount - 1 : rowCount);
  if (epoch >= 0 && rowOffset > 0) return { epoch, cursor: { row_offset: rowOffset - 1, phase: LAST_INDEX } };
  if (epoch > 0 && (stepSize === "phase" || update?.is_default))
    return { epoch: epoch - 1, cursor: { row_offset: LAST_INDEX, phase: LAST_INDEX } };
  return { epoch };
}
