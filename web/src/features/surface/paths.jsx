// Draws runs on the error surface: their paths, the current point and the next update.
import { getColorStyle } from "./heightScale.js";

/** @import { Surface, SurfacePath, SurfacePoint } from "../../rpc/rpc.js" */
/** @import { HeightScale } from "./heightScale.js" */
/** @typedef {(position: number[], error: number) => number[]} Project */

/** The minimum distance between two checkpoint markers, in chart units. */
const MIN_MARKER_SPACING = 16;

/** @param {number[][]} points */
export const toLinePath = (points) =>
  points.map(([x, y], index) => `${index ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");

/**
 * Returns the factor (1, 3, 10, 30…) that makes the next update's arrow visible, or null if the update is
 * negligible.
 * @param {Surface} surface
 * @param {SurfacePoint | null} point
 */
export function getArrowScale({ window: [[low, high]] }, point) {
  const idealScale = (0.08 * (high - low)) / Math.hypot(...(point?.update ?? []));
  if (idealScale > 1e12) return null;
  const power = 10 ** Math.max(0, Math.floor(Math.log10(idealScale)));
  return [1, 3, 10].map((factor) => factor * power).find((factor) => factor >= idealScale) ?? power;
}

/**
 * Renders a run's path, dashed unless it lies on the slice. In the contour view, checkpoints are coloured by
 * their true E.
 * @param {{path: SurfacePath, runIndex: number, project: Project, height: HeightScale, is3d: boolean}} props
 */
export function RunPath({ path, runIndex, project, height, is3d }) {
  const pathPixels = path.positions.map((position, pointIndex) => project(position, path.errors[pointIndex]));
  const slicePixels = path.positions.map((position, pointIndex) =>
    project(position, path.slice_errors[pointIndex]),
  );
  /** @type {number[]} */
  const checkpoints = [];
  for (const [pointIndex, [x, y]] of path.is_on_slice ? [] : pathPixels.entries()) {
    const lastPixel = pathPixels[checkpoints.at(-1) ?? -1];
    if (!lastPixel || Math.hypot(x - lastPixel[0], y - lastPixel[1]) >= MIN_MARKER_SPACING)
      checkpoints.push(pointIndex);
  }
  const [[x, y], end] = [pathPixels[0], pathPixels[pathPixels.length - 1]];
  return (
    <g class={`run run-${runIndex}`}>
      {is3d && !path.is_on_slice && (
        <>
          <path
            class="drop-line"
            d={checkpoints
              .map((pointIndex) => toLinePath([pathPixels[pointIndex], slicePixels[pointIndex]]))
              .join("")}
          />
          <path class="trajectory projected" d={toLinePath(slicePixels)} />
        </>
      )}
      <path
        class={`trajectory ${runIndex ? "" : "future"} ${path.is_on_slice ? "" : "off-slice"}`}
        d={toLinePath(pathPixels)}
      />
      {!is3d &&
        checkpoints.map((pointIndex) => (
          <circle
            key={pointIndex}
            class="height-fill checkpoint"
            style={getColorStyle(height.toHeight(path.errors[pointIndex]))}
            cx={pathPixels[pointIndex][0]}
            cy={pathPixels[pointIndex][1]}
            r="3.5"
          />
        ))}
      <path class="start" d={`M${x - 5.5} ${y - 5.5}h11v11h-11z`} />
      {runIndex > 0 && (
        <text class="tag" x={end[0] + 5} y={end[1] + [0, -7, 15, -19][runIndex]}>
          {getRunLetter(runIndex)}
        </text>
      )}
    </g>
  );
}

/** Returns the letter that identifies a pinned run, in addition to its colour. */
export const getRunLetter = (/** @type {number} */ runIndex) => " ABC"[runIndex];

/**
 * Renders the current run's path up to the timeline's position.
 * @param {{path: SurfacePath, point: SurfacePoint | null, project: Project}} props
 */
export function ElapsedPath({ path, point, project }) {
  const elapsedPositions = path.positions.filter((_, index) => !point || path.epochs[index] <= point.epoch);
  const points = elapsedPositions.map((position, index) => project(position, path.errors[index]));
  const isOnSlice = path.is_on_slice && (point?.is_on_slice ?? true);
  return (
    <path
      class={isOnSlice ? "trajectory" : "trajectory off-slice"}
      d={toLinePath(point ? [...points, project(point.position, point.error)] : points)}
    />
  );
}

/** @param {{surface: Surface, point: SurfacePoint, project: Project}} props */
export function CurrentPoint({ surface, point, project }) {
  const { position, error, slice_error, update } = point;
  const [x, y] = project(position, error);
  const factor = getArrowScale(surface, point);
  const tip =
    update &&
    factor &&
    project(
      position.map((value, axis) => value + factor * update[axis]),
      error,
    );
  return (
    <g class="current-point">
      <path class="drop-line" d={toLinePath([[x, y], project(position, slice_error)])} />
      {tip && (
        <path
          class="arrow"
          transform={`translate(${x} ${y}) rotate(${(Math.atan2(tip[1] - y, tip[0] - x) * 180) / Math.PI})`}
          d={getArrowPath(Math.hypot(tip[0] - x, tip[1] - y))}
        />
      )}
      <circle class="point-marker" cx={x} cy={y} r="5" />
    </g>
  );
}

/** @param {number} length */
export const getArrowPath = (length) => `M0 -1.5H${length - 8}v-3.5l8 5l-8 5v-3.5H0z`;
