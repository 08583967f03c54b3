// Decodes the input plane's grids from their quantised differences over time, rows and columns. This is the
// inverse of `compute_plane_delta` in xorcore/publish/recording.py.

/** @import { InputPlaneView } from "../rpc/rpc.js" */
/** @typedef {Pick<InputPlaneView, "field" | "units" | "zero_contours">} PlaneMaps */
/** @typedef {PlaneMaps & {quantization_step: number}} PlaneChanges */

/**
 * Return `previous` plus the two-dimensional cumulative sum of `differences`, scaled by `quantizationStep`.
 * @template {unknown[] | null} Fields
 * @param {Fields | undefined} previous A flattened square grid, or nested lists of them. Undefined counts as
 *   all zeros.
 * @param {Fields} differences
 * @param {number} quantizationStep
 * @returns {Fields}
 */
function applyDifferences(previous, differences, quantizationStep) {
  if (!differences) return differences;
  const size = Math.sqrt(differences.length);
  const columnSums = Array(Math.ceil(size)).fill(0);
  let rowSum = 0;
  const updated = differences.map((difference, index) => {
    const value = previous?.[index];
    if (Array.isArray(difference))
      return applyDifferences(/** @type {unknown[]} */ (value), difference, quantizationStep);
    rowSum = (index % size ? rowSum : 0) + Number(difference);
    columnSums[index % size] += rowSum;
    return Number(value ?? 0) + quantizationStep * columnSums[index % size];
  });
  return /** @type {Fields} */ (updated);
}

/** @type {(previous: Partial<PlaneMaps>, changes: PlaneChanges) => PlaneMaps} */
export const applyPlaneChanges = (previous, { field, units, zero_contours, quantization_step }) => ({
  field: applyDifferences(previous.field, field, quantization_step),
  units: applyDifferences(previous.units, units, quantization_step),
  zero_contours: applyDifferences(previous.zero_contours, zero_contours, quantization_step),
});
