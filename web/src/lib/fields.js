// Conversion from encoded values back to a table's original ones. A field is one column of the user's table,
// which one-hot encoding may expand into several columns of the network.
import { formatNumber } from "./format.js";

/** @import { FieldView } from "../rpc/rpc.js" */

/**
 * Return the category of `field` that is nearest to the values in `row`, or undefined if `field` is numeric.
 * @param {FieldView} field
 * @param {number[]} row One row of inputs, targets or outputs.
 * @param {number} threshold The value that separates false from true.
 */
export function findNearestCategory({ columns, words }, row, threshold) {
  const values = columns.map((column) => row[column]);
  return words.at(values.length > 1 ? values.indexOf(Math.max(...values)) : Number(values[0] > threshold));
}

/**
 * Format the value of `field` in `row` as the user would type it. Return "" for a one-hot field whose values
 * match no category.
 * @param {FieldView} field
 * @param {number[]} row One row of inputs or targets.
 * @param {number} falseValue The number that encodes false.
 */
export function formatFieldValue(field, row, falseValue) {
  const values = field.columns.map((column) => row[column]);
  const trueCount = values.filter((value) => value === 1).length;
  const isCategory =
    values.every((value) => value === 1 || value === falseValue) && (values.length === 1 || trueCount === 1);
  return (
    (isCategory && findNearestCategory(field, row, 0.5)) ||
    (values.length > 1 ? "" : formatNumber(values[0], 15))
  );
}
