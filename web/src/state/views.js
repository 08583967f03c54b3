// Building a view, which is the set of options for a frame request, from a URL or from another run's view.
import { describeElement } from "../lib/elements.js";

/** @import { FrameOptions, Setup } from "../rpc/rpc.js" */
/** @import { ParsedFragment } from "./urlFragment.js" */

/**
 * Return the options of `view` that are valid for the table and the network of `setup`.
 * @param {FrameOptions} view
 * @param {Setup} setup
 * @returns {FrameOptions}
 */
export function restrictView({ row, first_row, input_texts, axes, output, cursor }, { table, names }) {
  const isValidIndex = (/** @type {unknown[]} */ list, /** @type {number | undefined} */ index) =>
    index !== undefined && index in list;
  const hasValidAxes =
    axes?.length === 2 && axes[0] !== axes[1] && axes.every((axis) => axis in table.input_names);
  return {
    ...(isValidIndex(table.inputs, row) && { row }),
    ...(isValidIndex(table.inputs, first_row) && { first_row }),
    ...(input_texts?.length === table.input_names.length && { input_texts }),
    ...(hasValidAxes && { axes }),
    ...(isValidIndex(table.target_names, output) && { output }),
    ...(cursor && {
      cursor:
        cursor.chain && !describeElement(cursor.chain, names) ? { ...cursor, chain: undefined } : cursor,
    }),
  };
}

/**
 * Return the view that `values` describe. Pass it to `restrictView`, because its indices are not validated.
 * @param {ParsedFragment["values"]} values
 * @param {number} tablePageSize The number of rows on one page of the table.
 * @param {string | null} solePanel The panel that is open regardless of `values.panel`, if any.
 * @returns {FrameOptions}
 */
export function createView(values, tablePageSize, solePanel) {
  const { row, axes, output } = values;
  return {
    row,
    first_row: row === undefined ? undefined : Math.floor(row / tablePageSize) * tablePageSize,
    input_texts: values.try,
    axes,
    output,
    cursor: createCursor(values, solePanel ?? values.panel),
  };
}

/**
 * Return the position within an update that `values` describe. `step` applies only if `openPanel` is the
 * arithmetic, and indexes the selected element's chain of steps. Without a `row`, Python uses the diagram's
 * initial row.
 * @param {ParsedFragment["values"]} values
 * @param {string | null} openPanel
 * @returns {FrameOptions["cursor"]}
 */
function createCursor({ step, phase, select }, openPanel) {
  if (step !== undefined && openPanel === "arithmetic") return { step, chain: select ?? undefined };
  return phase === undefined ? undefined : { phase };
}
