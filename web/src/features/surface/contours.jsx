// Draws the error surface as a contour plot.

import { createLinearScale } from "../../charts/linearScale.js";
import { Axes } from "../../charts/marks.jsx";
import { getFieldViewBox, toContourPath } from "../../charts/shapes.js";
import { shortenNames } from "../../lib/names.js";
import { getColorStyle } from "./heightScale.js";

const BAND_COUNT = 16;

/** @type {import("./SurfacePlot.jsx").Projection} */
export function createContourProjection({ surface, height, axes, size }) {
  const margin = Math.max(...surface.window[1].map(Math.abs)) >= 100 ? 64 : 44;
  const sideLength = Math.max(40, Math.min(size.width - margin - 10, size.height - 42));
  const inset = (size.width - margin - 10 - sideLength) / 2; // This centres the plot.
  const x = createLinearScale(surface.window[0], [margin, margin + sideLength]);
  const y = createLinearScale(surface.window[1], [sideLength + 6, 6]);
  const box = { x: margin, y: 6, width: sideLength, height: sideLength };
  const field = surface.errors.map(height.toHeight);
  return {
    project: ([horizontal, vertical]) => [inset + x(horizontal), y(vertical)],
    unproject: ([horizontal, pixelY]) => [x.invert(horizontal - inset), y.invert(pixelY)],
    surfaceLayer: (
      <g transform={`translate(${inset})`}>
        <rect {...box} class="height-fill" style={getColorStyle(0.5 / BAND_COUNT)} />
        <svg {...box} viewBox={getFieldViewBox(field)} preserveAspectRatio="none" aria-hidden="true">
          {Array.from({ length: BAND_COUNT - 1 }, (_, bandIndex) => (
            <path
              key={bandIndex}
              class="height-fill contour"
              style={getColorStyle((bandIndex + 1.5) / BAND_COUNT)}
              d={toContourPath(field, (bandIndex + 1) / BAND_COUNT)}
            />
          ))}
        </svg>
        <Axes x={x} y={y} names={axes} labels={shortenNames(axes, 34)} ticks={[x.ticks(4), y.ticks(4)]} />
      </g>
    ),
  };
}
