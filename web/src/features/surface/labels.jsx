// The error surface's captions, legend and tables.

import { useState } from "preact/hooks";
import { Table } from "../../components/Table.jsx";
import { Term } from "../../components/Term.jsx";
import { describeElement } from "../../lib/elements.js";
import { formatFixed, formatInteger, formatNumber, formatSmall } from "../../lib/format.js";
import { getColorStyle } from "./heightScale.js";
import { getArrowPath, getArrowScale, getRunLetter } from "./paths.jsx";

/** @import { ComponentChildren } from "preact" */
/** @import { Surface, SurfacePath, SurfacePoint } from "../../rpc/rpc.js" */

const [RAMP_STEPS, TABLE_ROWS] = [8, 8];

/** @type {(surface: Surface, names: string[][]) => string[]} */
export const getAxisNames = ({ pair }, names) =>
  pair?.map((element) => describeElement(element, names) ?? "") ?? ["Main direction", "Second direction"];

/** Formats the fraction of a path's movement that lies in the slice. Only a path entirely in it gets 100%. */
const formatCoverage = (/** @type {SurfacePath} */ { explained_variance, is_on_slice }) =>
  `${is_on_slice ? 100 : Math.min(99.9, Math.round(1000 * (explained_variance ?? 0)) / 10)}%`;

/** @type {(path: SurfacePath, runIndex: number) => string} */
const getRunLabel = ({ label }, runIndex) =>
  [runIndex ? getRunLetter(runIndex) : "This run", label]
    .filter(Boolean)
    .join(": ")
    .replaceAll(" = ", "\u00a0=\u00a0");

/** @param {Surface} surface */
function describeSlice({ pair, is_slice, moves_only_pair, lowers_error, paths: [path] }) {
  const epoch = formatInteger(path.epochs[path.epochs.length - 1]);
  const pairSentence = moves_only_pair
    ? "A slice, with the other weights held constant."
    : `A slice, with the other weights as at epoch ${epoch}.`;
  const sliceSentence = pair ? pairSentence : `A slice through the weights of epoch ${epoch}.`;
  const coverageSentence = path.is_on_slice
    ? "The path lies on it."
    : `It holds ${formatCoverage(path)} of the path’s movement.`;
  return [
    is_slice ? sliceSentence : "E for both of the network’s weights.",
    path.explained_variance === null ? "Train to draw the path." : coverageSentence,
    ...(lowers_error ? [] : ["Training follows another loss than E."]),
  ];
}

/** @param {{surface: Surface}} props */
export const SliceNote = ({ surface }) => (
  <span class="hint" data-term="slice">
    {describeSlice(surface).map((sentence) => (
      <span key={sentence}>{sentence} </span>
    ))}
  </span>
);

/**
 * Describes the grid points with the lowest and highest E.
 * @type {(surface: Surface, axes: string[]) => string}
 */
function describeExtremes({ errors, window: [[left, right], [bottom, top]] }, axes) {
  const lastIndex = Math.sqrt(errors.length) - 1;
  /** @param {number} error */
  function formatCoordinates(error) {
    const index = errors.indexOf(error);
    const x = left + ((index % (lastIndex + 1)) * (right - left)) / lastIndex;
    const y = top - (Math.floor(index / (lastIndex + 1)) * (top - bottom)) / lastIndex;
    return `${axes[0]} = ${formatFixed(x, 1)} and ${axes[1]} = ${formatFixed(y, 1)}`;
  }
  const [minError, maxError] = [Math.min(...errors), Math.max(...errors)];
  return `The lowest E drawn is ${formatNumber(minError, 3)}, at ${formatCoordinates(minError)}. The highest is ${formatNumber(maxError, 3)}, at ${formatCoordinates(maxError)}.`;
}

/** @type {(surface: Surface, axes: string[]) => string} */
export const summarizeSurface = (surface, axes) =>
  `E over ${axes.join(" and ")}. ${describeExtremes(surface, axes)} The paths are under “As numbers”.`;

/** @param {{point: SurfacePoint | null}} props */
export const PointReadout = ({ point }) => (
  <p class="legend surface-readout">
    {point ? (
      <>
        <span data-term="error_here" translate={false}>
          <LegendItem name={`E here ${formatSmall(point.error)}`}>
            <circle class="point-marker" cx="11" cy="6" r="5" />
          </LegendItem>
        </span>
        {!point.is_on_slice && (
          <span>
            on the slice <span translate={false}>{formatSmall(point.slice_error)}</span>
          </span>
        )}
      </>
    ) : (
      "Pause to see the current point."
    )}
  </p>
);

/** @param {{name: ComponentChildren, children: ComponentChildren}} props */
const LegendItem = ({ name, children }) => (
  <span>
    <svg class="surface-swatch" width="22" height="12" viewBox="0 0 22 12" aria-hidden="true">
      {children}
    </svg>{" "}
    {name}
  </span>
);

/** @param {{surface: Surface, height: import("./heightScale.js").HeightScale, point: SurfacePoint | null, is3d: boolean}} props */
export function Legend({ surface, height, point, is3d }) {
  const { paths, update_rows: rows } = surface;
  const arrowScale = getArrowScale(surface, point);
  const hasOffSlicePath = paths.some((path) => !path.is_on_slice);
  /** @type {(path: SurfacePath, runIndex: number) => string} */
  function getLegendLabel(path, runIndex) {
    if (paths.length > 1)
      return (
        getRunLabel(path, runIndex) + (runIndex && !path.is_on_slice ? ` (${formatCoverage(path)} held)` : "")
      );
    if (path.is_on_slice) return "path";
    return is3d ? "path, at its true E" : "projected path";
  }
  return (
    <p class="legend">
      <span>
        <span>E = {formatNumber(height.domain[0], 4)}</span>
        <svg class="surface-ramp" width="64" height="12" viewBox={`0 0 ${RAMP_STEPS} 1.5`} aria-hidden="true">
          {Array.from({ length: RAMP_STEPS }, (_, step) => (
            <rect
              key={step}
              class="height-fill"
              style={getColorStyle((step + 0.5) / RAMP_STEPS)}
              x={step}
              width="1"
              height="1.5"
            />
          ))}
        </svg>
        <span translate={false}>{formatNumber(height.domain[1], 4)}</span>
        {height.isLog && <span>(log scale)</span>}
      </span>
      <LegendItem name="start">
        <path class="start" d="M6.5 1.5h9v9h-9z" />
      </LegendItem>
      {paths.map((path, runIndex) => (
        <LegendItem key={runIndex} name={getLegendLabel(path, runIndex)}>
          <path class={`run-${runIndex} trajectory ${path.is_on_slice ? "" : "off-slice"}`} d="M0 6h22" />
        </LegendItem>
      ))}
      {hasOffSlicePath && (
        <LegendItem
          name={<Term name="projected_path">{is3d ? "gap to the slice" : "checkpoints: true E"}</Term>}
        >
          {is3d ? (
            <path class="drop-line" d="M5 0v12m6 0v-12m6 0v12" />
          ) : (
            <circle class="height-fill checkpoint" style={getColorStyle(0.5)} cx="11" cy="6" r="3.5" />
          )}
        </LegendItem>
      )}
      <span class="surface-update">
        {arrowScale && (
          <LegendItem
            name={
              rows === 1 ? "next update, from one row" : rows ? "next update, from one batch" : "next update"
            }
          >
            <path class="arrow" transform="translate(0 6)" d={getArrowPath(22)} />
          </LegendItem>
        )}
        {arrowScale !== null && arrowScale > 1 && <span>{`×${formatInteger(arrowScale)}`}</span>}
      </span>
    </p>
  );
}

/** @param {{surface: Surface, axes: string[]}} props */
export function SurfaceTables({ surface, axes }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="surface-numbers" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>As numbers</summary>
      {isOpen && <p>{describeExtremes(surface, axes)}</p>}
      {isOpen &&
        surface.paths.map((path, runIndex) => (
          <PathTable key={runIndex} path={path} name={getRunLabel(path, runIndex)} axes={axes} />
        ))}
    </details>
  );
}

/** @param {{path: SurfacePath, name: string, axes: string[]}} props */
function PathTable({ path, name, axes }) {
  const lastIndex = path.epochs.length - 1;
  const points = new Set(
    Array.from({ length: TABLE_ROWS }, (_, row) => Math.round((row * lastIndex) / (TABLE_ROWS - 1))),
  );
  const rows = [...points].map((point) => [
    formatInteger(path.epochs[point]),
    ...[...path.positions[point], path.errors[point], path.slice_errors[point]].map((value) =>
      formatSmall(value),
    ),
  ]);
  return <Table caption={name} headers={["Epoch", ...axes, "E", "E on the slice"]} rows={rows} />;
}
