// Runs checks in a sandbox. While a code editor is open, a spare sandbox is kept ready for the next check.
import { signal } from "@preact/signals";
import { waitUntil } from "../../lib/signals.js";
import { loadingState } from "../../rpc/connection.js";
import { downloadSandbox, ProgramStoppedError, startSandbox } from "../../runtime/sandbox.js";
import { SandboxBlockedError } from "../../runtime/sandboxFrame.js";
import { MAX_PROGRAM_SIZE } from "./program.js";
import { createInconclusiveReport, parseReport } from "./report.js";

/**
 * @typedef {{source: string, report: import("./report.js").Report} | null} CheckResult a report, and the
 *   source that was checked
 */

/** The sandbox of the check in progress. */
export const activeSandbox = signal(/** @type {ReturnType<typeof startSandbox> | null} */ (null));
/** "forbidden" if the host's policy allows no sandbox, and "failed" if it could not start for another reason. */
export const sandboxStatus = signal(
  /** @type {{state: "starting" | "ready" | "forbidden" | "failed", detail?: string}} */ ({
    state: "starting",
  }),
);

/** @type {ReturnType<typeof startSandbox> | null} */
let spareSandbox = null;
/** @type {ReturnType<typeof downloadSandbox> | null} */
let filesPromise = null;
let openEditorCount = 0;

function loadSandboxFiles() {
  const controller = new AbortController();
  // Wait for the main Python worker, whose download puts most of these files in the browser's cache.
  filesPromise ??= waitUntil(() => !loadingState.value || Boolean(loadingState.value.failed))
    .then(() => downloadSandbox(controller.signal))
    .catch((error) => {
      controller.abort();
      filesPromise = null;
      throw error;
    });
  return filesPromise;
}

function prepareSandbox() {
  if (spareSandbox) return spareSandbox;
  const sandbox = startSandbox(loadSandboxFiles);
  spareSandbox = sandbox;
  sandboxStatus.value = { state: "starting" };
  sandbox.ready.then(
    () => {
      sandboxStatus.value = { state: "ready" };
      performance.mark("checker-ready");
    },
    (error) => {
      if (spareSandbox === sandbox) spareSandbox = null;
      if (error instanceof ProgramStoppedError) return;
      sandboxStatus.value = {
        state: error instanceof SandboxBlockedError ? "forbidden" : "failed",
        detail: error.message,
      };
    },
  );
  return sandbox;
}

/**
 * Keeps a spare sandbox ready until the returned function is called. Releasing it does not stop a check in
 * progress.
 */
export function retainSandbox() {
  openEditorCount++;
  if (!activeSandbox.value) prepareSandbox();
  return () => {
    if (--openEditorCount) return;
    spareSandbox?.stop();
    spareSandbox = null;
    filesPromise = null;
  };
}

/**
 * Checks `source` in a fresh sandbox. Call this only when the user presses Check and no other check is
 * running.
 * @param {string} source
 * @param {string} [exercise] the exercise's name; omitted for a whole program
 * @returns {Promise<CheckResult>} null if the sandbox never started, in which case `sandboxStatus` has the
 *   reason
 */
export async function runInSandbox(source, exercise = "") {
  if (!source.trim() && !exercise)
    return { source, report: createInconclusiveReport("Paste a program first, or open its file.") };
  if (source.length > MAX_PROGRAM_SIZE)
    return {
      source,
      report: createInconclusiveReport(`This is longer than the limit of ${MAX_PROGRAM_SIZE / 1000} kB.`),
    };
  const sandbox = prepareSandbox();
  spareSandbox = null;
  activeSandbox.value = sandbox;
  let report;
  try {
    report = parseReport(await sandbox.check(source, exercise));
  } catch (error) {
    if (!(error instanceof ProgramStoppedError)) return null;
    report = createInconclusiveReport(error.message);
  } finally {
    activeSandbox.value = null;
  }
  if (openEditorCount) prepareSandbox();
  return { source, report };
}
