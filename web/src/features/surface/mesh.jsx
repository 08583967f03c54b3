// Draws the error surface as a 3D mesh in parallel projection, from back to front.

import { createLinearScale } from "../../charts/linearScale.js";
import { ShortName } from "../../charts/marks.jsx";
import { formatDistinct, formatNumber } from "../../lib/format.js";
import { shortenNames } from "../../lib/names.js";
import { getColorStyle } from "./heightScale.js";
import { toLinePath } from "./paths.jsx";

/** The height of the bounding box, whose base spans −1 to 1 on both axes. */
const BOX_HEIGHT = 1.25;
/** The number of cells per side. During training the mesh is coarse, so that it renders within a frame. */
const [FINE_CELLS, COARSE_CELLS] = [32, 16];
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

/** @type {(rotation: number[]) => import("./SurfacePlot.jsx").Projection} */
export const createMeshProjection = (rotation) => (scene) => {
  const { surface, height, size } = scene;
  const [azimuth, tilt] = rotation.map((degrees) => (degrees * Math.PI) / 180);
  const [cos, sin] = [Math.cos(azimuth), Math.sin(azimuth)];
  const projectedHeight = 2 * Math.SQRT2 * Math.sin(tilt) + BOX_HEIGHT * Math.cos(tilt);
  const zoom = Math.max(
    10,
    Math.min((size.width - 60) / (2 * Math.SQRT2), (size.height - 44) / projectedHeight),
  );
  /** @type {(u: number, v: number, h: number) => number[]} */
  const toPixel = (u, v, h) => [
    size.width / 2 + 10 + zoom * (u * cos - v * sin),
    size.height / 2 -
      8 -
      zoom * ((u * sin + v * cos) * Math.sin(tilt) + (h - 0.5) * BOX_HEIGHT * Math.cos(tilt)),
  ];
  const [x, y] = surface.window.map((bounds) => createLinearScale(bounds, [-1, 1]));
  const cells = buildCells(
    surface.errors.map(height.toHeight),
    scene.isCoarse ? COARSE_CELLS : FINE_CELLS,
    sin,
    cos,
    toPixel,
  );
  return {
    project: ([horizontal, vertical], error) => toPixel(x(horizontal), y(vertical), height.toHeight(error)),
    unproject(_, target) {
      const cell = cells[Number(target.getAttribute("data-cell") ?? Number.NaN)];
      return cell ? [x.invert(cell.center[0]), y.invert(cell.center[1])] : null;
    },
    surfaceLayer: (
      <g>
        <MeshAxes {...scene} toPixel={toPixel} />
        {/* Cells are polygons: a path's `d` is a CSS property, so changing it would recompute the colour. */}
        {cells.map(({ corners, center, shade }, index) => (
          <polygon
            key={index}
            data-cell={index}
            class="height-fill cell"
            style={getColorStyle(center[2], shade)}
            points={corners.map(({ pixel }) => pixel).join(" ")}
          />
        ))}
      </g>
    ),
  };
};

/**
 * Returns the mesh cells from back to front. Cells that face away from a light on the left are shaded.
 * @param {number[]} field heights
 * @param {number} maxCells cells along a side
 * @param {number} sin the sine of the azimuth
 * @param {number} cos
 * @param {(u: number, v: number, h: number) => number[]} toPixel
 */
function buildCells(field, maxCells, sin, cos, toPixel) {
  const size = Math.sqrt(field.length);
  const cellCount = Math.min(maxCells, size - 1);
  const steps = Array.from({ length: cellCount }, (_, step) => step);
  const samples = [...steps, cellCount].map((step) => Math.round((step * (size - 1)) / cellCount));
  const mesh = samples.map((row) =>
    samples.map((column) => {
      const [u, v, h] = [
        (2 * column) / (size - 1) - 1,
        1 - (2 * row) / (size - 1),
        field[row * size + column],
      ];
      return {
        u,
        v,
        h,
        pixel: toPixel(u, v, h)
          .map((value) => Math.round(10 * value) / 10)
          .join(),
      };
    }),
  );
  return (cos > 0 ? steps : steps.toReversed()).flatMap((rowIndex) =>
    (sin > 0 ? steps.toReversed() : steps).map((columnIndex) => {
      const corners = [
        mesh[rowIndex + 1][columnIndex],
        mesh[rowIndex + 1][columnIndex + 1],
        mesh[rowIndex][columnIndex + 1],
        mesh[rowIndex][columnIndex],
      ];
      const [a, b, c, d] = corners;
      const slopes = [(b.h + c.h - a.h - d.h) / (b.u - a.u), (c.h + d.h - a.h - b.h) / (d.v - a.v)];
      return {
        corners,
        center: [(a.u + c.u) / 2, (a.v + c.v) / 2, (a.h + b.h + c.h + d.h) / 4],
        shade: 0.4 - 0.5 * Math.tanh(slopes[0] * cos - slopes[1] * sin),
      };
    }),
  );
}

/**
 * Renders the base, with each axis labelled on its nearer edge, and the E axis at the leftmost corner.
 * @param {import("./SurfacePlot.jsx").Scene & {toPixel: (u: number, v: number, h: number) => number[]}} props
 */
function MeshAxes({ surface, height, shortAxes, toPixel }) {
  const floor = CORNERS.map(([u, v]) => toPixel(u, v, 0));
  const cornerXs = floor.map(([horizontal]) => horizontal);
  const [u, v] = CORNERS[cornerXs.indexOf(Math.min(...cornerXs))];
  const top = toPixel(u, v, 1);
  return (
    <g class="axes">
      <path d={`${toLinePath(floor)}Z${toLinePath([toPixel(u, v, 0), top])}`} />
      <text class="name" x={top[0]} y={top[1] - 9} text-anchor="middle">
        E
      </text>
      {height.ticks.map((tick) => (
        <g key={tick} transform={`translate(${toPixel(u, v, height.toHeight(tick))})`}>
          <path d="M0 0h-4" />
          <text x="-6" y="4" text-anchor="end">
            {tick >= 1e4 ? tick.toExponential(0).replace("+", "") : formatNumber(tick)}
          </text>
        </g>
      ))}
      {shortenNames(shortAxes, 24).map((label, axis) => {
        /** @type {(offset: number, side: number) => number[]} */
        const getEdgePixel = (offset, side) => (axis ? toPixel(side, offset, 0) : toPixel(offset, side, 0));
        const side = getEdgePixel(0, 1)[1] > getEdgePixel(0, -1)[1] ? 1 : -1;
        return (
          <EdgeLabels
            key={axis}
            name={shortAxes[axis]}
            label={label}
            endpoints={[getEdgePixel(-1, side), getEdgePixel(1, side)]}
            values={surface.window[axis]}
          />
        );
      })}
    </g>
  );
}

/**
 * Renders an axis's name and end values along its edge, unless the projected edge is too short.
 * @param {{name: string, label: string, endpoints: number[][], values: number[]}} props
 */
function EdgeLabels({ name, label, endpoints, values }) {
  const order = endpoints[0][0] <= endpoints[1][0] ? [0, 1] : [1, 0];
  const [[x0, y0], [x1, y1]] = order.map((end) => endpoints[end]);
  const [length, angle] = [Math.hypot(x1 - x0, y1 - y0), (Math.atan2(y1 - y0, x1 - x0) * 180) / Math.PI];
  if (length < 60) return null;
  const texts = formatDistinct(values, 3);
  return (
    <g transform={`translate(${x0} ${y0}) rotate(${angle})`}>
      <text x="6" y="14">
        {texts[order[0]]}
      </text>
      <text x={length - 6} y="14" text-anchor="end">
        {texts[order[1]]}
      </text>
      <text class="name" x={length / 2} y="30" text-anchor="middle">
        <ShortName name={name} label={label} />
      </text>
    </g>
  );
}
