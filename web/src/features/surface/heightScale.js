// Maps E to a height between 0 and 1, and a height to a colour.
import { nice } from "d3-array";
import { createLinearScale } from "../../charts/linearScale.js";

/** @typedef {{toHeight: (error: number) => number, ticks: number[], domain: number[], isLog: boolean}} HeightScale */

/**
 * Returns a linear scale, or a logarithmic one with a linear segment near 0 if a few peaks would flatten the
 * rest.
 * @param {import("../../rpc/rpc.js").Surface} surface
 * @returns {HeightScale}
 */
export function createHeightScale({ errors, paths }) {
  const sorted = Float64Array.from(errors).sort();
  const errorValues = [sorted[0], sorted[sorted.length - 1], ...paths.flatMap((path) => path.errors)];
  const maxError = Math.max(...errorValues) || 1;
  if (maxError <= 5 * sorted[sorted.length >> 1]) {
    // Use a minimum range, so that rounding differences on a flat surface are not magnified.
    const minError = Math.min(...errorValues, 0.99 * maxError);
    const scale = createLinearScale(nice(minError, maxError, 10), [0, 1]);
    return { toHeight: scale, ticks: scale.ticks(3), domain: scale.domain(), isLog: false };
  }
  const [domainMax, linearThreshold] = [10 ** Math.ceil(Math.log10(maxError)), Math.min(1, maxError / 300)];
  const logRange = Math.log1p(domainMax / linearThreshold);
  const middleTick = 10 ** Math.round(Math.log10(domainMax * linearThreshold) / 2);
  return {
    toHeight: (error) => Math.log1p(error / linearThreshold) / logRange,
    ticks: [0, middleTick, domainMax],
    domain: [0, domainMax],
    isLog: true,
  };
}

/**
 * Returns the custom properties from which CSS computes a colour, so that it follows the theme.
 * @param {number} height
 * @param {number} shade from 0 (fully lit) to 1
 */
export const getColorStyle = (height, shade = 0) => ({
  "--depth": (1 - height).toFixed(2),
  "--shade": shade.toFixed(1),
});
