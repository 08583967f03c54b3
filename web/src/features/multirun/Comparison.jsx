// Compares the results of multiple runs under different settings, in a table and two charts.
import { opening } from "../../runtime/opening.js";
import { formatRange, getComparisonLabels } from "./labels.js";
import { RangeChart } from "./RangeChart.jsx";
import { SweepChart } from "./SweepChart.jsx";
import { isRunning, multiruns, removeMultiruns, selectedId, selectedMultirun } from "./store.js";

/** @import { Multirun, Metric } from "./store.js" */

/** @typedef {Metric & {chartId: string, title: string, note: string}} ChartSpec */

/** @type {ChartSpec} */
const SOLVED_CHART = {
  chartId: "share-solved",
  title: "Success rate",
  note: "with its 95% interval",
  name: "solved, %",
  domain: [0, 100],
  getRange: ({ success_rate, interval: [low, high] }) => [100 * low, 100 * success_rate, 100 * high],
};
/** @type {ChartSpec} */
const EPOCHS_CHART = {
  chartId: "median-epochs",
  title: "Epochs to solve",
  note: "median and middle 80% of the solved runs",
  name: "epochs",
  getRange: ({ epoch_spread }) => epoch_spread?.slice(1, 4) ?? null,
};

/**
 * Returns the chart of scores. On tabular data no run may reach the error goal, so only scores distinguish
 * the runs.
 * @param {Multirun[]} allMultiruns
 * @returns {ChartSpec}
 */
function createScoreChart(allMultiruns) {
  const scoreNames = new Set(
    allMultiruns.flatMap(({ score }) => (score ? [score.is_accuracy ? "accuracy" : "R²"] : [])),
  );
  const rows = new Set(allMultiruns.flatMap(({ score }) => score?.rows ?? []));
  return {
    chartId: "score",
    title:
      rows.size > 1
        ? "Score on the test or training set"
        : rows.has("test")
          ? "Score on the test set"
          : "Score on the training set",
    note: allMultiruns.some(({ score }) => score && !score.is_accuracy)
      ? "median and middle 80% of all runs; below 0 is drawn at 0"
      : "median and middle 80% of all runs",
    name: [...scoreNames].join(" or "),
    domain: [0, 1],
    getRange: ({ score }) => score?.spread.map((value) => Math.max(0, value)) ?? null,
  };
}

/**
 * Returns the sweep that contains the selected multirun, or null unless it has at least three numeric values.
 */
function getSelectedSweep() {
  const members = multiruns.value.filter(({ sweepId }) => sweepId === selectedMultirun.value?.sweepId);
  if (members.length < 3 || members.some(({ position }) => position === null)) return null;
  const { key, label } = opening.settings.filter(({ key }) => key in members[0].edits)[0];
  return { members, xLabel: key === "hidden" ? "Hidden units" : label };
}

export function Comparison() {
  const allMultiruns = multiruns.value;
  const { shared, labels } = getComparisonLabels(allMultiruns);
  const sweep = getSelectedSweep();
  const hasScores = allMultiruns.some(({ score }) => score);
  const selectMultirun = (/** @type {Multirun} */ { id }) => {
    selectedId.value = id;
  };

  return (
    <section class="comparison" aria-label="Side by side">
      <div>
        <h2>Side by side</h2>
        <p class="hint">
          {shared}{" "}
          <button
            type="button"
            class="link"
            onClick={() =>
              removeMultiruns(
                allMultiruns.filter(
                  (multirun) => multirun !== selectedMultirun.value && !isRunning(multirun),
                ),
              )
            }
          >
            Keep only the selected one
          </button>
        </p>
      </div>
      <div class="two-columns">
        {(hasScores ? [createScoreChart(allMultiruns), SOLVED_CHART] : [SOLVED_CHART, EPOCHS_CHART]).map(
          (metric) => (
            <figure key={metric.chartId} data-figure={metric.chartId}>
              <figcaption>
                <h3>{metric.title}</h3>
                <span class="hint">{metric.note}</span>
              </figcaption>
              {sweep ? (
                <SweepChart
                  multiruns={sweep.members}
                  xLabel={sweep.xLabel}
                  metric={metric}
                  selected={selectedMultirun.value}
                  onSelect={selectMultirun}
                />
              ) : (
                <RangeChart
                  multiruns={allMultiruns}
                  labels={labels}
                  metric={metric}
                  selected={selectedMultirun.value}
                />
              )}
            </figure>
          ),
        )}
      </div>
      <div class="scrollable">
        <table>
          <thead>
            <tr>
              <th>choose one</th>
              <th>
                solved <small>(95% interval)</small>
              </th>
              {hasScores && <th>median score</th>}
              <th>
                median epochs <small>(middle 80%)</small>
              </th>
              <th>
                <span class="visually-hidden">remove</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {allMultiruns.map((multirun, index) => (
              <tr key={multirun.id}>
                <th scope="row">
                  <label>
                    <input
                      type="radio"
                      name="multirun"
                      checked={multirun === selectedMultirun.value}
                      onChange={() => selectMultirun(multirun)}
                    />
                    {labels[index]}
                  </label>
                </th>
                <td>
                  {multirun.success_rate_text}
                  {multirun.unfinished.length > 0 && " so far"} <small>({multirun.interval_text})</small>
                </td>
                {hasScores && (
                  <td>{multirun.score ? `${multirun.score.text} on the ${multirun.score.rows} set` : "–"}</td>
                )}
                <td>
                  {multirun.epoch_spread ? formatRange(multirun.epoch_spread[2]) : "–"}{" "}
                  {multirun.epoch_spread && (
                    <small>({formatRange(multirun.epoch_spread[1], multirun.epoch_spread[3])})</small>
                  )}
                </td>
                <td>
                  <button
                    type="button"
                    class="link"
                    aria-label={`Remove ${labels[index]}`}
                    disabled={isRunning(multirun)}
                    onClick={() => removeMultiruns([multirun])}
                  >
                    ×
                  </button>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
