// Downloads the site's files, and reports which one failed and why.
import { describeDamagedFile, describeHttpStatus, describeUnreachableFile } from "./failures.js";
import { getFileUrl } from "./site.js";
import { createWatchdog } from "./watchdog.js";

const STALL_TIMEOUT_SECONDS = 20;

/** @typedef {keyof typeof RUNTIME_ASSETS} Asset */

/**
 * The assets that every visitor downloads.
 * @type {Asset[]}
 */
export const LAB_ASSETS = ["worker", "python", "stdlib", "numpy", "core"];

/**
 * Download the file at `path`. Unless it stalled, a failed download is retried once, bypassing the cache.
 * @param {string} path A path relative to the site.
 * @param {object} options
 * @param {boolean} options.decompress
 * @param {AbortSignal} options.signal
 * @param {(bytes: number) => void} [options.onBytes] Receives each chunk's size, and a negative total after a
 *   failure.
 * @param {RequestCache} cache
 * @returns {Promise<{bytes: ArrayBuffer, headers: Headers}>} It rejects with a user-facing message.
 */
export async function downloadSiteFile(path, options, cache) {
  const { decompress, signal, onBytes } = options;
  signal.throwIfAborted();
  const controller = new AbortController();
  signal.addEventListener("abort", () => controller.abort());
  const stallWatchdog = createWatchdog(STALL_TIMEOUT_SECONDS, () => controller.abort());
  let receivedBytes = 0;
  let failureReason = describeUnreachableFile(path);
  try {
    const response = await fetch(getFileUrl(path), { cache, signal: controller.signal });
    if (!response.ok || !response.body) {
      failureReason = describeHttpStatus(path, response.status);
      throw new Error(response.statusText);
    }
    failureReason = describeDamagedFile(path);
    const byteCounter = new TransformStream({
      transform(chunk, streamController) {
        stallWatchdog.reset();
        receivedBytes += chunk.length;
        onBytes?.(chunk.length);
        streamController.enqueue(chunk);
      },
    });
    const body = response.body.pipeThrough(byteCounter);
    const content = decompress ? body.pipeThrough(new DecompressionStream("gzip")) : body;
    return { bytes: await new Response(content).arrayBuffer(), headers: response.headers };
  } catch (cause) {
    onBytes?.(-receivedBytes);
    const isStalled = controller.signal.aborted;
    if (isStalled)
      failureReason = `The file ${path} stalled: nothing came for ${STALL_TIMEOUT_SECONDS} seconds. Check your connection.`;
    // The browser may have cached a bad response that the host has since corrected.
    else if (cache !== "reload") return downloadSiteFile(path, options, "reload");
    throw new Error(failureReason, { cause });
  } finally {
    stallWatchdog.stop();
  }
}

/**
 * Return a function that downloads an asset. An asset's name contains a hash of its contents, so any cached
 * copy is valid, regardless of the host's cache headers.
 * @param {(bytes: number) => void} onBytes
 * @param {AbortSignal} signal
 */
export const createAssetDownloader = (onBytes, signal) => (/** @type {Asset} */ asset) =>
  downloadSiteFile(RUNTIME_ASSETS[asset].path, { decompress: true, signal, onBytes }, "force-cache");
