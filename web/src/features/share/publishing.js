// Builds the site in a separate Python worker, so that the main one stays responsive and the memory is freed
// afterwards.
import { startPython } from "../../runtime/loader.js";
import { readJsonLines } from "../../runtime/site.js";
import { readSiteFile } from "../../runtime/siteFiles.js";
import { loadSourceListing } from "../../state/sourceListing.js";

const [SITE_DIRECTORY, OUTPUT_PATH] = ["/tmp/site", "/tmp/published"];

/**
 * After a failure, the cached copies of the site's files are bypassed.
 * @type {RequestCache}
 */
let cacheMode = "force-cache";

/**
 * @param {Pick<import("../../rpc/rpc.js").Operations["publishing.export_site"]["request"], "form" | "source" | "at" | "lessons">} options
 * @param {(fraction: number, label: string) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Blob>} rejects with a message for the user
 */
export async function publishSite(options, onProgress, signal) {
  const python = await startPython({
    onProgress: (fraction) => onProgress(0.4 * fraction, "Starting Python"),
  });
  signal.addEventListener("abort", python.stop);
  try {
    signal.throwIfAborted();
    await python.install("checker");
    const checksums = Object.fromEntries(await readJsonLines(xorLab.files));
    const paths = Object.keys(checksums);
    for (const [index, path] of paths.entries()) {
      onProgress(0.45 + (0.35 * index) / paths.length, `Gathering file ${index + 1} of ${paths.length}`);
      await python.writeFile(`${SITE_DIRECTORY}/${path}`, await readSiteFile(path, cacheMode, signal));
    }
    onProgress(0.8, "Packing the files");
    const siteParams = { site: SITE_DIRECTORY, checksums, code: await loadSourceListing() };
    const { error } = await python.call({
      op: "publishing.export_site",
      path: OUTPUT_PATH,
      ...siteParams,
      ...options,
    });
    if (error) throw new Error(error);
    return await python.readFile(OUTPUT_PATH);
  } catch (error) {
    if (!signal.aborted) cacheMode = "reload";
    throw error;
  } finally {
    python.stop();
  }
}
