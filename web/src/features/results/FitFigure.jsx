import { ConfusionMatrix } from "../../charts/ConfusionMatrix.jsx";
import { PredictedVsTarget } from "../../charts/PredictedVsTarget.jsx";
import { Picker } from "../../components/Picker.jsx";
import { Table } from "../../components/Table.jsx";
import { setup, updateView, view } from "../../state/page.js";
import { activeChart } from "../../state/resultChart.js";
import { useSubscription } from "../../state/subscriptions.js";
import { CHART_LABELS, ChartPicker } from "./ChartPicker.jsx";

export function FitFigure() {
  const request = { output: view.value.output ?? 0, on_test: activeChart.value === "test" };
  const fit = useSubscription("fit.get_fit", request).ok;
  const isClassification = fit ? Boolean(fit.matrix) : setup.value.table.is_classification;
  const label = `${fit?.title}. The table after it has the numbers.`;
  return (
    <figure class="plane-figure fit-figure" data-figure={isClassification ? "confusion-matrix" : "predicted"}>
      <figcaption>
        <h2>{fit?.title ?? CHART_LABELS[activeChart.value]}</h2>
        <span class="hint">{fit?.note}</span>
      </figcaption>
      {fit?.matrix && <ConfusionMatrix matrix={fit.matrix} label={label} />}
      {fit?.pairs && <PredictedVsTarget pairs={fit.pairs} label={label} />}
      {fit && (
        <div class="visually-hidden">
          <Table caption={fit.title} headers={fit.table[0]} rows={fit.table.slice(1)} />
        </div>
      )}
      <div class="pickers">
        <ChartPicker />
        {fit && fit.target_labels.length > 1 && (
          <Picker
            label="Output"
            options={fit.target_labels}
            selectedIndex={fit.target_index}
            onSelect={(output) => updateView({ output })}
          />
        )}
      </div>
    </figure>
  );
}
