// The player's frame source, which is either the recording or Python. A frame is plain data, and depends only
// on the run and the request.
import { callPython } from "./connection.js";
import { showError } from "./queue.js";
import { getFurthestEpoch, getRecordedFrame, isReplaying } from "./recording.js";

/** The delay before the player may ask again for a frame that the recording does not have. */
const RETRY_MS = 16;
/** The time that Python may take to catch up with the recording. The work in any recording is far less. */
const SYNC_BUDGET_MS = 20_000;

/**
 * Request the frame at `request.epoch`, or at a cursor within the next epoch. Call this in a queued task.
 * @param {import("./connection.js").Operations["player.get_frame"]["request"]} request
 * @param {number} [lookaheadMs] How long Python may continue to train toward that epoch while the frame is
 *   drawn.
 * @returns {Promise<import("./rpc.js").Frame | number>} A number is the completed fraction of an epoch, and
 *   means that the request should be repeated.
 */
export async function requestFrame(request, lookaheadMs = 0) {
  if (isReplaying.value)
    return getRecordedFrame(request) ?? new Promise((resolve) => setTimeout(resolve, RETRY_MS, 0));
  const framePromise = callPython("player.get_frame", request);
  if (lookaheadMs)
    callPython("player.train_ahead", { epoch: request.epoch, budget: lookaheadMs }).catch(showError);
  return framePromise;
}

/**
 * Train in Python up to the latest recorded epoch that was displayed, and then take all frames from Python.
 * @param {import("./rpc.js").Source} source The recorded run's experiment.
 */
export async function switchToLiveFrames(source) {
  const trainToRecordedEpoch = () =>
    callPython("player.train_ahead", { epoch: getFurthestEpoch(), budget: SYNC_BUDGET_MS });
  await callPython("run.open_experiment", { source });
  await trainToRecordedEpoch(); // The recording continues to play during this call.
  isReplaying.value = false;
  await trainToRecordedEpoch();
}
