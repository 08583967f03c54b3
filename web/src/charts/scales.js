// Scales and ticks for values that may span several powers of ten.

import { nice } from "d3-array";
import { scaleLog } from "d3-scale";
import { createLinearScale } from "./linearScale.js";

/**
 * Returns ticks at powers of ten, and at round numbers between them if there is space.
 * @param {import("d3-scale").ScaleLogarithmic<number, number>} scale
 */
export function getLogTicks(scale) {
  const [start, end] = scale.range();
  const tickCount = Math.max(2, end > start ? (end - start) / 60 : (start - end) / 26);
  // d3 thins a logarithmic axis by formatting the surplus ticks as empty strings.
  return scale.ticks(tickCount).filter(scale.tickFormat(tickCount));
}

/** @param {number[]} values */
export const needsLogScale = (values) =>
  Math.min(...values) > 0 && Math.max(...values) >= 20 * Math.min(...values);

/**
 * @param {{name: string, domain?: number[]}} metric
 * @param {number[]} values the values that the axis must include
 * @param {number[]} range in pixels
 */
export function createMetricAxis({ name, domain }, values, range) {
  if (!domain && needsLogScale(values)) {
    const scale = scaleLog([Math.min(...values) / 1.5, Math.max(...values) * 1.5], range);
    return { scale, ticks: getLogTicks(scale), name: `${name} (log scale)` };
  }
  const scale = createLinearScale(domain ?? nice(0, Math.max(4, ...values), 4), range);
  return { scale, ticks: scale.ticks(4), name };
}
