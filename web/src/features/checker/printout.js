// Checks a program's printed weights. No user code is executed, so the main Python worker does the check.
import { signal } from "@preact/signals";
import { callPython, InputError, python } from "../../rpc/connection.js";
import { runJob } from "../../rpc/jobs.js";
import { enqueue } from "../../rpc/queue.js";
import { clearCount, isStorageReady } from "../../state/storage/store.js";
import { createStoredText } from "../../state/storage/storedText.js";
import { createInconclusiveReport, parseReport } from "./report.js";

export const printout = createStoredText("printout");
export const language = createStoredText("printout language");
export const isOpen = signal(false);
isStorageReady.subscribe(() => (isOpen.value ||= printout.text.value !== ""));
/** The starter code, by language. */
export const starterSnippets = signal(/** @type {Record<string, string> | null} */ (null));
export const isChecking = signal(false);
/** The latest report, and the text that was checked. */
export const checkResult = signal(/** @type {import("./sandboxChecks.js").CheckResult} */ (null));
clearCount.subscribe(() => (checkResult.value = null));

/** Downloads the checker outside the request queue, so that the page stays responsive. */
async function installChecker() {
  await enqueue(async () => {});
  await python?.install("checker").catch(({ message }) => {
    throw new InputError(message);
  });
}

export async function loadStarterSnippets() {
  if (starterSnippets.value) return;
  await installChecker();
  starterSnippets.value = await enqueue(() => callPython("printouts.get_starter_code", {}));
}

/** @returns {Promise<boolean>} whether the printed weights are correct */
export async function checkPrintout() {
  if (isChecking.value) return false;
  const source = printout.text.value;
  let report = createInconclusiveReport("");
  isChecking.value = true;
  checkResult.value = null;
  try {
    await installChecker();
    const onReport = (/** @type {unknown} */ rawReport) => {
      report = parseReport(rawReport);
    };
    await runJob("printouts.check_output", () => ({ text: source }), onReport, new AbortController().signal);
  } catch (error) {
    report = createInconclusiveReport(/** @type {Error} */ (error).message.trim().split("\n").at(-1) ?? "");
  }
  checkResult.value = { source, report };
  isChecking.value = false;
  return report.verdict === "right";
}
