// The formatting of numbers.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  formatDistinct,
  formatFixed,
  formatInteger,
  formatNumber,
  formatOutput,
  formatScientific,
  formatSmall,
} from "../../web/src/lib/format.js";

test("formatFixed keeps a constant number of digits, and never shows a negative zero", () => {
  assert.deepEqual(
    [0.5, -12.3456, 1234.5, -0.0001].map((value) => formatFixed(value)),
    ["0.500", "−12.35", "1235", "0.000"],
  );
});

test("formatFixed fits a large number in the width of its label", () => {
  assert.deepEqual(
    [312_000, -298_500, -4.2e120].map((value) => formatFixed(value)),
    ["3.12e5", "−3.0e5", "−4e120"],
  );
});

test("formatSmall shows zero only for zero", () => {
  assert.deepEqual(
    [0, -0.00002, 0.25].map((value) => formatSmall(value)),
    ["0.000", "−2e−5", "0.250"],
  );
});

test("formatScientific has two significant digits", () => {
  assert.deepEqual([0, 1234, -0.00056].map(formatScientific), ["0", "1.2e3", "−5.6e−4"]);
});

test("formatOutput takes its precision from the column's range", () => {
  assert.equal(formatOutput(312_456.78, [100_000, 900_000]), "312457");
  assert.equal(formatOutput(0.63712, [0, 1]), "0.637");
  assert.equal(formatOutput(2.5e-6, [0, 2e-5]), "0.00000250");
});

test("formatNumber drops trailing zeros and keeps every integer digit", () => {
  assert.equal(formatNumber(0.1 + 0.2), "0.3");
  assert.equal(formatNumber(-123_456.7, 3), "−123457");
});

test("formatDistinct formats distinct values distinctly", () => {
  assert.deepEqual(formatDistinct([2018, 2031], 3), ["2018", "2031"]);
  assert.deepEqual(formatDistinct([298500, 312000.4]), ["298500", "312000"]);
  assert.deepEqual(formatDistinct([0.0012, -1 / 3]), ["0.0012", "−0.3333"]);
  assert.deepEqual(formatDistinct([1.00001, 1.00002]), ["1.00001", "1.00002"]);
});

test("formatInteger has thousands separators", () => {
  assert.equal(formatInteger(9689), "9,689");
});
