// The opening run, as xorcore/publish/recording.py recorded it. It supplies frames until Python has loaded.
import { signal } from "@preact/signals";
import { formatFieldValue } from "../lib/fields.js";
import { isFetchBlocked } from "../runtime/browserSupport.js";
import { opening } from "../runtime/opening.js";
import { applyPlaneChanges } from "../runtime/planeChanges.js";
import { streamJsonLines } from "../runtime/site.js";

/** @import { Frame, FrameOptions } from "./rpc.js" */
/**
 * @typedef {object} Entry
 * @property {Partial<Frame>} changes The fields that differ from the previous frame.
 * @property {import("../runtime/planeChanges.js").PlaneChanges} [plane]
 * @property {number} [first_row_offset] The offset of the first row of the frame's batch, within its epoch.
 * @property {(Partial<Frame> | null)[]} [rows] For each table row, the fields that change when it is
 *   selected.
 */

/**
 * If `isPointUnrecorded` is true, `point` and the values computed from it belong to a table row instead of
 * `view.input_texts`.
 * @typedef {Frame & {isPointUnrecorded?: boolean}} RecordedFrame
 */

/** While true, frames come from the recording. */
export const isReplaying = signal(false);

/** @type {(Entry & {frame: Frame})[]} In chronological order. */
const recordedEntries = [];
/**
 * The latest frame that has been displayed. Its error curve is kept after a seek backwards, as Python's is.
 */
let furthestFrame = opening.frame;

export const getFurthestEpoch = () => furthestFrame.latest_epoch;

/** @param {Entry} entry */
function appendEntry({ plane, ...entry }) {
  const previousFrame = recordedEntries.at(-1)?.frame ?? opening.frame;
  const frame = { ...previousFrame, ...entry.changes };
  if (plane) frame.plane = { ...previousFrame.plane, ...applyPlaneChanges(previousFrame.plane, plane) };
  recordedEntries.push({ ...entry, frame });
}

/**
 * Load the recording, whose first entries are part of the page. Resolve when the download has finished or
 * failed.
 */
export async function loadRecording() {
  const { first = [], rest } = xorLab.recording ?? {};
  for (const entry of first) appendEntry(/** @type {Entry} */ (entry));
  try {
    if (rest && !isFetchBlocked()) for await (const entry of streamJsonLines(rest)) appendEntry(entry);
  } catch {
    // The entries received so far are valid. Python computes the rest, and its loader reports any fault in
    // the site.
  }
}

/** @type {(epoch: number, view: FrameOptions) => Frame | undefined} */
function findFrameInEpoch(epoch, { cursor = {}, row, delta }) {
  if (cursor.step !== undefined || delta === "plus") return undefined;
  const { row_offset = -1, phase = 0, ends_batch } = cursor;
  return recordedEntries.find(({ frame: { update }, first_row_offset = 0 }) => {
    if (update?.epoch !== epoch + 1 || update.phase !== (phase < 0 ? update.last_phase : phase)) return false;
    if (row !== undefined) return update.row === row;
    return (
      row_offset <= update.row_offset && row_offset >= (ends_batch ? first_row_offset : update.row_offset)
    );
  })?.frame;
}

/** @type {(epoch: number, view: FrameOptions) => Frame | undefined} */
function findFrameAtOrBefore(epoch, { row }) {
  const entry = recordedEntries.findLast(({ frame }) => !frame.update && frame.epoch <= epoch);
  if (!entry || row === undefined) return entry?.frame;
  const rowChanges = entry.rows?.[row];
  return rowChanges ? { ...entry.frame, ...rowChanges } : undefined;
}

/**
 * Return the index of the first table row whose formatted inputs equal `inputTexts`, or -1.
 * @param {string[]} inputTexts
 */
function findTypedRow(inputTexts) {
  const { inputs, input_fields, false_value } = opening.setup.table;
  const texts = inputTexts.map((text) => text.trim().replace(/^-/, "−"));
  return inputs.findIndex((row) =>
    input_fields.every((field) => {
      const [first, ...rest] = field.columns.map((column) => texts[column]);
      return first && !rest.some(Boolean) && first === formatFieldValue(field, row, false_value);
    }),
  );
}

/** @type {(epoch: number, view: FrameOptions) => RecordedFrame | undefined} */
function findFrame(epoch, view) {
  const found = (view.cursor ? findFrameInEpoch : findFrameAtOrBefore)(epoch, view);
  if (!found || !view.input_texts) return found;
  const typedFrame = !view.cursor && findFrameAtOrBefore(epoch, { row: findTypedRow(view.input_texts) });
  return typedFrame ? { ...typedFrame, row: found.row } : { ...found, isPointUnrecorded: true };
}

/**
 * Return the recorded frame that is nearest to `request`, as Python returns the nearest within its time
 * budget. The recording omits the selected unit's curve and the panels' subscriptions.
 * @param {import("./connection.js").Operations["player.get_frame"]["request"]} request
 * @returns {RecordedFrame | null} Null if the recording has no new frame for `request`.
 */
export function getRecordedFrame({ epoch, view, displayed_epoch }) {
  const frame = findFrame(epoch, view);
  if (!frame || (!view.cursor && frame.epoch === displayed_epoch && !frame.verdict)) return null;
  const { first_row = frame.first_row, axes = frame.plane.axes, output = frame.plane.output } = view;
  if (`${[first_row, axes, output]}` !== `${[frame.first_row, frame.plane.axes, frame.plane.output]}`)
    return null;
  if (frame.latest_epoch > furthestFrame.latest_epoch) furthestFrame = frame;
  return {
    ...frame,
    latest_epoch: furthestFrame.latest_epoch,
    curve: furthestFrame.curve,
    end_severity: furthestFrame.end_severity,
  };
}
