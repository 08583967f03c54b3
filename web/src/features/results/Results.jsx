import { createLazyComponent } from "../../components/lazy.jsx";
import { isRegionVisible } from "../../state/options.js";
import { activeChart, isFitFirst } from "../../state/resultChart.js";
import { PlaneFigure } from "./PlaneFigure.jsx";
import { PredictionForm } from "./PredictionForm.jsx";
import { TruthTable } from "./TruthTable.jsx";

const FitFigure = createLazyComponent(() => import("./FitFigure.jsx"), "FitFigure");

export const hasResults = () => ["table", "try", "plane"].some(isRegionVisible);

/**
 * Renders the results. A chart under a panel is skipped to save frame time, unless the Save panel needs it
 * for export.
 * @param {{coveringPanel?: string}} props `coveringPanel` is the panel that covers the results
 */
export function Results({ coveringPanel }) {
  const isChartVisible = isRegionVisible("plane") && (!coveringPanel || coveringPanel === "save");
  const figure = isChartVisible && (activeChart.value === "plane" ? <PlaneFigure /> : <FitFigure />);
  const predictionForm = isRegionVisible("try") && <PredictionForm />;
  // Tabular data is long, so it comes last and does not push the other results out of view.
  return (
    <div class="results" inert={Boolean(coveringPanel)}>
      {isFitFirst.value && figure}
      <div class="rows">
        {isFitFirst.value && predictionForm}
        {isRegionVisible("table") && <TruthTable />}
        {!isFitFirst.value && predictionForm}
      </div>
      {!isFitFirst.value && figure}
    </div>
  );
}
