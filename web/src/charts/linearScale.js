// A minimal linear scale. d3-scale's version imports colour and number formatting, a sixth of the initial
// bundle.
import { ticks } from "d3-array";

/**
 * @typedef {object} Axis
 * @property {() => number[]} domain
 * @property {() => number[]} range
 * @property {(position: number) => number} invert
 * @property {(count: number) => number[]} ticks returns about `count` round values
 */
/** @typedef {((value: number) => number) & Axis} Scale maps values to positions, like a d3 scale */

/** @type {(from: number[], to: number[]) => (value: number) => number} */
const createLinearMap =
  ([low, high], [start, end]) =>
  (value) =>
    start + (end - start) * (high === low ? 0.5 : (value - low) / (high - low));

/** @type {(domain: number[], range: number[]) => Scale} */
export const createLinearScale = (domain, range) =>
  Object.assign(createLinearMap(domain, range), {
    domain: () => domain,
    range: () => range,
    invert: createLinearMap(range, domain),
    ticks: (/** @type {number} */ count) => ticks(domain[0], domain[1], count),
  });
