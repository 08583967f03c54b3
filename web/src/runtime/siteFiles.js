// Reads the files that this site was built from, in any of its formats.
import { downloadSiteFile } from "./download.js";
import { getSiteFormat } from "./site.js";

/** These files are also stored as assets, which every format contains and which no host rewrites. */
const ASSET_PATH_BY_FILE = {
  "index.html": RUNTIME_ASSETS.page.path,
  [RUNTIME_ASSETS.workerScript.path]: RUNTIME_ASSETS.worker.path,
};

/**
 * Read a file that `build_single_file` in xorcore/publish/formats.py inlined in the document.
 * @param {string} path A path outside the runtime directory.
 */
async function readInlinedFile(path) {
  const getElementText = (/** @type {string} */ id) => document.getElementById(id)?.textContent ?? "";
  if (path === "picture.png") return fetch(/data:[^"]+/.exec(getElementText("fallback"))?.[0] ?? "data:,");
  return new Response(path === "notices.txt" ? xorLab.notices : getElementText(path));
}

/**
 * Return the original bytes of the file at `path`.
 * @param {string} path A path that `xorLab.files` lists.
 * @param {RequestCache} cache
 * @param {AbortSignal} signal
 */
export async function readSiteFile(path, cache, signal) {
  const isSingleFile = getSiteFormat() === "html";
  const sourcePath = ASSET_PATH_BY_FILE[path] ?? path;
  if (isSingleFile && !sourcePath.startsWith("runtime/")) return (await readInlinedFile(path)).arrayBuffer();
  const decompress = !path.endsWith(".bin") && (isSingleFile || sourcePath !== path);
  return (await downloadSiteFile(sourcePath, { decompress, signal }, cache)).bytes;
}
