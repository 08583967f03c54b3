import { InputError } from "../../rpc/connection.js";
import { enqueue } from "../../rpc/queue.js";
import { beginRun } from "../../state/experiment.js";
import { view } from "../../state/page.js";

/** @typedef {{row?: number, column?: number, target?: number}} Indices */

/** The removals in the request queue. The displayed table still has their rows and columns. */
const pendingRemovals = /** @type {Set<Indices>} */ (new Set());

/** @type {(request: Indices, removal: Indices) => boolean} */
const isShiftedBy = ({ row = -1, column = -1, target }, removal) =>
  row >= (removal.row ?? Infinity) ||
  column >= (removal.column ?? Infinity) ||
  (target !== undefined && removal.column !== undefined);

/**
 * Edits the current table, and keeps the displayed slice. Rejects if a pending removal shifts an index in
 * `request`.
 * @type {typeof beginRun}
 */
export function editTable(op, request) {
  const indices = /** @type {Indices} */ (request);
  if ([...pendingRemovals].some((removal) => isShiftedBy(indices, removal))) {
    // Queued, because the removal's new setup would clear an earlier message.
    return enqueue(async () => {
      throw new InputError("A row or column was still being removed, so the last edit was not made.");
    });
  }
  if (op === "editing.remove_row" || op === "editing.remove_column") pendingRemovals.add(indices);
  const result = beginRun(op, request, {
    view: () => ({ ...view.value, row: undefined, cursor: undefined }),
  });
  return result.finally(() => pendingRemovals.delete(indices));
}
