// The formatting of numbers for display.

/** The placeholder for a value that has not been computed yet. */
export const PENDING = "…";

/**
 * Replace hyphens in `text` with minus signs, and drop the sign of a negative zero.
 * @param {string} text
 */
const normalizeMinusSign = (text) => text.replace(/^-(?=[0.]*$)/, "").replaceAll("-", "−");

/**
 * Format `value` with about the same width at any magnitude, so that columns and labels do not resize.
 * `decimalPlaces` applies to values below 10.
 * @param {number} value
 */
export function formatFixed(value, decimalPlaces = 3) {
  const magnitude = Math.abs(value);
  if (magnitude >= 99_999.5) {
    const texts = [2, 1, 0].map((decimals) =>
      normalizeMinusSign(value.toExponential(decimals).replace("+", "")),
    );
    return texts.find((text) => text.length <= decimalPlaces + 3) ?? texts[2];
  }
  const integerDigits = magnitude < 10 ? 1 : Math.floor(Math.log10(magnitude)) + 1;
  return normalizeMinusSign(value.toFixed(Math.max(0, decimalPlaces + 1 - integerDigits)));
}

/**
 * Format `value` like `formatFixed`, but use an exponent if it would round to zero. A delta or a gradient
 * must not appear to be zero unless it is.
 * @param {number} value
 */
export const formatSmall = (value, decimalPlaces = 3) =>
  value && Math.abs(value) < 0.5 / 10 ** decimalPlaces
    ? normalizeMinusSign(value.toExponential(0))
    : formatFixed(value, decimalPlaces);

/**
 * Format `value` in scientific notation, with two significant digits.
 * @param {number} value
 */
export const formatScientific = (value) =>
  value ? normalizeMinusSign(value.toExponential(1).replace("+", "")) : "0";

/**
 * Format an output in the table's own units, with a precision that suits the width of `range`.
 * @param {number} value
 * @param {number[]} range The minimum and maximum of the output's column.
 */
export function formatOutput(value, [low, high]) {
  const decimalPlaces = Math.min(12, Math.max(0, 3 - Math.floor(Math.log10(high - low))));
  return Math.abs(value) < 1e15 ? normalizeMinusSign(value.toFixed(decimalPlaces)) : formatFixed(value);
}

/**
 * Format `value` with no trailing zeros. Integer digits are kept even beyond `significantDigits`.
 * @param {number} value
 */
export function formatNumber(value, significantDigits = 12) {
  const isRoundedToInteger = Math.abs(value) >= 10 ** significantDigits && Math.abs(value) < 1e15;
  return normalizeMinusSign(
    String(Number(isRoundedToInteger ? value.toFixed() : value.toPrecision(significantDigits))),
  );
}

/**
 * Format `values` with the lowest precision, starting from `significantDigits`, at which unequal values
 * differ.
 * @param {number[]} values
 * @returns {string[]}
 */
export function formatDistinct(values, significantDigits = 4) {
  const texts = values.map((value) => formatNumber(value, significantDigits));
  const isEnough = significantDigits >= 15 || new Set(texts).size === new Set(values).size;
  return isEnough ? texts : formatDistinct(values, significantDigits + 1);
}

/** Format a number with thousands separators. */
export const formatInteger = new Intl.NumberFormat("en").format;

/** @param {string} option A setting's value, such as "gradient_descent". */
export const formatOptionLabel = (option) => option.replaceAll("_", " ");
