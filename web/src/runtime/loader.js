// Starts Python in a worker, or reports why it cannot start. The same loader serves every site format.
import { transfer, wrap } from "comlink";
import { checkBrowserSupport, OLD_BROWSER_MESSAGE, WASM_BLOCKED_MESSAGE } from "./browserSupport.js";
import { createAssetDownloader, LAB_ASSETS } from "./download.js";
import { getSiteFormat, waitForDocument } from "./site.js";
import { spawnWorker } from "./spawn.js";
import { createWatchdog } from "./watchdog.js";

const START_TIMEOUT_SECONDS = 90;
const RESPONSE_TIMEOUT_SECONDS = 30;
const HEARTBEAT_TIMEOUT_SECONDS = 5;
/** The fraction of the progress bar that represents the download. The rest represents Python's startup. */
const DOWNLOAD_FRACTION = 0.85;

/**
 * @typedef {object} Python
 * @property {(request: object) => Promise<any>} call Sends a request to xorcore.rpc, and returns the parsed
 *   reply.
 * @property {(asset: import("./download.js").Asset) => Promise<void>} install Installs an optional asset, at
 *   most once.
 * @property {(path: string, bytes: ArrayBuffer) => Promise<void>} writeFile Writes to Python's file system.
 * @property {(path: string) => Promise<Blob>} readFile
 * @property {() => void} stop Terminates the worker, and rejects pending calls.
 */

/**
 * Rethrow `cause`, which the worker threw during startup, with a user-facing message.
 * @param {Error} cause
 */
function throwStartupError(cause) {
  // A worker can have a different Content Security Policy from the page.
  if (/Content.Security.Policy|CSP|unsafe-eval/i.test(cause.message))
    throw new Error(WASM_BLOCKED_MESSAGE, { cause });
  if (cause.name === "CompileError") throw new Error(OLD_BROWSER_MESSAGE, { cause });
  throw new Error(`Python could not start: ${cause.message.trim().split("\n").at(-1)}`, { cause });
}

/**
 * Abort `lifecycle` when `worker` stops sending messages, because no event reports that a worker was closed
 * or killed. A running worker answers pings while it is idle, and sends heartbeats while it is busy.
 * @param {Worker} worker
 * @param {{ping: () => Promise<void>}} remote
 * @param {AbortController} lifecycle
 */
function watchHeartbeat(worker, remote, lifecycle) {
  lifecycle.signal.throwIfAborted();
  const heartbeatWatchdog = createWatchdog(HEARTBEAT_TIMEOUT_SECONDS, () =>
    lifecycle.abort(new Error("Python stopped unexpectedly.")),
  );
  const pingTimer = setInterval(() => remote.ping(), 1000);
  worker.addEventListener("message", heartbeatWatchdog.reset);
  lifecycle.signal.addEventListener("abort", () => {
    heartbeatWatchdog.stop();
    clearInterval(pingTimer);
  });
}

/**
 * Download the assets, start the worker and return its proxy. The interpreter boots while numpy is still
 * downloading.
 * @param {(fraction: number, label: string) => void} onProgress
 * @param {AbortController} lifecycle
 */
async function startWorker(onProgress, lifecycle) {
  const totalBytes = LAB_ASSETS.reduce((sum, asset) => sum + RUNTIME_ASSETS[asset].size, 0);
  const formatMegabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);
  const startTime = performance.now();
  let receivedBytes = 0;
  function formatProgress() {
    const [received, total] = [receivedBytes, totalBytes].map(formatMegabytes);
    const seconds = (performance.now() - startTime) / 1000;
    // The first second is too short to estimate the connection's speed.
    if (seconds < 1 || receivedBytes <= 0) return `Loading Python: ${received} of ${total} MB`;
    const secondsLeft = Math.max(1, Math.ceil((seconds * (totalBytes - receivedBytes)) / receivedBytes));
    return `Loading Python: ${received} of ${total} MB, about ${secondsLeft} s left`;
  }
  const downloadAsset = createAssetDownloader((bytes) => {
    receivedBytes += bytes;
    onProgress(DOWNLOAD_FRACTION * Math.min(receivedBytes / totalBytes, 1), formatProgress());
  }, lifecycle.signal);
  const downloadBytes = (/** @type {import("./download.js").Asset[]} */ ...names) =>
    Promise.all(names.map(async (name) => (await downloadAsset(name)).bytes));

  const workerPromise = downloadAsset("worker").then(async (script) => {
    const worker = await spawnWorker(script, lifecycle.signal);
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      lifecycle.abort(new Error(`Python stopped unexpectedly. ${event.message ?? ""}`.trim()));
    });
    const remote = /** @type {import("comlink").Remote<import("./worker.js").PythonWorker>} */ (wrap(worker));
    return { worker, remote };
  });
  const interpreterPromise = downloadBytes("python", "stdlib");
  const bootPromise = Promise.all([workerPromise, interpreterPromise]).then(
    ([{ remote }, [python, stdlib]]) =>
      remote.boot(transfer(python, [python]), transfer(stdlib, [stdlib])).catch(throwStartupError),
  );
  const packagesPromise = interpreterPromise.then(() => downloadBytes("numpy", "core"));
  const [{ worker, remote }, archives] = await Promise.all([workerPromise, packagesPromise, bootPromise]);
  onProgress((1 + DOWNLOAD_FRACTION) / 2, "Starting numpy");
  await remote.install(...archives.map((archive) => transfer(archive, [archive]))).catch(throwStartupError);
  await remote.openSession().catch(throwStartupError);
  watchHeartbeat(worker, remote, lifecycle);
  onProgress(1, "Python is ready");
  return remote;
}

/**
 * Start Python in a new worker. Call this again to retry, or after `onCrash`.
 * @param {object} listeners
 * @param {(fraction: number, label: string) => void} [listeners.onProgress]
 * @param {(error: Error) => void} [listeners.onCrash] Called if the worker crashes or stops responding after
 *   startup.
 * @returns {Promise<Python>} It rejects with a user-facing message.
 */
export async function startPython({ onProgress, onCrash } = {}) {
  checkBrowserSupport();
  if (getSiteFormat() === "html") await waitForDocument();
  const lifecycle = new AbortController();
  /** @type {Set<(reason: Error) => void>} */
  const pendingRejects = new Set();
  lifecycle.signal.addEventListener("abort", () => {
    for (const reject of pendingRejects) reject(lifecycle.signal.reason);
  });

  /**
   * Run `operation`, and reject if the worker terminates first, because its own promise would never settle.
   * @template T
   * @param {() => Promise<T>} operation
   * @returns {Promise<T>}
   */
  const runUnlessAborted = (operation) =>
    new Promise((resolve, reject) => {
      lifecycle.signal.throwIfAborted();
      pendingRejects.add(reject);
      operation()
        .then(resolve, reject)
        .finally(() => pendingRejects.delete(reject));
    });

  const startupWatchdog = createWatchdog(START_TIMEOUT_SECONDS, () =>
    lifecycle.abort(new Error("Python stalled while starting. Close other tabs to free some memory.")),
  );
  /** @type {(fraction: number, label: string) => void} */
  const reportProgress = (fraction, label) => {
    startupWatchdog.reset();
    if (!lifecycle.signal.aborted) onProgress?.(fraction, label);
  };
  const remote = await runUnlessAborted(() => startWorker(reportProgress, lifecycle))
    .catch((error) => {
      lifecycle.abort(error);
      throw error;
    })
    .finally(startupWatchdog.stop);

  const stopError = new Error("Python was stopped.");
  lifecycle.signal.addEventListener(
    "abort",
    () => lifecycle.signal.reason !== stopError && onCrash?.(lifecycle.signal.reason),
  );
  /** @type {Map<string, Promise<void>>} */
  const installations = new Map();
  return {
    install(asset) {
      const installation =
        installations.get(asset) ??
        runUnlessAborted(async () =>
          remote.install((await createAssetDownloader(() => {}, lifecycle.signal)(asset)).bytes),
        );
      installations.set(asset, installation);
      installation.catch(() => installations.delete(asset));
      return installation;
    },
    async call(request) {
      const responseWatchdog = createWatchdog(RESPONSE_TIMEOUT_SECONDS, () =>
        lifecycle.abort(new Error("Python stopped answering.")),
      );
      return JSON.parse(
        await runUnlessAborted(() => remote.call(JSON.stringify(request))).finally(responseWatchdog.stop),
      );
    },
    writeFile: (path, bytes) => runUnlessAborted(() => remote.writeFile(path, transfer(bytes, [bytes]))),
    readFile: (path) => runUnlessAborted(() => remote.readFile(path)),
    stop: () => lifecycle.abort(stopError),
  };
}
