// The location that the page was opened at, and its recovery after a reload.
import { deleteTabStorage, readTabStorage, writeTabStorage } from "../lib/tabStorage.js";
import { opening } from "../runtime/opening.js";
import { parseFragment } from "./urlFragment.js";

export const isFramed = parent !== window;

const INITIAL_URL = location.href;
const getStorageKey = (/** @type {string} */ url) => `xor-lab place ${url}`;
const [navigationEntry] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);

/**
 * The fragment to open. After a reload the stored one takes precedence, because writes to the URL are
 * throttled, and an iframe's URL is reset when its parent reloads.
 */
export const INITIAL_FRAGMENT =
  (navigationEntry?.type === "reload" && readTabStorage(getStorageKey(INITIAL_URL))) || location.hash;

/** Parse `fragment` relative to the experiment that this site opens with. */
export const parseSiteFragment = (/** @type {string} */ fragment) =>
  parseFragment(fragment, opening.setup.source.link);

/** The URL when unloading began. A reload requests this one, even if a throttled write changes it afterwards. */
let unloadUrl = /** @type {string | null} */ (null);
addEventListener("beforeunload", () => (unloadUrl = location.href));

/**
 * Store `fragment` as the INITIAL_FRAGMENT of the next reload.
 * @param {string} fragment
 */
export function saveFragmentForReload(fragment) {
  deleteTabStorage(getStorageKey(INITIAL_URL));
  const urls = isFramed ? [INITIAL_URL] : [location.href, unloadUrl ?? location.href];
  for (const url of new Set(urls)) writeTabStorage(getStorageKey(url), fragment);
}
