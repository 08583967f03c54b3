// The module loader. It runs the entry chunk, and loads others for import(). build/split.mjs creates the
// chunks.
import { describeDamagedFile } from "./failures.js";
import { getFileUrl, getSiteFormat, probeFile, waitForDocument } from "./site.js";

/** @type {Map<string, object>} */
const exportsByChunk = new Map();
/** @type {Map<string, Promise<void>>} */
const pendingFetches = new Map();

/**
 * Evaluate the loaded chunk `name` once, and return its exports.
 * @param {string} name
 */
function runChunk(name) {
  if (!exportsByChunk.has(name)) {
    const module = { exports: {} };
    xorLabChunks[name](module, runChunk, importChunk);
    exportsByChunk.set(name, module.exports);
  }
  return exportsByChunk.get(name);
}

/**
 * Load and run the script at `path`.
 * @param {string} path
 * @returns {Promise<void>} It rejects with a user-facing message.
 */
async function addScript(path) {
  const script = document.createElement("script");
  if (getSiteFormat() === "html") {
    await waitForDocument();
    script.text = await fetch(getFileUrl(path))
      .then(({ body }) => new Response(body?.pipeThrough(new DecompressionStream("gzip"))).text())
      .catch((cause) => {
        throw new Error(describeDamagedFile(path), { cause });
      });
    document.head.append(script);
    return;
  }
  await new Promise((onload, onerror) => {
    document.head.append(Object.assign(script, { src: path, onload, onerror }));
  }).catch(async (cause) => {
    throw new Error((await probeFile(path)) ?? `The file ${path} did not load.`, { cause });
  });
}

/** @param {string} name */
async function fetchChunk(name) {
  const path = `runtime/${name.slice("./".length)}`;
  if (!xorLabChunks[name] && !pendingFetches.has(name))
    pendingFetches.set(
      name,
      addScript(path).finally(() => pendingFetches.delete(name)),
    );
  await pendingFetches.get(name);
  // A truncated file loads without an error event, but defines no chunk.
  if (!xorLabChunks[name]) throw new Error(describeDamagedFile(path));
}

/**
 * Load the chunk `name` and its dependencies, and return its exports.
 * @param {string} name
 * @returns {Promise<unknown>} It rejects with a user-facing message, and the call can then be retried.
 */
async function importChunk(name) {
  await Promise.all([name, ...(CHUNK_NEEDS[name] ?? [])].map(fetchChunk));
  return runChunk(name);
}

runChunk("./app.js");
