import { computed } from "@preact/signals";
import { createLazyComponent } from "../components/lazy.jsx";
import { opening } from "../runtime/opening.js";
import { availablePanels } from "../state/options.js";
import { activePanel, solePanel } from "../state/page.js";

/** @typedef {import("../rpc/rpc.js").Rpc["panel"]} PanelName */

/** @type {Record<PanelName, import("preact").FunctionComponent>} */
const PANEL_COMPONENTS = {
  arithmetic: createLazyComponent(
    () => import("../features/arithmetic/ArithmeticPanel.jsx"),
    "ArithmeticPanel",
  ),
  practice: createLazyComponent(() => import("../features/practice/PracticePanel.jsx"), "PracticePanel"),
  homework: createLazyComponent(() => import("../features/homework/HomeworkPanel.jsx"), "HomeworkPanel"),
  hidden: createLazyComponent(
    () => import("../features/inspection/HiddenSpacePanel.jsx"),
    "HiddenSpacePanel",
  ),
  weights: createLazyComponent(() => import("../features/inspection/WeightsPanel.jsx"), "WeightsPanel"),
  gradients: createLazyComponent(() => import("../features/gradients/GradientsPanel.jsx"), "GradientsPanel"),
  surface: createLazyComponent(() => import("../features/surface/SurfacePanel.jsx"), "SurfacePanel"),
  crowd: createLazyComponent(() => import("../features/multirun/MultirunPanel.jsx"), "MultirunPanel"),
  mycode: createLazyComponent(() => import("../features/checker/MyCodePanel.jsx"), "MyCodePanel"),
  data: createLazyComponent(() => import("../features/data/DataPanel.jsx"), "DataPanel"),
  settings: createLazyComponent(() => import("../features/settings/SettingsPanel.jsx"), "SettingsPanel"),
  save: createLazyComponent(() => import("../features/export/SavePanel.jsx"), "SavePanel"),
  code: createLazyComponent(() => import("../features/code/CodePanel.jsx"), "CodePanel"),
};

const PanelFigureDownloads = createLazyComponent(
  () => import("../features/export/FigureDownloads.jsx"),
  "PanelFigureDownloads",
);

export const visiblePanel = computed(() =>
  availablePanels.value.find((name) => name === (solePanel.value ?? activePanel.value)),
);

/** The title and panel names of each tab. */
const tabs = computed(() => {
  const available = availablePanels.value;
  return available.flatMap((name) => {
    const [title, group] = Object.entries(opening.tabs).find(([, names]) => names.includes(name)) ?? [
      "",
      [name],
    ];
    const panels = available.filter((other) => group.includes(other));
    return panels[0] === name ? { title: panels.length > 1 ? title : opening.panels[name], panels } : [];
  });
});

/** @param {{title: string, isOpen: boolean, targetPanel: PanelName | null}} props */
const Tab = ({ title, isOpen, targetPanel }) => (
  <button type="button" aria-current={isOpen} onClick={() => (activePanel.value = targetPanel)}>
    {title}
  </button>
);

/** @param {{hasResultTab: boolean}} props */
export function Tabs({ hasResultTab }) {
  const currentPanel = visiblePanel.value;
  const currentTab = tabs.value.find(({ panels }) => currentPanel && panels.includes(currentPanel));
  return (
    <nav aria-label="Look closer">
      <div class="tabs">
        {hasResultTab && <Tab title="Result" isOpen={!currentPanel} targetPanel={null} />}
        {tabs.value.map((tab) => (
          <Tab
            key={tab.title}
            title={tab.title}
            isOpen={tab === currentTab}
            targetPanel={currentPanel && tab === currentTab ? currentPanel : tab.panels[0]}
          />
        ))}
      </div>
      {currentTab && currentTab.panels.length > 1 && (
        <div class="subtabs">
          {currentTab.panels.map((name) => (
            <Tab
              key={name}
              title={name === "arithmetic" ? "Worked out" : opening.panels[name]}
              isOpen={name === currentPanel}
              targetPanel={name}
            />
          ))}
        </div>
      )}
    </nav>
  );
}

/** @param {{name: PanelName}} props */
export function Panel({ name }) {
  const Content = PANEL_COMPONENTS[name];
  return (
    <section id="panel" class="panel" aria-label={opening.panels[name]} tabindex={0}>
      <Content />
      <PanelFigureDownloads />
    </section>
  );
}
