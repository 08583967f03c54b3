// Navigation to a URL fragment, for a link, Back or undo.
import { callPython, InputError, loadingState } from "../rpc/connection.js";
import { enqueue, showError } from "../rpc/queue.js";
import { opening } from "../runtime/opening.js";
import { applyRun, openExperiment } from "./experiment.js";
import { findLargeExperiment } from "./largeExperiments.js";
import { parseSiteFragment } from "./location.js";
import { activePanel, notice } from "./page.js";
import { pause } from "./player.js";
import { getUrlView, restoreSelection } from "./urlState.js";
import { suspendUrlSync } from "./urlSync.js";

/** @import { RunChangeResult } from "../rpc/rpc.js" */
/** @import { ParsedFragment } from "./urlFragment.js" */
/** @typedef {(parsed: ParsedFragment) => Promise<{runChange?: RunChangeResult, show: () => void}>} LessonFinder */

/** @type {LessonFinder} */
let findLesson;

/**
 * Return the experiment that `fragment` names, or the opening experiment if it names none.
 * @param {ParsedFragment} fragment
 */
function resolveSource({ link, values }) {
  if (link) return { link };
  if (values.large === null) return opening.setup.source;
  const largeSource = findLargeExperiment(values.large);
  if (largeSource) return largeSource;
  throw new InputError("Its table was too large for a link, and this tab has no copy. Open the table again.");
}

/**
 * Open the experiment, lesson and view in `fragment`, or reject with an `InputError`. Call this in a queued
 * task.
 * @param {string} fragment
 * @param {string[]} locks The settings that the navigation must not change.
 */
export async function navigateTo(fragment, locks) {
  const parsed = parseSiteFragment(fragment);
  const { at, values, hasRun } = parsed;
  const openedRun = await callPython("run.open_experiment", { source: resolveSource(parsed) }, locks);
  const lesson = await findLesson(parsed);
  const runChange = lesson.runChange ?? { ...openedRun, at: hasRun ? openedRun.at : opening.at };
  await applyRun(
    { ...runChange, at: at ?? runChange.at },
    {
      view: () => getUrlView(values),
      onApply() {
        restoreSelection(values, runChange.setup);
        lesson.show();
      },
    },
  );
}

/**
 * Navigate to `fragment`, and show a notice if it cannot be opened.
 * @param {string} fragment
 */
export async function navigateOrNotify(fragment) {
  try {
    await navigateTo(fragment, []);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (loadingState.value) await navigateTo("", []);
    pause();
    notice.value = {
      text: `This link cannot be opened. ${error.message}`,
      action: ["Use the default", () => openExperiment(opening.setup.source).catch(showError)],
    };
  }
}

/** @param {LessonFinder} lessonFinder */
export function watchHashChanges(lessonFinder) {
  findLesson = lessonFinder;
  /** @param {HashChangeEvent} event */
  function onHashChange({ newURL }) {
    const [{ hash }, resumeUrlSync] = [new URL(newURL), suspendUrlSync()];
    pause();
    activePanel.value = parseSiteFragment(hash).values.panel;
    enqueue(() => navigateOrNotify(hash))
      .catch(showError)
      .finally(resumeUrlSync);
  }
  // Use the capture phase to run before the listener in options.js, which would cause the previous state to
  // be written over the new URL.
  addEventListener("hashchange", onHashChange, { capture: true });
}
