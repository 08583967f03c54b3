import { useEffect, useState } from "preact/hooks";
import { Plane } from "../../charts/Plane.jsx";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { Picker } from "../../components/Picker.jsx";
import { findNearestCategory } from "../../lib/fields.js";
import { formatNumber } from "../../lib/format.js";
import { InputError } from "../../rpc/connection.js";
import { getInputPlaneProps } from "../../state/inputPlane.js";
import { run } from "../../state/page.js";
import { editTable } from "./editTable.js";

/** @import { FieldView, TableView } from "../../rpc/rpc.js" */

/** The maximum distance from a click to the point that it hits, as a fraction of the plane's side. */
const HIT_RADIUS = 0.06;
const ARROW_STEPS = /** @type {Record<string, [number, number]>} */ ({
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowDown: [1, -1],
  ArrowUp: [1, 1],
});

/**
 * Returns the targets that a new point can have: false or true, or one of several classes. The list is empty
 * if targets must be typed.
 * @param {TableView} table
 */
function getTargetOptions({ is_classification, target_fields, target_names, target_ranges }) {
  const [{ name, words }] = target_fields;
  if (target_fields.length === 1 && words.length)
    return words.map((word) => ({ name: `${name} = ${word}`, targets: [word] }));
  if (!is_classification || target_fields.length < target_names.length) return [];
  if (target_names.length === 1)
    return target_ranges[0].map((end) => ({
      name: `${target_names[0]} = ${formatNumber(end)}`,
      targets: [end],
    }));
  return target_names.map((name, classIndex) => ({
    name,
    targets: target_ranges.map(([low, high], column) => (column === classIndex ? high : low)),
  }));
}

/**
 * Returns `value` moved by a round step in `direction`, or unchanged if that would leave `range`.
 * @param {number} value
 * @param {number[]} range
 * @param {number} direction
 */
function stepValue(value, [low, high], direction) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 15));
  const stride = power * ([5, 2].find((factor) => factor * power <= (high - low) / 15) ?? 1);
  const nextValue = Number(((Math.round(value / stride) + direction) * stride).toPrecision(12));
  return low <= nextValue && nextValue <= high ? nextValue : value;
}

export function PointEditor() {
  const { setup, frame } = run.value;
  const { table } = setup;
  const plane = getInputPlaneProps();
  const { axes } = frame.plane;
  const targetOptions = getTargetOptions(table);
  const [toolIndex, setToolIndex] = useState(0);
  const [targetTexts, setTargetTexts] = useState(/** @type {Record<string, string>} */ ({}));
  const [cursorPosition, setCursorPosition] = useState(/** @type {number[] | null} */ (null));
  const [errorMessage, runAction] = useInputError();

  useEffect(() => {
    setCursorPosition(null);
    setToolIndex(0);
  }, [String([...table.input_names, ...table.target_names])]);

  const tools = [
    ...(targetOptions.length ? targetOptions.map(({ name }) => `Add ${name}`) : ["Add a point"]),
    "Remove a point",
  ];
  const activeToolIndex = toolIndex < tools.length ? toolIndex : 0;
  const isRemoving = activeToolIndex === tools.length - 1;
  const getTargetText = (/** @type {FieldView} */ { name, columns, words }) =>
    targetTexts[name] ?? words[0] ?? formatNumber(table.target_ranges[columns[0]][1]);
  const cursor = plane.ranges.map((range, axis) =>
    cursorPosition && range[0] <= cursorPosition[axis] && cursorPosition[axis] <= range[1]
      ? cursorPosition[axis]
      : stepValue((range[0] + range[1]) / 2, range, 0),
  );

  /** @param {number[]} position */
  function addPoint(position) {
    const point = frame.point.map((value, column) => position[axes.indexOf(column)] ?? value);
    const threshold = (table.false_value + 1) / 2;
    const inputs = table.input_fields.map(
      (field) => findNearestCategory(field, point, threshold) ?? point[field.columns[0]],
    );
    const targets = targetOptions[activeToolIndex]?.targets ?? table.target_fields.map(getTargetText);
    return editTable("editing.add_row", { texts: [...inputs, ...targets].map(String) });
  }
  /** @param {number[]} position */
  async function removePoint(position) {
    const distances = plane.dots.map(({ x, y }) =>
      Math.hypot(...plane.ranges.map(([low, high], axis) => ([x, y][axis] - position[axis]) / (high - low))),
    );
    const minDistance = Math.min(...distances);
    if (minDistance > HIT_RADIUS) throw new InputError("There is no point there to remove.");
    return editTable("editing.remove_row", { row: plane.dots[distances.lastIndexOf(minDistance)].row });
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const [axis, direction] = ARROW_STEPS[event.key] ?? [];
    if (direction)
      setCursorPosition(cursor.with(axis, stepValue(cursor[axis], plane.ranges[axis], direction)));
    else if (event.key === "Enter" || event.key === " ")
      runAction((isRemoving ? removePoint : addPoint)(cursor));
    else if (event.key === "Delete" || event.key === "Backspace") runAction(removePoint(cursor));
    else return;
    event.preventDefault();
  }

  return (
    <section class="point-editor" aria-labelledby="points-title">
      <h2 id="points-title">Place points</h2>
      <div class="pickers">
        <Picker label="On click" options={tools} selectedIndex={activeToolIndex} onSelect={setToolIndex} />
        {!targetOptions.length &&
          !isRemoving &&
          table.target_fields.map((field) => (
            <label key={field.name} class="picker">
              {field.name} =
              <input
                type="text"
                value={getTargetText(field)}
                onInput={(event) =>
                  setTargetTexts({ ...targetTexts, [field.name]: event.currentTarget.value })
                }
              />
            </label>
          ))}
      </div>
      <div
        role="application"
        tabindex={0}
        aria-label="Plane of points"
        aria-describedby="points-shortcuts"
        onKeyDown={onKeyDown}
      >
        <Plane
          {...plane}
          lines={[]}
          label="The table's rows on the input plane"
          marker={cursorPosition ? cursor : undefined}
          onPick={(position) => {
            setCursorPosition(position);
            runAction((isRemoving ? removePoint : addPoint)(position));
          }}
        />
      </div>
      <small id="points-shortcuts">
        By keyboard: the arrows move, Enter clicks, Delete removes.{" "}
        {table.input_names.length > 2 && "The other inputs are as in Try it. "}
      </small>
      <small aria-live="polite">
        {cursorPosition &&
          `At ${cursor.map((value) => formatNumber(value)).join(", ")}. Rows: ${table.inputs.length}.`}
      </small>
      <ErrorMessage text={errorMessage} />
    </section>
  );
}
