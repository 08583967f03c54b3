// The page's options from the URL: which regions it shows, which settings are locked, and its theme.
import { computed, signal } from "@preact/signals";
import { opening } from "../runtime/opening.js";
import { getSiteFormat } from "../runtime/site.js";
import { INITIAL_FRAGMENT, isFramed, parseSiteFragment } from "./location.js";
import { activePanel, solePanel } from "./page.js";
import { OPTION_KEYS } from "./urlKeys.js";

/** The regions that an embed shows by default. */
export const DEFAULT_REGIONS = Object.keys(opening.regions).filter((name) => name !== "header");
export const THEMES = ["auto", "light", "dark"];

const fragment = signal(parseSiteFragment(INITIAL_FRAGMENT));
addEventListener("hashchange", ({ newURL }) => (fragment.value = parseSiteFragment(new URL(newURL).hash)));

/** The unparsed texts of the option keys, to be written back to the URL unchanged. */
export const optionValues = computed(() =>
  Object.fromEntries(OPTION_KEYS.map((key) => [key, fragment.value.params.getAll(key)])),
);

const isEmbed = computed(() => fragment.value.values.embed);
export const theme = computed(() => fragment.value.values.theme);
export const locks = computed(() => fragment.value.values.lock);
/** The regions and panels that the URL allows, or null if it allows all of them. */
const urlRegions = computed(() => {
  const { panels, embed } = fragment.value.values;
  return panels.length ? panels : embed ? DEFAULT_REGIONS : null;
});
export const isAllowedByUrl = (/** @type {string} */ name) => urlRegions.value?.includes(name) ?? true;

/** In presentation mode, the region beside the network when no panel is open. It is null otherwise. */
export const presentedRegion = signal(/** @type {string | null} */ (null));

/** The visible regions and panels, or null if all of them are visible. */
export const visibleRegions = computed(() =>
  presentedRegion.value
    ? ["aim", "controls", "network", activePanel.value ?? presentedRegion.value].filter(isAllowedByUrl)
    : urlRegions.value,
);

/** @param {string} name The name of a region or a panel. */
export const isRegionVisible = (name) => visibleRegions.value?.includes(name) ?? true;

export const availablePanels = computed(() =>
  /** @type {import("../rpc/rpc.js").Rpc["panel"][]} */ (Object.keys(opening.panels)).filter(isRegionVisible),
);
availablePanels.subscribe((names) => (solePanel.value = names.length === 1 ? names[0] : null));

/**
 * Return whether to disable the controls of the setting `key`. Python enforces the lock itself.
 * @param {string} key
 * @param {string[]} [activeLocks] Overrides the locks in the page's URL.
 */
export function isLocked(key, activeLocks = locks.value) {
  const parentLock = opening.settings.find((spec) => spec.key === key)?.locked_with;
  return activeLocks.some((lock) => lock === "all" || lock === key || lock === parentLock);
}

const isFullScreen = signal(false);
document.addEventListener(
  "fullscreenchange",
  () => (isFullScreen.value = document.fullscreenElement !== null),
);

/**
 * Whether the page fills its viewport. An iframe may be resized to the height that the page reports, so only
 * a top-level window or a SCORM player's iframe is filled.
 */
const fillsWindow = computed(
  () => isFullScreen.value || (!urlRegions.value && (!isFramed || getSiteFormat() === "scorm")),
);

fillsWindow.subscribe((isEnabled) => document.documentElement.classList.toggle("fill-window", isEnabled));
presentedRegion.subscribe((name) => document.documentElement.classList.toggle("presenting", name !== null));
isEmbed.subscribe((isEnabled) => document.documentElement.classList.toggle("embed", isEnabled));
theme.subscribe((name) => (document.documentElement.dataset.theme = name));
