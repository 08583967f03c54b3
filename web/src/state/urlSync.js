// Keeps the URL in sync with the page, so that a reload, Back and a copied link all restore what is
// displayed.
import { computed, signal } from "@preact/signals";
import { loadingState } from "../rpc/connection.js";
import { opening } from "../runtime/opening.js";
import { registerLargeExperiment, storeLargeExperiment } from "./largeExperiments.js";
import { isFramed, saveFragmentForReload } from "./location.js";
import { optionValues } from "./options.js";
import { isRunLoaded, setup } from "./page.js";
import { formatFragment } from "./urlFragment.js";
import { getUrlState } from "./urlState.js";

/** The minimum interval between writes. Browsers block a page that rewrites its URL much more often. */
const URL_THROTTLE_MS = 400;

/**
 * The id of the current experiment if it is too large for a link. The site's opening experiment never needs
 * one.
 */
const largeExperimentId = computed(() => {
  const { source } = setup.value;
  return source.file && (source.rows || source.file !== opening.setup.source.file)
    ? registerLargeExperiment(source)
    : null;
});
const experimentKey = computed(() => setup.value.source.link ?? largeExperimentId.value);

/** The fragment that restores what is displayed. */
export const currentFragment = computed(() =>
  formatFragment(setup.value.source.link, {
    large: largeExperimentId.value,
    ...optionValues.value,
    ...getUrlState(),
  }),
);

/** The page's location just before its experiment last changed. */
export const previousLocation = signal(/** @type {{fragment: string} | null} */ (null));

let pendingNavigations = 0;

/**
 * Stop writing the URL while a navigation is in progress.
 * @returns {() => void} The function to call when the navigation has finished.
 */
export function suspendUrlSync() {
  pendingNavigations++;
  return () => void pendingNavigations--;
}

/**
 * The hash that the page last wrote or was notified of. After Back or a link, `hashchange` fires shortly
 * after `location.hash` has changed, and the URL must not be overwritten in between.
 */
let knownHash = location.hash;
addEventListener("hashchange", ({ newURL }) => (knownHash = new URL(newURL).hash));

/** @type {(method: "pushState" | "replaceState", fragment: string) => void} */
function writeHistory(method, fragment) {
  if (location.hash !== knownHash || fragment === knownHash) return;
  try {
    history[method](null, "", location.href.split("#")[0] + fragment);
    knownHash = location.hash;
  } catch {
    // A sandboxed iframe may not modify its history. Share still provides the link.
  }
}

let throttleTimer = 0;

/** Write the current fragment to the URL, immediately unless it was written within URL_THROTTLE_MS. */
export function updateUrl() {
  if (throttleTimer || pendingNavigations) return;
  const fragment = currentFragment.peek();
  writeHistory("replaceState", fragment);
  throttleTimer = window.setTimeout(() => {
    throttleTimer = 0;
    if (currentFragment.peek() !== fragment) updateUrl();
  }, URL_THROTTLE_MS);
}

/** Start to update the URL and the browser's history, and save the fragment when the page unloads. */
export function startUrlSync() {
  let current = { fragment: currentFragment.value, experiment: experimentKey.value };
  currentFragment.subscribe((fragment) => {
    const previous = current;
    current = { fragment, experiment: experimentKey.value };
    if (current.experiment === previous.experiment || loadingState.value) return updateUrl();
    previousLocation.value = previous;
    if (pendingNavigations) return;
    // Back returns to the previous experiment. An iframe shares its parent's history, so it adds no entry.
    if (!isFramed) writeHistory("replaceState", previous.fragment);
    writeHistory(isFramed ? "replaceState" : "pushState", fragment);
  });

  let survivesReload = true;
  largeExperimentId.subscribe((id) => (survivesReload = id === null || storeLargeExperiment(id)));
  addEventListener("beforeunload", (event) => survivesReload || event.preventDefault());
  addEventListener(
    "pagehide",
    () => isRunLoaded.value && !pendingNavigations && saveFragmentForReload(currentFragment.value),
  );
}
