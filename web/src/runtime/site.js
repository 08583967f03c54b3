// The site's format, and functions that read its files in any format.
import { describeDamagedFile, describeHttpStatus, describeUnreachableFile } from "./failures.js";

const PROBE_TIMEOUT_MS = 10_000;

/** Return the format that this page was published in: "folder", "html" or "scorm". */
export const getSiteFormat = () => xorLab.form;

/** Wait until the document is parsed. In the single-file format, the runtime follows the app's script. */
export async function waitForDocument() {
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
}

/**
 * Return the URL of the runtime file at `path`. The single-file format stores these files as data: URLs.
 * @param {string} path
 */
export function getFileUrl(path) {
  return getSiteFormat() === "html" ? (document.getElementById(path)?.textContent ?? "data:,") : path;
}

/**
 * Request `path` again to find out why it failed, because a failed script or worker exposes no HTTP status.
 * @param {string} path
 * @returns {Promise<string | null>} A user-facing message, or null if this request succeeds.
 */
export async function probeFile(path) {
  try {
    const response = await fetch(getFileUrl(path), {
      cache: "reload",
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    });
    return response.ok ? null : describeHttpStatus(path, response.status);
  } catch {
    return describeUnreachableFile(path);
  }
}

/**
 * Fetch the file at `path`, from the cache if possible.
 * @param {string} path Its name must contain a hash of its contents, so that any cached copy is valid.
 * @returns {Promise<ReadableStream<Uint8Array<ArrayBuffer>>>} It rejects with a user-facing message.
 */
async function fetchBody(path) {
  const response = await fetch(getFileUrl(path), { cache: "force-cache" })
    .then((cached) => (cached.ok ? cached : fetch(getFileUrl(path), { cache: "reload" })))
    .catch((cause) => {
      throw new Error(describeUnreachableFile(path), { cause });
    });
  if (!response.ok || !response.body) throw new Error(describeHttpStatus(path, response.status));
  return response.body;
}

/**
 * Yield each value of the gzipped JSON Lines file at `path` as it arrives. Errors have user-facing messages.
 * @param {string} path
 */
export async function* streamJsonLines(path) {
  if (getSiteFormat() === "html") await waitForDocument();
  const body = await fetchBody(path);
  const reader = body
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let partialLine = "";
  try {
    for (let chunk = await reader.read(); chunk.value !== undefined; chunk = await reader.read()) {
      const lines = (partialLine + chunk.value).split("\n");
      partialLine = lines.pop() ?? "";
      for (const line of lines) yield JSON.parse(line);
    }
  } catch (cause) {
    throw new Error(describeDamagedFile(path), { cause });
  }
}

/**
 * Return all the values of the gzipped JSON Lines file at `path`.
 * @param {string} path
 * @returns {Promise<any[]>} It rejects with a user-facing message.
 */
export async function readJsonLines(path) {
  const lines = [];
  for await (const line of streamJsonLines(path)) lines.push(line);
  return lines;
}

/** @type {string | undefined} */
let cachedNoticesUrl;

/** Return the URL of the third-party notices. A link to it should open in a new tab. */
export function getNoticesUrl() {
  // Browsers do not follow links to data: URLs.
  cachedNoticesUrl ??= xorLab.notices
    ? URL.createObjectURL(new Blob([xorLab.notices], { type: "text/plain" }))
    : "notices.txt";
  return cachedNoticesUrl;
}
