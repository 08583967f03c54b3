// Positions weight labels. Each label lies on its own line, and overlaps no other line, label or unit.

/** @typedef {{x1: number, y1: number, x2: number, y2: number}} Line */
/**
 * @typedef {{x: number, y: number, width: number, height: number, angle: number}} Box `x` and `y` are the
 *   centre; `angle` is in radians
 */

const MAX_LABELS = 24;
const MAX_LABEL_ANGLE = 1.05;

/** @type {(line: Line, fraction: number) => number[]} */
export const interpolateLine = ({ x1, y1, x2, y2 }, fraction) => [
  x1 + fraction * (x2 - x1),
  y1 + fraction * (y2 - y1),
];

/** @param {Line} line */
export const getLineAngle = ({ x1, y1, x2, y2 }) => Math.atan2(y2 - y1, x2 - x1);

/**
 * @type {(box: Box, direction: number) => number} Returns the distance from centre to edge along `direction`.
 */
const getHalfExtent = ({ width, height, angle }, direction) =>
  (width * Math.abs(Math.cos(direction - angle)) + height * Math.abs(Math.sin(direction - angle))) / 2;

/** @type {(first: Box, second: Box) => number} Returns the gap, which is negative if the boxes overlap. */
function measureGap(first, second) {
  const gaps = [first.angle, second.angle].flatMap((angle) =>
    [angle, angle + Math.PI / 2].map((direction) => {
      const centerDistance =
        (first.x - second.x) * Math.cos(direction) + (first.y - second.y) * Math.sin(direction);
      return Math.abs(centerDistance) - getHalfExtent(first, direction) - getHalfExtent(second, direction);
    }),
  );
  return Math.max(...gaps);
}

/** @type {(line: Line) => Box} */
function toBox(line) {
  const [x, y] = interpolateLine(line, 0.5);
  return {
    x,
    y,
    width: Math.hypot(line.x2 - line.x1, line.y2 - line.y1),
    height: 0,
    angle: getLineAngle(line),
  };
}

/**
 * Returns a label box for each of `lines`: horizontal if all fit, otherwise rotated along the lines,
 * otherwise null.
 * @param {Line[]} lines
 * @param {Box[]} obstacles
 * @param {{width: number, height: number}} size the size of one label
 * @returns {Box[] | null}
 */
export function layoutLabels(lines, obstacles, size) {
  if (lines.length > MAX_LABELS) return null;
  const strokes = lines.map(toBox);
  // `minGap` is half the width of a thick line. Gaps above `maxGap` do not improve legibility.
  const [minGap, maxGap] = [0.22 * size.height, 0.9 * size.height];

  /**
   * Returns the label boxes on a line that avoid all obstacles and other lines, best first.
   * @param {number} lineIndex
   * @param {boolean} isRotated
   */
  function findCandidates(lineIndex, isRotated) {
    const [line, otherStrokes] = [
      lines[lineIndex],
      strokes.filter((_, otherIndex) => otherIndex !== lineIndex),
    ];
    const angle = isRotated ? getLineAngle(line) : 0;
    const candidates = [];
    for (let fraction = 0.08; fraction < 0.93 && Math.abs(angle) < MAX_LABEL_ANGLE; fraction += 0.015) {
      const [x, y] = interpolateLine(line, fraction);
      const box = { x, y, ...size, angle };
      const gap = Math.min(maxGap, ...otherStrokes.map((stroke) => measureGap(box, stroke)));
      if (gap < minGap || obstacles.some((obstacle) => measureGap(box, obstacle) < 0)) continue;
      candidates.push({ box, score: gap / size.height - 0.3 * Math.abs(fraction - 0.5) });
    }
    return candidates.sort((first, second) => second.score - first.score).map(({ box }) => box);
  }

  /** @param {boolean} isRotated */
  function tryLayout(isRotated) {
    const pendingLabels = lines.map((_, lineIndex) => ({
      lineIndex,
      boxes: findCandidates(lineIndex, isRotated),
    }));
    /** @type {Box[]} */
    const labelBoxes = [];
    // Position the label with the fewest candidates first.
    for (const { lineIndex, boxes } of pendingLabels.sort(
      (first, second) => first.boxes.length - second.boxes.length,
    )) {
      const freeBox = boxes.find((box) => labelBoxes.every((obstacle) => measureGap(box, obstacle) > 1));
      if (!freeBox) return null;
      labelBoxes[lineIndex] = freeBox;
    }
    return labelBoxes;
  }
  return tryLayout(false) ?? tryLayout(true);
}
