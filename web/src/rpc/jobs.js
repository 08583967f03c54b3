// Runs long Python operations in short slices, between the player's frames.

import { waitUntil } from "../lib/signals.js";
import { rpcCallbacks } from "./callbacks.js";
import { callPython, python } from "./connection.js";
import { enqueue } from "./queue.js";

/** @import { OperationName, Operations } from "./connection.js" */

const SLICE_MS = 10;

/**
 * Run the job that `op` starts until it is done or `signal` is aborted. It pauses while the page is
 * suspended.
 * @template {{[Name in OperationName]: Operations[Name] extends {report: unknown} ? Name : never}[OperationName]} Name
 * @param {Name} op An operation that returns a `Job`.
 * @param {() => Operations[Name]["request"]} makeRequest Called once, after every earlier action has taken
 *   effect.
 * @param {(report: Operations[Name]["report"], done: boolean) => void} onReport Called after each slice.
 * @param {AbortSignal} signal Aborting it cancels the job.
 */
export async function runJob(op, makeRequest, onReport, signal) {
  /** @type {Operations[Name]["request"] | undefined} */
  let request;
  let [job, jobInstance] = [0, /** @type {typeof python} */ (null)];

  /** Advance the job by one slice. A restarted worker has lost the job, so it starts again. */
  async function runSlice() {
    request ??= makeRequest();
    if (jobInstance !== python) [job, jobInstance] = [await callPython(op, request), python];
    return callPython("jobs.advance_job", { job, budget: SLICE_MS });
  }
  while (!signal.aborted) {
    const { done, report } = await enqueue(runSlice);
    if (signal.aborted) break;
    onReport(/** @type {Operations[Name]["report"]} */ (report), done);
    if (done) return;
    await waitUntil(() => !rpcCallbacks.isSuspended());
  }
  await enqueue(async () => jobInstance === python && callPython("jobs.cancel_job", { job }));
}
