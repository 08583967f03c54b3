import { Picker } from "../../components/Picker.jsx";
import { activeChart, availableCharts, preferredChart } from "../../state/resultChart.js";

/** @type {Record<string, string>} */
export const CHART_LABELS = {
  test: "Fit on the test set",
  training: "Fit on the training set",
  plane: "Input plane",
};

/** Renders the chart selector. Each figure has its own, so the focus is moved to the new figure's. */
export function ChartPicker() {
  const available = availableCharts.value;
  /** @param {number} index */
  function selectChart(index) {
    preferredChart.value = available[index];
    requestAnimationFrame(() => document.getElementById("chart-picker")?.querySelector("select")?.focus());
  }
  return (
    <span id="chart-picker">
      <Picker
        label="Picture"
        options={available.map((name) => CHART_LABELS[name])}
        selectedIndex={available.indexOf(activeChart.value)}
        onSelect={selectChart}
      />
    </span>
  );
}
