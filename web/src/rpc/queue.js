// The task queue. Actions take effect in order, so a request for one run never reaches the next run.

import { computed, signal, untracked } from "@preact/signals";
import { waitUntil } from "../lib/signals.js";
import { rpcCallbacks } from "./callbacks.js";
import { callPython, InputError, loadingState, WorkerCrashError } from "./connection.js";
import { isReplaying } from "./recording.js";

/** @type {Promise<unknown>} */
let queueTail = Promise.resolve();

/** The number of unfinished tasks that have had to wait for Python to load. */
const delayedTaskCount = signal(0);
/**
 * True from when a task has to wait for Python until that task has finished. All later tasks wait behind it.
 */
export const isQueueBlocked = computed(() => delayedTaskCount.value > 0);

export const isPythonReady = () => !loadingState.value;
/** Return whether frames are available, from Python or from the recording. */
export const canGetFrames = () => isPythonReady() || isReplaying.value;

/**
 * Run `task` after all earlier tasks, when `canStart` is true. If the worker crashes during `task`, it is
 * retried once.
 * @template T
 * @param {() => Promise<T>} task
 * @param {() => boolean} [canStart] By default, the task waits until Python is ready.
 * @returns {Promise<T>}
 */
export function enqueue(task, canStart = isPythonReady) {
  let isDelayed = false;
  function countIfDelayed() {
    if (isDelayed || canStart()) return;
    isDelayed = true;
    delayedTaskCount.value++;
  }
  const runTask = async () => {
    countIfDelayed();
    await waitUntil(canStart);
    return task();
  };
  untracked(countIfDelayed);
  const result = queueTail.then(runTask).catch((error) => {
    if (error instanceof WorkerCrashError) return runTask();
    throw error;
  });
  const finishTask = () => void (isDelayed && delayedTaskCount.value--);
  queueTail = result.then(finishTask, finishTask);
  return result;
}

/**
 * Queue a call to an operation of xorcore.rpc. Invalid input rejects with an `InputError`.
 * @type {typeof callPython}
 */
export const queueCall = (op, request) => enqueue(() => callPython(op, request));

/**
 * Show `error` in the page's notice. Use this for an error that belongs to no particular control.
 * @param {Error} error
 */
export function showError(error) {
  if (error instanceof WorkerCrashError) return;
  if (error instanceof InputError) rpcCallbacks.showNotice(error.message);
  else {
    console.error(error);
    rpcCallbacks.showNotice(`Something went wrong: ${error.message.trim().split("\n").at(-1)}`);
  }
}
