// Parsing and formatting of the URL fragment.
import assert from "node:assert/strict";
import { test } from "node:test";
import { formatFragment, parseFragment } from "../../web/src/state/urlFragment.js";
import { formatUrlValues, OPTION_KEYS, URL_KEYS } from "../../web/src/state/urlKeys.js";
import { createView, restrictView } from "../../web/src/state/views.js";

const OPENING_LINK = "example=xor";
const SETUP = {
  names: [["x1", "x2"], ["h1", "h2"], ["y"]],
  table: { inputs: Array(30).fill([0, 0]), input_names: ["x1", "x2"], target_names: ["y"] },
};
const TABLE_PAGE_SIZE = 10;

const parseValues = (fragment) => parseFragment(fragment, OPENING_LINK).values;
const parseView = (fragment, solePanel = null) =>
  restrictView(createView(parseValues(fragment), TABLE_PAGE_SIZE, solePanel), SETUP);

test("every page key survives a round trip, in the order of the table", () => {
  const fragment =
    "#large=abc&embed=1&panels=network,controls&lock=seed,hidden&theme=dark&panel=arithmetic&row=3&try=0.5&try=a%26b" +
    "&axes=2,1&output=2&picture=test&select=1.0.2&step=4&phase=2&delta=plus&slice=1.0.0,1.0.1&turn=30,-15" +
    "&kept=a&kept=b&lesson=link%3Axyz&stage=2";
  const { params, values } = parseFragment(fragment, OPENING_LINK);
  assert.deepEqual(new Set([...params.keys(), "at"]), new Set(Object.keys(URL_KEYS)));
  assert.equal(formatFragment(undefined, formatUrlValues(values)), fragment);
});

test("default values are not written", () => {
  assert.equal(formatFragment(OPENING_LINK, formatUrlValues(parseValues(""))), "#example=xor");
  assert.equal(formatFragment(undefined, formatUrlValues({ at: 0, output: 0, row: 0 })), "#row=1");
});

test("the epoch is written directly after the experiment", () => {
  assert.equal(formatFragment("seed=2", formatUrlValues({ row: 1, at: 40 })), "#seed=2&at=40&row=2");
});

test("the options are embed, panels, lock and theme", () => {
  assert.deepEqual(OPTION_KEYS, ["embed", "panels", "lock", "theme"]);
  assert.partialDeepStrictEqual(parseValues("#embed&lock=seed+hidden&lock=goal,"), {
    embed: true,
    lock: ["seed", "hidden", "goal"],
  });
});

for (const [key, text] of [
  ["theme", ""],
  ["delta", "sideways"],
  ["turn", "30"],
  ["turn", "30,NaN"],
  ["step", "0"],
  ["phase", "first"],
]) {
  test(`${key}=${text} is parsed as the default`, () => {
    assert.equal(parseValues(`#${key}=${text}`)[key], URL_KEYS[key].default);
  });
}

for (const [fragment, expected] of [
  ["", { link: "", at: null, hasRun: false, isInitialRun: true }],
  ["#at=5", { link: "", at: 5, hasRun: false, isInitialRun: true }],
  ["#example=xor", { link: "example=xor", at: 0, hasRun: true, isInitialRun: true }],
  ["#row=2&example=xor&at=5", { link: "example=xor&at=5", at: 5, hasRun: true, isInitialRun: true }],
  ["#seed=2&at=5&panel=data", { link: "seed=2&at=5", at: null, hasRun: true, isInitialRun: false }],
  ["#large=abc&at=5", { link: "", at: 5, hasRun: true, isInitialRun: false }],
  ["#constructor=1", { link: "constructor=1", at: null, hasRun: true, isInitialRun: false }],
]) {
  test(`the experiment of "${fragment}" is separated from the page's keys`, () => {
    assert.partialDeepStrictEqual(parseFragment(fragment, OPENING_LINK), expected);
  });
}

test("a view has zero-based indices, and opens the table on its row's page", () => {
  assert.deepEqual(parseView("#row=25&try=0&try=1&axes=2,1&output=1"), {
    row: 24,
    first_row: 20,
    input_texts: ["0", "1"],
    axes: [1, 0],
    output: 0,
  });
});

test("options that do not fit the run are dropped from a view", () => {
  for (const fragment of ["", "#row=99", "#row=0", "#row=x", "#try=1", "#axes=1,1", "#axes=1,3", "#output=2"])
    assert.deepEqual(parseView(fragment), {}, fragment);
});

test("a step applies only with the arithmetic open, in the chain of an element that exists", () => {
  assert.deepEqual(parseView("#step=3&phase=2").cursor, { phase: 1 });
  assert.deepEqual(parseView("#step=3&select=1.0.2", "arithmetic").cursor, { step: 2, chain: "1.0.2" });
  assert.deepEqual(parseView("#panel=arithmetic&step=3&select=9.0").cursor, { step: 2, chain: undefined });
  assert.deepEqual(parseView("#phase=99999999999999999999").cursor, { phase: 999_999 });
});
