// SVG path builders that several charts share.
import { contours } from "d3-contour";
import { opening } from "../runtime/opening.js";

/** A square grid of normalised values, in row-major order from the top left. */
/** @typedef {number[]} Field */

/** The magnitude of the normalised value at each end of a colour scale. */
export const FULL_SCALE = opening.full_scale;

/**
 * @param {number[]} xs
 * @param {number[]} ys
 */
export const toPolylinePath = (xs, ys) =>
  xs.map((x, index) => `${index ? "L" : "M"}${x.toFixed(1)} ${ys[index].toFixed(1)}`).join("");

/**
 * Returns the outline of the region where `field` is at least `level`, in the coordinates of
 * `getFieldViewBox`.
 * @param {Field} field
 * @param {number} level
 */
export function toContourPath(field, level) {
  const size = Math.sqrt(field.length);
  const { coordinates } = contours().size([size, size]).contour(field, level);
  let path = "";
  for (const ring of coordinates.flat()) {
    // Integer hundredths of a cell are much faster to format and parse than fractions.
    path += `M${ring.map(([x, y]) => `${Math.round(x * 100)} ${Math.round(y * 100)}`).join(" ")}Z`;
  }
  return path;
}

/**
 * Returns a viewBox from the first sample of `field` to the last. Contours close outside it, so their closing
 * edges are hidden.
 * @param {Field} field
 */
export const getFieldViewBox = (field) =>
  `50 50 ${100 * (Math.sqrt(field.length) - 1)} ${100 * (Math.sqrt(field.length) - 1)}`;

/** @param {number} value */
export const getSignClass = (value) => (value < 0 ? "negative" : "positive");
