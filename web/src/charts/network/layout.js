// Computes the network diagram's layout. Detail is reduced as space decreases. Constants are in em.
import { layoutLabels } from "./weightLabels.js";

/** The sizes of the tags on a unit's top and bottom edges and on weights. */
export const TAG = { short: 3.2, width: 3.9, wide: 5.2, height: 1.25 };
/** The space around a full unit: its name and half a tag above, and half a tag and its bias below. */
const [SPACE_ABOVE, SPACE_BELOW] = [1.8, 2];
const [MIN_UNIT_SIZE, MAX_UNIT_SIZE, INPUT_UNIT_SIZE] = [2.5, 7, 3.9];
/** An upper estimate of the width of one character of a name. */
export const CHAR_WIDTH = 0.8;
/** The size of the annotation that shows an output's target and error. */
export const ANNOTATION = { width: 7.4, height: 3.1 };

/**
 * @typedef {object} Column
 * @property {number} x
 * @property {number[]} ys
 * @property {"full" | "box" | "dot"} style a plot with a name and values, one value, or only a dot
 * @property {number} width the width of each unit
 * @property {number} height
 * @property {number} margin the distance from its centre to the nearer edge of the diagram
 * @property {"below" | "beside" | null} annotationSide the position of an output's target and error
 * @property {import("./weightLabels.js").Box[] | null} labels the incoming weights' labels, if all fit
 * @property {boolean} hasShortLabels whether the labels need one decimal place fewer to fit
 */

/**
 * Returns the height in em that the largest of the layer `sizes` needs, for a container with no fixed height.
 * @param {number[]} sizes
 */
export function getPreferredHeight(sizes) {
  const maxLayerSize = Math.max(...sizes);
  return maxLayerSize <= 4 ? maxLayerSize * 6.6 : Math.min(maxLayerSize * 3, Math.max(24, maxLayerSize));
}

/**
 * @param {number[]} sizes
 * @param {number} width
 * @param {number} height
 * @param {number} em the font size, in pixels
 * @param {number} maxInputNameLength the length of the longest input name
 * @returns {Column[]}
 */
export function layoutNetwork(sizes, width, height, em, maxInputNameLength) {
  const gapCount = sizes.length - 1;
  const canFitFullUnits = (/** @type {number} */ size) =>
    width >= (5 + 7 * gapCount) * em && height / size >= (SPACE_ABOVE + MIN_UNIT_SIZE + SPACE_BELOW) * em;
  const maxFullSize = Math.max(1, ...sizes.slice(1).filter(canFitFullUnits));
  const unitSize = Math.min(
    height / maxFullSize - (SPACE_ABOVE + SPACE_BELOW) * em,
    width / (3.1 * gapCount + 1.2),
    MAX_UNIT_SIZE * em,
  );
  // Input and output names go above their units if there is space, and otherwise beside them.
  const nameMargin = (width < 30 * em ? 4.2 : 5.5) * em;
  const inputMargin = Math.max(
    nameMargin,
    Math.min((1.5 + CHAR_WIDTH * maxInputNameLength) * em, 0.3 * width, 0.6 * width - 3 * gapCount * em),
  );
  const hasSpaceBelow =
    height / sizes[gapCount] - unitSize >= (SPACE_ABOVE + SPACE_BELOW + 2 * ANNOTATION.height) * em;
  const annotationSide = hasSpaceBelow ? "below" : width >= (12 + 14 * gapCount) * em ? "beside" : null;
  const edgePadding = width < 30 * em ? 0 : Math.max(em, 0.025 * width);
  const outputMargin =
    Math.max(unitSize / 2 + 2, (TAG.wide * em) / 2 + 1) +
    (annotationSide === "beside" ? ANNOTATION.width * em : edgePadding);
  const left = canFitFullUnits(sizes[0]) ? (INPUT_UNIT_SIZE * em) / 2 + 2 + edgePadding : inputMargin;
  const span = width - left - (canFitFullUnits(sizes[gapCount]) ? outputMargin : nameMargin);
  // Where lines cross, their labels need more of the width.
  const gapWeights = sizes
    .slice(1)
    .map((size, sourceLayer) => (Math.min(size, sizes[sourceLayer]) > 1 ? 1.25 : 1));
  const gap = span / gapWeights.reduce((sum, gapWeight) => sum + gapWeight, 0);

  /** @type {Column[]} */
  const columns = sizes.map((size, layer) => {
    const spacing = height / size;
    const style = canFitFullUnits(size) ? "full" : gap >= 4.8 * em && spacing >= 2.9 * em ? "box" : "dot";
    const [fullSize, dotSize] = [
      layer ? unitSize : INPUT_UNIT_SIZE * em,
      Math.max(2, Math.min(spacing - 3, 1.3 * em)),
    ];
    const shapes = {
      full: [fullSize, fullSize],
      box: [TAG.width * em, TAG.height * em],
      dot: [dotSize, dotSize],
    };
    const x = gapWeights.slice(0, layer).reduce((sum, gapWeight) => sum + gapWeight * gap, left);
    const offsetY = { full: -0.1, box: 0.4, dot: 0 }[style] * em;
    return {
      x,
      margin: Math.min(x, width - x),
      ys: Array.from({ length: size }, (_, unit) => (unit + 0.5) * spacing + offsetY),
      style,
      width: shapes[style][0],
      height: shapes[style][1],
      annotationSide: layer === gapCount && style === "full" ? annotationSide : null,
      labels: null,
      hasShortLabels: false,
    };
  });
  for (let layer = 1; layer < columns.length; layer++) {
    const [from, to] = [columns[layer - 1], columns[layer]];
    const lines = to.ys.flatMap((_, unit) =>
      from.ys.map((_, source) => getWeightLine(from, source, to, unit)),
    );
    const obstacles = [...getUnitBounds(from, em, layer === 1), ...getUnitBounds(to, em, false)];
    const fitLabels = (/** @type {number} */ widthEm) =>
      layoutLabels(lines, obstacles, { width: widthEm * em, height: TAG.height * em });
    to.labels = fitLabels(TAG.width);
    if (!to.labels) to.labels = fitLabels(TAG.short);
    to.hasShortLabels = to.labels?.[0].width === TAG.short * em;
  }
  return columns;
}

/**
 * Returns the bounding boxes of a column's units, including the text around them in any phase.
 * @param {Column} column
 * @param {number} em
 * @param {boolean} isInput
 * @returns {import("./weightLabels.js").Box[]}
 */
function getUnitBounds({ x, ys, style, width, height, margin, annotationSide }, em, isInput) {
  const [halfHeight, halfTag] = [height / 2 / em, TAG.height / 2];
  /** Each part is [top, bottom, width], in em. */
  const parts = [[-halfHeight, halfHeight, width / em]];
  if (style === "box" && !isInput) parts.push([-halfHeight - TAG.height, -halfHeight, TAG.wide]);
  if (style === "full" && isInput)
    parts.push([-halfHeight - 1.4, -halfHeight, Math.min(TAG.wide, (2 * margin) / em)]);
  if (style === "full" && !isInput) {
    parts.push(
      [-halfHeight - SPACE_ABOVE, -halfHeight - halfTag, Math.min(TAG.wide, width / em)],
      [-halfHeight - halfTag, -halfHeight + halfTag, TAG.wide],
      [halfHeight - halfTag, halfHeight + halfTag, TAG.width],
      [halfHeight + halfTag, halfHeight + SPACE_BELOW, 4.8],
    );
  }
  if (annotationSide === "below") {
    parts.push([
      halfHeight + SPACE_BELOW,
      halfHeight + SPACE_BELOW + ANNOTATION.height,
      Math.max(ANNOTATION.width, 2 * (ANNOTATION.width - margin / em)),
    ]);
  }
  return ys.flatMap((y) =>
    parts.map(([top, bottom, widthEm]) => ({
      x,
      y: y + ((top + bottom) * em) / 2,
      width: widthEm * em,
      height: (bottom - top) * em,
      angle: 0,
    })),
  );
}

/**
 * Returns the endpoints of the line from unit `source` of column `from` to unit `unit` of column `to`.
 * @param {Column} from
 * @param {number} source
 * @param {Column} to
 * @param {number} unit
 * @returns {import("./weightLabels.js").Line}
 */
export const getWeightLine = (from, source, to, unit) => ({
  x1: from.x + from.width / 2,
  y1: from.ys[source],
  x2: to.x - to.width / 2,
  y2: to.ys[unit],
});
