// The connection to the Python worker. build/rpc_types.py generates rpc.d.ts from xorcore.rpc.
import { signal } from "@preact/signals";
import { waitUntil } from "../lib/signals.js";
import { rpcCallbacks } from "./callbacks.js";

/** @typedef {import("./rpc.js").Operations} Operations */
/** @typedef {keyof Operations} OperationName */

/** The user typed or opened something invalid. The message is user-facing. */
export class InputError extends Error {}
/** The worker crashed before it replied. The page restarts it, so this error is not shown. */
export class WorkerCrashError extends Error {}

const INITIAL_LOADING_STATE = { fraction: 0, label: "Loading Python" };
/** The progress or failure of Python's startup, or null when Python is ready. */
export const loadingState = signal(
  /** @type {typeof INITIAL_LOADING_STATE & {failed?: boolean} | null} */ (INITIAL_LOADING_STATE),
);

/** @type {import("../runtime/loader.js").Python | null} */
export let python = null;

/**
 * Start Python, and resolve when it is running. After a failure, wait for `retryConnection` and try again.
 * @param {(error: Error) => void} handleCrash Called if the worker crashes afterwards.
 */
export async function connectToPython(handleCrash) {
  while (!python) {
    loadingState.value = INITIAL_LOADING_STATE;
    if (rpcCallbacks.isSuspended()) await waitUntil(() => !rpcCallbacks.isSuspended());
    try {
      const { startPython } = await import("../runtime/loader.js");
      python = await startPython({
        onProgress(fraction, label) {
          loadingState.value = { fraction, label };
        },
        onCrash(error) {
          python = null;
          handleCrash(error);
        },
      });
    } catch (error) {
      loadingState.value = { fraction: 0, label: /** @type {Error} */ (error).message, failed: true };
      await waitUntil(() => !loadingState.value?.failed);
    }
  }
}

export function retryConnection() {
  loadingState.value = INITIAL_LOADING_STATE;
}

/**
 * Call the operation `op` of xorcore.rpc immediately. Most callers should use `queueCall` in queue.js, which
 * preserves the order of actions.
 * @template {OperationName} Name
 * @param {Name} op
 * @param {Operations[Name]["request"]} request
 * @param {string[]} [locks] The settings that the operation must not change.
 * @returns {Promise<Operations[Name]["answer"]>}
 */
export async function callPython(op, request, locks) {
  const instance = python;
  if (!instance) throw new WorkerCrashError();
  const reply = await instance.call({ op, locks, ...request }).catch((error) => {
    throw python === instance ? error : new WorkerCrashError();
  });
  if ("error" in reply) throw new InputError(reply.error);
  return reply.ok;
}
