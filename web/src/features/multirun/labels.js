// Labels for multiruns and their histogram bins.
import { formatInteger } from "../../lib/format.js";

/** @import { HistogramBinView, MultirunReport } from "../../rpc/rpc.js" */

/** @param {number} count */
export const formatRunCount = (count) => (count === 1 ? "1 run" : `${formatInteger(count)} runs`);

/** @param {number} count */
export const formatEpochCount = (count) => (count === 1 ? "1 epoch" : `${formatInteger(count)} epochs`);

/** @param {number[]} bounds */
export const formatRange = (...bounds) =>
  [...new Set(bounds.map((bound) => formatInteger(Math.round(bound))))].join(" to ");

/** @param {MultirunReport} multirun */
export const getPhrases = ({ setting_labels, first_seed, runs }) => [
  ...Object.values(setting_labels),
  formatRunCount(runs),
  `from seed ${first_seed}`,
];

/**
 * Returns the phrases with the varied settings first, so that a truncated label still names them.
 * @param {MultirunReport} multirun
 */
const getPhrasesVariedFirst = (multirun) => [
  ...new Set([
    ...Object.keys(multirun.edits).flatMap((key) => multirun.setting_labels[key] ?? []),
    ...getPhrases(multirun),
  ]),
];

/**
 * Returns the phrases that all `multiruns` share, and for each a label made of its other phrases.
 * @param {MultirunReport[]} multiruns
 */
export function getComparisonLabels(multiruns) {
  const phraseLists = multiruns.map(getPhrasesVariedFirst);
  const shared = phraseLists[0].filter((phrase) => phraseLists.every((phrases) => phrases.includes(phrase)));
  const getDistinctPhrases = (/** @type {string[]} */ labels) =>
    labels.filter((phrase) => !shared.includes(phrase));
  const labels = phraseLists.map((phrases) => getDistinctPhrases(phrases).join(" · ") || "baseline");
  return {
    shared: shared.join(" · "),
    // Two tables of the same size have identical labels, so duplicates are numbered.
    labels: labels.map((label, index) => (labels.indexOf(label) < index ? `${label} (${index + 1})` : label)),
  };
}

/** @param {HistogramBinView} bin */
export const formatBinTitle = ({ first, last }) => `Solved in ${formatRange(first, last)} epochs`;
