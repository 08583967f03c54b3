// Selects the chart beside the results: the input plane, or the fit on the training set or the test set.
import { computed, signal } from "@preact/signals";
import { frame, setup, view } from "./page.js";

/** The user's choice, if any: "test", "training" or "plane". */
export const preferredChart = signal(/** @type {string | null} */ (null));

const hasScores = computed(() => Boolean(frame.value.scores));

export const availableCharts = computed(() => {
  const { test_mask, is_classification } = setup.value.table;
  if (is_classification && !hasScores.value) return ["plane"];
  return [...(test_mask.includes(true) ? ["test"] : []), "training", "plane"];
});

/**
 * Whether the fit is the default chart. With more than two inputs the plane is only a slice, which says
 * little about tabular data.
 */
export const isFitFirst = computed(() => {
  const { input_names, is_truth_table, test_mask } = setup.value.table;
  const isSlice = input_names.length > 2 && (!is_truth_table || test_mask.includes(true));
  return isSlice && availableCharts.value.length > 1;
});

export const activeChart = computed(() => {
  const [available, preferred] = [availableCharts.value, preferredChart.value];
  if (preferred && available.includes(preferred)) return preferred;
  return isFitFirst.value && !view.value.axes ? available[0] : "plane";
});
