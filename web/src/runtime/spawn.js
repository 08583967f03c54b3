// Starts the worker by whichever method the host allows.
import { probeFile } from "./site.js";

const toScriptBlob = (/** @type {ArrayBuffer} */ script) => new Blob([script], { type: "text/javascript" });

/**
 * Start a module worker from `url`, and resolve when it sends its first message.
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<Worker>}
 */
function spawnFromUrl(url, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const worker = new Worker(url, { type: "module" });
    signal.addEventListener("abort", () => worker.terminate());
    worker.addEventListener("message", () => resolve(worker), { once: true });
    worker.addEventListener("error", reject, { once: true });
  });
}

/**
 * Return a URL for `script`. A blob: URL is much faster, but on a file: page and in a sandboxed iframe only a
 * data: URL can start a module worker.
 * @param {ArrayBuffer} script
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
async function createScriptUrl(script, signal) {
  if (window.origin.startsWith("http")) {
    const url = URL.createObjectURL(toScriptBlob(script));
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    return url;
  }
  return toDataUrl(script);
}

/**
 * @param {ArrayBuffer} script
 * @returns {Promise<string>}
 */
export const toDataUrl = (script) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.readAsDataURL(toScriptBlob(script));
  });

/**
 * Start the worker from the bytes in memory, like the rest of the runtime, unless a Content Security Policy
 * allows only the script's own URL.
 * @param {{bytes: ArrayBuffer, headers: Headers}} script The downloaded script and its response headers.
 * @param {AbortSignal} signal
 */
export async function spawnWorker(script, signal) {
  const { path } = RUNTIME_ASSETS.workerScript;
  const spawnFromMemory = async () => spawnFromUrl(await createScriptUrl(script.bytes, signal), signal);
  const spawnFromHost = () => spawnFromUrl(path, signal);
  // Try the method that is more likely to work first, because a violation is logged and may be reported to
  // the host.
  const [spawnPreferred, spawnFallback] = script.headers.has("Content-Security-Policy")
    ? [spawnFromHost, spawnFromMemory]
    : [spawnFromMemory, spawnFromHost];
  try {
    return await spawnPreferred().catch(spawnFallback);
  } catch (cause) {
    signal.throwIfAborted();
    throw new Error(
      (await probeFile(path)) ??
        `Python's worker could not start. Either ${path} is cut off, or the site's Content Security Policy forbids workers: it must allow worker-src 'self'.`,
      { cause },
    );
  }
}
