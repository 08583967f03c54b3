// The error surface plot, with its pointer and keyboard interaction.

import { useMemo, useRef, useState } from "preact/hooks";
import { useChartSize } from "../../charts/useChartSize.js";
import { formatNumber } from "../../lib/format.js";
import { createContourProjection } from "./contours.jsx";
import { createMeshProjection } from "./mesh.jsx";
import { CurrentPoint, ElapsedPath, RunPath } from "./paths.jsx";

/** @import { Surface, SurfacePoint } from "../../rpc/rpc.js" */
/**
 * @typedef {object} Scene
 * @property {Surface} surface
 * @property {boolean} isCoarse
 * @property {import("./heightScale.js").HeightScale} height
 * @property {string[]} axes the axis names
 * @property {string[]} shortAxes shorter axis names, for the 3D view
 * @property {{width: number, height: number}} size
 */
/**
 * @callback Projection
 * @param {Scene} scene
 * @returns {{
 *   surfaceLayer: import("preact").VNode,
 *   project: import("./paths.jsx").Project,
 *   unproject: (pixel: number[], target: Element) => number[] | null,
 * }}
 */

/** @type {Record<string, number[]>} */
const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ROTATE_BUTTONS = [
  ["Turn left", "←", "ArrowLeft"],
  ["Turn right", "→", "ArrowRight"],
  ["Tilt up", "↑", "ArrowUp"],
  ["Tilt down", "↓", "ArrowDown"],
];
const [ROTATION_STEP, MIN_TILT, MAX_TILT] = [15, 5, 85];
/** A pointer that moves fewer pixels than this is a click, not a drag. */
const DRAG_THRESHOLD = 5;
/** The number of arrow key presses that move the cursor across the plot. */
const CURSOR_STEPS = 21;
const INITIAL_CURSOR = [10 / CURSOR_STEPS, 10 / CURSOR_STEPS];

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(rotation: number[], delta: number[]) => number[]} */
const rotateView = ([azimuth, tilt], [dx, dy]) => [
  Math.round(azimuth + dx + 360) % 360,
  Math.round(clamp(tilt - dy, MIN_TILT, MAX_TILT)),
];

/**
 * @param {Omit<Scene, "size"> & {
 *   label: string,
 *   point: SurfacePoint | null,
 *   rotation: number[] | null,
 *   onRotate: (rotation: number[]) => void,
 *   onStart?: (position: number[]) => void,
 * }} props `rotation` is null for contours
 */
export function SurfacePlot({
  surface,
  isCoarse,
  height,
  axes,
  shortAxes,
  label,
  point,
  rotation,
  onRotate,
  onStart,
}) {
  const size = useChartSize();
  const [cursor, setCursor] = useState(/** @type {number[] | null} */ (null));
  const dragRef = useRef(
    /** @type {{x: number, y: number, rotation: number[] | null, position: number[] | null} | null} */ (null),
  );
  const is3d = rotation !== null;
  const { surfaceLayer, project, unproject, paths } = useMemo(() => {
    const projection = (
      rotation ? createMeshProjection(rotateView(rotation, [0, 0])) : createContourProjection
    )({ surface, isCoarse, height, axes, shortAxes, size });
    const pathElements = surface.paths.map((path, runIndex) => (
      <RunPath
        key={runIndex}
        path={path}
        runIndex={runIndex}
        project={projection.project}
        height={height}
        is3d={is3d}
      />
    ));
    return { ...projection, paths: <g>{pathElements.toReversed()}</g> };
  }, [surface, rotation, size.width, size.height]);

  const bounds = surface.window;
  const isInside = (/** @type {number[]} */ position) =>
    position.every((value, axis) => clamp(value, bounds[axis][0], bounds[axis][1]) === value);
  /** @type {(fractions: number[]) => number[]} `fractions` are from 0 to 1 along each axis. */
  const toPosition = (fractions) =>
    fractions.map((fraction, axis) => bounds[axis][0] + fraction * (bounds[axis][1] - bounds[axis][0]));
  /** Rounds `position` to the precision of a pointer, so that the weights are easy to read. */
  function roundPosition(/** @type {number[]} */ position) {
    const precision = 10 ** Math.floor(Math.log10((bounds[0][1] - bounds[0][0]) / 100));
    return position.map((value) => Number((Math.round(value / precision) * precision).toPrecision(12)));
  }
  function getErrorAt(/** @type {number[]} */ [xFraction, yFraction]) {
    const lastIndex = Math.sqrt(surface.errors.length) - 1;
    return surface.errors[
      Math.round((1 - yFraction) * lastIndex) * (lastIndex + 1) + Math.round(xFraction * lastIndex)
    ];
  }
  const rotateBy = (/** @type {number[]} */ [dx, dy]) =>
    rotation && onRotate(rotateView(rotation, [ROTATION_STEP * dx, ROTATION_STEP * dy]));

  /** @param {PointerEvent & {currentTarget: Element}} event */
  function onPointerDown({ button, clientX: x, clientY: y, currentTarget, target, pointerId }) {
    if (button) return;
    const rect = /** @type {Element} */ (size.containerRef.current).getBoundingClientRect();
    const pixel = [(x - rect.left) / size.zoom, (y - rect.top) / size.zoom];
    dragRef.current = { x, y, rotation, position: unproject(pixel, /** @type {Element} */ (target)) };
    currentTarget.setPointerCapture(pointerId);
    setCursor(null);
  }
  /** @param {PointerEvent} event */
  function onPointerMove({ clientX, clientY }) {
    const drag = dragRef.current;
    if (!drag) return;
    if (Math.hypot(clientX - drag.x, clientY - drag.y) >= DRAG_THRESHOLD) drag.position = null;
    if (drag.rotation && !drag.position)
      onRotate(rotateView(drag.rotation, [(clientX - drag.x) / 2, (drag.y - clientY) / 2]));
  }
  function onPointerUp() {
    const position = dragRef.current?.position;
    dragRef.current = null;
    if (position && isInside(position)) onStart?.(roundPosition(position));
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const direction = ARROW_DIRECTIONS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (direction && rotation && !event.shiftKey) rotateBy(direction);
    else if (direction)
      setCursor((previous) =>
        (previous ?? INITIAL_CURSOR).map((fraction, axis) =>
          clamp(fraction + direction[axis] / CURSOR_STEPS, 0, 1),
        ),
      );
    else if (event.key !== "Enter") return;
    else if (cursor) onStart?.(roundPosition(toPosition(cursor)));
    else setCursor(INITIAL_CURSOR);
    event.preventDefault();
  }

  const keyboardHint = [
    is3d ? "Arrows turn it. With Shift, they move a cross." : "Arrows move a cross.",
    onStart ? "Enter starts a run there." : "",
  ].join(" ");
  const cursorPosition = cursor && roundPosition(toPosition(cursor));
  return (
    <div class={`graphic ${is3d ? "view-3d" : ""} ${onStart ? "clickable" : ""}`} ref={size.containerRef}>
      {/* biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset */}
      <svg viewBox={`0 0 ${size.width} ${size.height}`} role="group" aria-label={label}>
        {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: this role makes a screen reader forward the arrow keys */}
        <g
          role="application"
          aria-label={`The surface. ${keyboardHint}`}
          tabindex={0}
          onPointerDown={onPointerDown}
          onPointerMove={onPointerMove}
          onPointerUp={onPointerUp}
          onPointerCancel={() => (dragRef.current = null)}
          onKeyDown={onKeyDown}
          onBlur={() => setCursor(null)}
        >
          <rect class="backdrop" width={size.width} height={size.height} />
          {surfaceLayer}
        </g>
        <g class="overlay">
          {(!point || isInside(point.position)) && (
            <ElapsedPath path={surface.paths[0]} point={point} project={project} />
          )}
          {paths}
          {point && isInside(point.position) && (
            <CurrentPoint surface={surface} point={point} project={project} />
          )}
          {cursor && (
            <path
              class="marker"
              d={`M${project(toPosition(cursor), getErrorAt(cursor))}m-12 0h8m8 0h8m-12 -12v8m0 8v8`}
            />
          )}
        </g>
      </svg>
      <p class="surface-shortcuts hint">
        <span aria-live="polite" translate={false}>
          {cursor &&
            cursorPosition &&
            `(${cursorPosition.map((value) => formatNumber(value)).join(", ")}): E ≈ ${formatNumber(getErrorAt(cursor), 3)}.`}
        </span>{" "}
        <span aria-hidden="true">{keyboardHint}</span>
      </p>
      {rotation && (
        <div class="surface-rotation">
          {ROTATE_BUTTONS.map(([name, icon, key]) => (
            <button
              key={name}
              type="button"
              data-repeatable
              aria-label={name}
              onClick={() => rotateBy(ARROW_DIRECTIONS[key])}
            >
              {icon}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
