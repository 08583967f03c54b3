// The layout of the network diagram and of its weight labels.
import assert from "node:assert/strict";
import { test } from "node:test";
import { getWeightLine, layoutNetwork } from "../../web/src/charts/network/layout.js";
import { layoutLabels } from "../../web/src/charts/network/weightLabels.js";

const EM = 13;
const LABEL_SIZE = { width: 50, height: 16 };
const NETWORKS = [
  [2, 1],
  [2, 2, 1],
  [2, 4, 1],
  [3, 3, 3, 2],
  [2, 8, 8, 1],
  [64, 32, 10],
];
const DIAGRAM_SIZES = [
  [336, 260],
  [700, 400],
  [1200, 700],
];

/** Return whether the point (`x`, `y`) is inside the rotated rectangle `box`. */
function containsPoint(box, x, y) {
  const [dx, dy, cos, sin] = [x - box.x, y - box.y, Math.cos(box.angle), Math.sin(box.angle)];
  return Math.abs(dx * cos + dy * sin) < box.width / 2 && Math.abs(dy * cos - dx * sin) < box.height / 2;
}

/** Return whether `line` passes through `box`, by sampling points along it. */
const intersectsLine = (box, { x1, y1, x2, y2 }) =>
  Array.from({ length: 501 }, (_, index) => index / 500).some((fraction) =>
    containsPoint(box, x1 + fraction * (x2 - x1), y1 + fraction * (y2 - y1)),
  );

/** Return the four edges of the rotated rectangle `box`, as lines. */
function getEdges({ x, y, width, height, angle }) {
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ].map(([signX, signY]) => [
    x + (signX * width * Math.cos(angle) - signY * height * Math.sin(angle)) / 2,
    y + (signX * width * Math.sin(angle) + signY * height * Math.cos(angle)) / 2,
  ]);
  return corners.map(([x1, y1], index) => ({
    x1,
    y1,
    x2: corners.at(index - 1)[0],
    y2: corners.at(index - 1)[1],
  }));
}

for (const sizes of NETWORKS) {
  for (const [width, height] of DIAGRAM_SIZES) {
    const description = `${sizes.join("-")} in ${width}×${height}`;

    test(`units of ${description} are inside the diagram and do not overlap`, () => {
      const columns = layoutNetwork(sizes, width, height, EM, 2);
      assert.deepEqual(
        columns.map(({ ys }) => ys.length),
        sizes,
      );
      let previousRight = 0;
      for (const column of columns) {
        assert.ok(column.x - column.width / 2 >= previousRight);
        previousRight = column.x + column.width / 2;
        let previousBottom = 0;
        for (const y of column.ys) {
          assert.ok(y - column.height / 2 >= previousBottom);
          previousBottom = y + column.height / 2;
        }
        assert.ok(previousBottom <= height);
      }
      assert.ok(previousRight <= width);
    });

    test(`each weight label of ${description} touches its own line, and no other line or label`, () => {
      const columns = layoutNetwork(sizes, width, height, EM, 2);
      for (const [layer, column] of columns.entries()) {
        if (!column.labels) continue;
        const previous = columns[layer - 1];
        const lines = column.ys.flatMap((_, unit) =>
          previous.ys.map((_, source) => getWeightLine(previous, source, column, unit)),
        );
        assert.equal(column.labels.length, lines.length);
        for (const [index, label] of column.labels.entries()) {
          assert.deepEqual(
            lines.filter((line) => intersectsLine(label, line)),
            [lines[index]],
          );
          assert.ok(
            !column.labels
              .slice(0, index)
              .flatMap(getEdges)
              .some((edge) => intersectsLine(label, edge)),
          );
        }
      }
    });
  }
}

test("a small network has full units and every label, and a large one has dots and none", () => {
  const summarize = (sizes) =>
    layoutNetwork(sizes, 700, 400, EM, 2).map(({ style, labels }) => [style, labels?.length]);
  assert.deepEqual(summarize([2, 2, 1]), [
    ["full", undefined],
    ["full", 4],
    ["full", 2],
  ]);
  assert.deepEqual(summarize([64, 32]), [
    ["dot", undefined],
    ["dot", undefined],
  ]);
});

test("a label is near the middle of its line, unless an obstacle is there", () => {
  const lines = [{ x1: 0, y1: 0, x2: 400, y2: 0 }];
  const createObstacle = (width) => ({ x: 200, y: 0, width, height: 20, angle: 0 });
  assert.ok(Math.abs(layoutLabels(lines, [], LABEL_SIZE)[0].x - 200) < 6);
  assert.ok(Math.abs(layoutLabels(lines, [createObstacle(100)], LABEL_SIZE)[0].x - 200) >= 75);
  assert.equal(layoutLabels(lines, [createObstacle(400)], LABEL_SIZE), null);
});

test("labels are rotated along their lines only if horizontal ones do not fit", () => {
  const getAngles = (spacing) => {
    const lines = [0, spacing].map((y) => ({ x1: 0, y1: y, x2: 400, y2: y + 400 }));
    // The obstacles cover the ends of the lines, where only one of them would be near a label.
    const obstacles = [0, 400].map((x) => ({ x, y: x, width: 150, height: 250, angle: 0 }));
    return layoutLabels(lines, obstacles, LABEL_SIZE).map(({ angle }) => angle);
  };
  assert.deepEqual(getAngles(100), [0, 0]);
  assert.deepEqual(getAngles(24), [Math.PI / 4, Math.PI / 4]);
});
