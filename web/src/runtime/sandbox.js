// A sandboxed Python instance that runs the user's own program. Each instance is used for one check.
import { wrap } from "comlink";
import { checkBrowserSupport } from "./browserSupport.js";
import { createAssetDownloader, LAB_ASSETS } from "./download.js";
import { spawnSandboxedWorker } from "./sandboxFrame.js";
import { waitForDocument } from "./site.js";
import { createWatchdog } from "./watchdog.js";

const RUN_TIMEOUT_SECONDS = 10;
const START_TIMEOUT_SECONDS = 90;
const MAX_MEMORY_BYTES = 400e6;
const MAX_RESPONSE_LENGTH = 2e6;
/** @type {import("./download.js").Asset[]} */
const ASSETS = [...LAB_ASSETS, "checker"];

/** The program was terminated, or it crashed its interpreter. The message says which. */
export class ProgramStoppedError extends Error {}

/**
 * Download the sandbox's assets. All but the checker are already in the browser's cache, unless the host
 * forbids caching.
 * @param {AbortSignal} signal
 */
export async function downloadSandbox(signal) {
  await waitForDocument();
  const downloadAsset = createAssetDownloader(() => {}, signal);
  const [script, python, stdlib, ...packages] = await Promise.all(
    ASSETS.map(async (asset) => (await downloadAsset(asset)).bytes),
  );
  return { script, python, stdlib, packages };
}

/** @typedef {Awaited<ReturnType<typeof downloadSandbox>>} SandboxFiles */

/**
 * Start a sandbox immediately, so that it is ready when the user requests a check.
 * @param {() => Promise<SandboxFiles>} loadFiles
 */
export function startSandbox(loadFiles) {
  const lifecycle = new AbortController();
  /** @type {Promise<never>} */
  const abortPromise = new Promise((_, reject) => {
    lifecycle.signal.addEventListener("abort", () => reject(lifecycle.signal.reason));
  });

  async function startWorker() {
    checkBrowserSupport();
    const worker = await spawnSandboxedWorker(async () => (await loadFiles()).script, lifecycle.signal);
    const startupWatchdog = createWatchdog(START_TIMEOUT_SECONDS, () =>
      lifecycle.abort(new Error("Python stalled while starting.")),
    );
    lifecycle.signal.addEventListener("abort", startupWatchdog.stop);
    const remote = /** @type {import("comlink").Remote<import("./worker.js").PythonWorker>} */ (wrap(worker));
    const { python, stdlib, packages } = await loadFiles();
    await remote.boot(python, stdlib);
    await remote.install(...packages);
    await remote.openChecker(MAX_MEMORY_BYTES);
    startupWatchdog.stop();
    // The proxy is wrapped in an object, because `await` would treat it as a promise.
    return { remote };
  }
  const ready = Promise.race([startWorker(), abortPromise]);
  ready.catch((error) => lifecycle.abort(error));

  /**
   * Check the program `source`, and then terminate the sandbox.
   * @param {string} source
   * @param {string} exercise The exercise that `source` answers, or "" for a whole program.
   * @returns {Promise<unknown>} The checker's report. It is untrusted, because the program could have forged
   *   it.
   */
  async function check(source, exercise) {
    const { remote } = await ready;
    const runWatchdog = createWatchdog(RUN_TIMEOUT_SECONDS, () =>
      lifecycle.abort(
        new ProgramStoppedError(
          `The program was stopped after ${RUN_TIMEOUT_SECONDS} seconds. Does a loop never end?`,
        ),
      ),
    );
    try {
      const response = await Promise.race([remote.call(source, exercise), abortPromise]);
      if (response.length > MAX_RESPONSE_LENGTH)
        throw new RangeError(
          `The report has ${response.length} characters, and the limit is ${MAX_RESPONSE_LENGTH}.`,
        );
      return JSON.parse(response);
    } catch (cause) {
      lifecycle.signal.throwIfAborted();
      const { name, message } = /** @type {Error} */ (cause);
      const exceptionMessage =
        name === "PythonError" && `The check failed: ${String(message).trim().split("\n").at(-1)}`;
      throw new ProgramStoppedError(
        exceptionMessage || "The program ended Python before it could be checked.",
        { cause },
      );
    } finally {
      runWatchdog.stop();
      lifecycle.abort();
    }
  }
  return { ready, check, stop: () => lifecycle.abort(new ProgramStoppedError("You stopped the program.")) };
}
