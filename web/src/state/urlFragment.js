// The syntax of the URL fragment: the experiment's link, which Python reads, and the page's keys
// (urlKeys.js).
import { isPageKey, parseUrlValues } from "./urlKeys.js";

/** The prefix of a `lesson` value that contains the whole lesson. */
export const LINK_LESSON_PREFIX = "link:";

/**
 * @typedef {object} ParsedFragment
 * @property {string} link The experiment's keys, including `at`, or "" if the fragment names no experiment.
 * @property {number | null} at The requested epoch of the opening experiment. It is null for another
 *   experiment, whose epoch Python reads from `link`, and for a fragment that gives neither an experiment nor
 *   an epoch.
 * @property {URLSearchParams} params The unparsed texts of the page's keys.
 * @property {Omit<import("./urlKeys.js").UrlValues, "at">} values The parsed values of the page's keys.
 * @property {boolean} hasRun Whether the fragment names an experiment.
 * @property {boolean} isInitialRun Whether it leads to the experiment that the site opens with.
 */

/**
 * Split `fragment` into the experiment's link and the page's keys.
 * @param {string} fragment With or without its "#".
 * @param {string | undefined} openingLink The link of the experiment that the site opens with.
 * @returns {ParsedFragment}
 */
export function parseFragment(fragment, openingLink) {
  const pairs = fragment.replace(/^#/, "").split("&").filter(Boolean);
  const isPagePair = (/** @type {string} */ pair) => isPageKey(pair.split("=")[0]);
  const link = pairs.filter((pair) => !isPagePair(pair)).join("&");
  const [, experimentLink, at] = /** @type {string[]} */ (link.match(/^(.*?)(?:(?:^|&)at=(\d+))?$/s));
  const params = new URLSearchParams(pairs.filter(isPagePair).join("&"));
  const values = parseUrlValues(params);
  // An epoch with no experiment refers to the opening experiment. A link from Share names that one in full.
  const isInitialRun = !experimentLink || experimentLink === openingLink;
  return {
    link: experimentLink && link,
    at: link && isInitialRun ? Number(at ?? 0) : null,
    params,
    values,
    hasRun: Boolean(experimentLink) || values.large !== null,
    isInitialRun: isInitialRun && values.large === null,
  };
}

/**
 * Return a fragment, with its "#", that holds `link` followed by `params`.
 * @param {string | undefined} link The experiment's keys.
 * @param {import("./urlKeys.js").UrlParams} params
 */
export function formatFragment(link, params) {
  const pairs = Object.entries(params).flatMap(([key, value]) =>
    [value ?? []].flat().map((item) => `${key}=${encodeURIComponent(item).replaceAll("%2C", ",")}`),
  );
  return `#${[link, ...pairs].filter(Boolean).join("&")}`;
}
