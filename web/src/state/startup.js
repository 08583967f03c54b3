// The startup sequence, from the first paint until Python is ready. It also restarts Python after a crash.
import { signal } from "@preact/signals";
import { waitUntil } from "../lib/signals.js";
import { callPython, connectToPython, loadingState } from "../rpc/connection.js";
import { switchToLiveFrames } from "../rpc/frames.js";
import { showError } from "../rpc/queue.js";
import { isReplaying, loadRecording } from "../rpc/recording.js";
import { opening } from "../runtime/opening.js";
import { applyRun } from "./experiment.js";
import { INITIAL_FRAGMENT, parseSiteFragment } from "./location.js";
import { navigateOrNotify, watchHashChanges } from "./navigation.js";
import { isSuspended, setup, view } from "./page.js";
import { refreshFrame, setInitialEpoch } from "./player.js";
import { getUrlState, getUrlView, restoreSelection } from "./urlState.js";
import { startUrlSync, suspendUrlSync, updateUrl } from "./urlSync.js";
import { restrictView } from "./views.js";

/** The maximum time that Python's download waits for the recording's download. */
const RECORDING_TIMEOUT_MS = 3000;

/** True on a page that opens with the recorded run, until Python has replaced the recording. */
export const isUsingRecording = signal(false);

/**
 * Start Python. After a crash, start it again and reopen the current run at the current epoch.
 * @param {() => Promise<void>} initialize It runs before any queued task that needs Python.
 */
async function startWorker(initialize) {
  await connectToPython(() => {
    const [{ source }, at] = [setup.value, Number(getUrlState().at)];
    const reopenRun = async () =>
      applyRun({ ...(await callPython("run.open_experiment", { source })), at }, { view: () => view.value });
    startWorker(loadingState.value ? initialize : reopenRun).catch(showError);
  });
  await initialize();
  loadingState.value = null;
  isUsingRecording.value = false;
  performance.mark("python-ready");
}

/**
 * Display the position that `fragment` specifies from the recording. When Python has loaded, it continues
 * from whichever position the user has reached.
 * @param {import("./urlFragment.js").ParsedFragment} fragment
 * @param {() => void} resumeUrlSync
 */
async function startFromRecording({ at, values }, resumeUrlSync) {
  const initialEpoch = at ?? opening.at;
  view.value = restrictView(getUrlView(values), opening.setup);
  restoreSelection(values, opening.setup);
  isUsingRecording.value = isReplaying.value = true;
  setInitialEpoch(initialEpoch);
  await waitUntil(() => !isSuspended.value);
  await Promise.race([loadRecording(), new Promise((resolve) => setTimeout(resolve, RECORDING_TIMEOUT_MS))]);
  await startWorker(async () => {
    await switchToLiveFrames(opening.setup.source);
    await refreshFrame();
    resumeUrlSync();
    if (Number(getUrlState().at) !== initialEpoch) updateUrl();
  });
}

/**
 * Open the initial URL and start Python. The recording is used if that URL leads to the opening run.
 * @param {import("./navigation.js").LessonFinder} findLesson
 * @param {boolean} opensLesson Whether the initial URL opens a lesson.
 */
export function startSession(findLesson, opensLesson) {
  const [parsed, resumeUrlSync] = [parseSiteFragment(INITIAL_FRAGMENT), suspendUrlSync()];
  startUrlSync();
  watchHashChanges(findLesson);
  const isRecorded = xorLab.recording && parsed.isInitialRun && !opensLesson;
  return isRecorded
    ? startFromRecording(parsed, resumeUrlSync)
    : startWorker(() => navigateOrNotify(INITIAL_FRAGMENT).then(resumeUrlSync));
}
