// The main layout: the network diagram, and the results or panel beside it.

import { Diagnosis } from "../features/diagnosis/Diagnosis.jsx";
import { hasResults, Results } from "../features/results/Results.jsx";
import { NetworkFigure } from "../features/training/NetworkFigure.jsx";
import { Timeline } from "../features/training/Timeline.jsx";
import { availablePanels, isRegionVisible, presentedRegion } from "../state/options.js";
import { figureOverride, isDiagnosisHidden, isRunLoaded, solePanel } from "../state/page.js";
import { isFramePending } from "../state/pending.js";
import { Panel, Tabs, visiblePanel } from "./Panels.jsx";

export function Stage() {
  const panel = visiblePanel.value;
  const override = figureOverride.value;
  const hasSidePanel = !override?.hidesSidePanel && (hasResults() || availablePanels.value.length > 0);
  const classNames = [
    isRegionVisible("network") && (hasSidePanel || presentedRegion.value) && "side-by-side",
    !isRunLoaded.value && "loading",
  ];
  return (
    <>
      <div class={["stage", ...classNames.filter(Boolean)].join(" ")} aria-busy={isFramePending.value}>
        {isRegionVisible("network") && (override?.figure ?? <NetworkFigure />)}
        {hasSidePanel && (
          <div class="side-pane">
            {!solePanel.value && availablePanels.value.length > 0 && <Tabs hasResultTab={hasResults()} />}
            <div class="pane-content">
              {hasResults() && !solePanel.value && <Results coveringPanel={panel} />}
              {panel && <Panel key={panel} name={panel} />}
            </div>
          </div>
        )}
        {isRegionVisible("error") && !override && <Timeline />}
        {isRegionVisible("why") && !override && !isDiagnosisHidden.value && <Diagnosis />}
      </div>
      {/* A sole panel has no tabs, so an embed that also requests results shows them below it. */}
      {hasResults() && solePanel.value && !override && <Results />}
    </>
  );
}
