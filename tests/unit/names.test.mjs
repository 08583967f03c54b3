// The shortening of names.
import assert from "node:assert/strict";
import { test } from "node:test";
import { shortenNames } from "../../web/src/lib/names.js";

const DISTRICTS = ["District = North", "District = South", "District = Old Town"];

/** Return a seeded generator of integers from `min` to `max` inclusive (the Park–Miller algorithm). */
function createRandomInteger(seed) {
  let state = seed;
  return (min, max) => {
    state = (state * 48_271) % 2_147_483_647;
    return min + (state % (max - min + 1));
  };
}

test("shortened names keep the part that differs", () => {
  for (const [names, maxLength, expected] of [
    [
      ["Year", "Leak rate per day", ...DISTRICTS],
      11,
      ["Year", "Leak rate …", "Di…North", "Di…South", "Di…Old Town"],
    ],
    [DISTRICTS, 6, ["…North", "…South", "…Old …"]],
    [["temperature_2018", "temperature_2019"], 9, ["temp…2018", "temp…2019"]],
    [["Side = North-East", "Side = North-West", "Side = Old Town"], 7, ["…N…East", "…N…West", "…Old T…"]],
    [["x1", "x1", ""], 2, ["x1", "x1", ""]],
  ])
    assert.deepEqual(shortenNames(names, maxLength), expected);
});

test("distinct names stay distinct and within the limit", () => {
  const getRandomInteger = createRandomInteger(1);
  const words = ["District", "=", "North", "Northern", "a", "2018", "2019", "mean_value"];
  const generateName = () =>
    Array.from({ length: getRandomInteger(1, 5) }, () => words[getRandomInteger(0, words.length - 1)]).join(
      " ",
    );
  for (let trial = 0; trial < 500; trial++) {
    const [names, maxLength] = [Array.from({ length: 12 }, generateName), getRandomInteger(3, 24)];
    const labels = shortenNames(names, maxLength);
    assert.equal(labels.length, names.length);
    assert.equal(new Set(labels).size, new Set(names).size);
    for (const [index, name] of names.entries()) {
      assert.equal(labels[index], labels[names.indexOf(name)]);
      assert.ok(labels[index].length <= maxLength);
      if (name.length <= maxLength) assert.equal(labels[index], name);
    }
  }
});
