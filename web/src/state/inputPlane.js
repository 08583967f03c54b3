// Derives the props for charts of the input plane from the current run.
import { computed } from "@preact/signals";
import { toElementId } from "../lib/elements.js";
import { frame, run, selectedElement, setup } from "./page.js";

/** @import { Setup } from "../rpc/rpc.js" */

/**
 * A long table is sampled to about MAX_DOTS rows. The last rows are always drawn, because the user may just
 * have added them.
 */
const [MAX_DOTS, RECENT_DOT_COUNT] = [600, 100];
/** With more hidden units than this, only the selected unit's boundary is drawn. */
const MAX_LINES = 4;

/**
 * Return the dot for `row` at `position`, with its target for `output` normalised to the range −1 to 1.
 * @param {Setup["table"]} table
 * @param {number} row
 * @param {number} output
 * @param {number[]} position
 */
export function createDot({ targets, target_ranges, test_mask }, row, output, [x, y]) {
  const [low, high] = target_ranges[output];
  return {
    row,
    x,
    y,
    normalized: (2 * targets[row][output] - low - high) / (high - low),
    test: test_mask[row],
  };
}

/**
 * Identifies the displayed slice. Only a truth table's rows that lie in the slice are drawn, because the
 * others would cover them.
 */
const sliceKey = computed(() => {
  const { point, plane } = frame.value;
  const fixedInputs = point.map((value, column) => (plane.axes.includes(column) ? null : value));
  return JSON.stringify([plane.axes, plane.output, setup.value.table.is_truth_table ? fixedInputs : []]);
});

/**
 * Return a number from 0 to 1 that depends only on `cells`, so that editing one row does not change which
 * others are sampled.
 * @param {number[]} cells
 */
const hashRow = (cells) =>
  Math.abs(1e4 * cells.reduce((hash, cell) => Math.sin(1e3 * (hash + cell) + 1), 0)) % 1;

/** The dots of the table's rows. They do not change between frames, so they are computed and drawn once. */
const dots = computed(() => {
  /** @type {[number[], number, (number | null)[]]} */
  const [[xAxis, yAxis], output, fixedInputs] = JSON.parse(sliceKey.value);
  const { table } = setup.value;
  const rows = [...table.inputs.keys()].filter((row) =>
    fixedInputs.every((value, column) => value === null || value === table.inputs[row][column]),
  );
  const isDrawn = (/** @type {number} */ row) =>
    row >= table.inputs.length - RECENT_DOT_COUNT || hashRow(table.inputs[row]) * rows.length < MAX_DOTS;
  return rows
    .filter(isDrawn)
    .map((row) => createDot(table, row, output, [table.inputs[row][xAxis], table.inputs[row][yAxis] ?? 0]));
});

/** Return the props with which `Plane` draws the network's output over its inputs. */
export function getInputPlaneProps() {
  const { setup, frame } = run.value;
  const { input_names, input_ranges, target_ranges } = setup.table;
  const { axes, output, field, zero_contours } = frame.plane;
  return {
    field,
    names: axes.map((axis) => input_names[axis] ?? ""),
    ranges: axes.map((axis) => input_ranges[axis] ?? [-1, 1]),
    targetRange: target_ranges[output],
    dots: dots.value,
    previousField: frame.previous_boundary,
    lines: zero_contours
      .map((field, unit) => ({
        field,
        name: setup.names[1][unit],
        isSelected: `${selectedElement.value}.`.startsWith(`${toElementId(1, unit)}.`),
      }))
      .filter(({ isSelected }) => isSelected || zero_contours.length <= MAX_LINES),
  };
}
