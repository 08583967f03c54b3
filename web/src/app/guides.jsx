// The buttons that start the tour and presentation mode. Both modules are loaded on demand.
import { signal } from "@preact/signals";
import { loadWithRetry } from "../components/lazy.jsx";
import { locks, visibleRegions } from "../state/options.js";
import { isRunLoaded, lessonStage } from "../state/page.js";

/** @typedef {import("preact").FunctionComponent<{onEnd: () => void}>} Guide */

const activeGuide = signal(/** @type {{name: string, View: Guide} | null} */ (null));

/** @type {Record<"tour" | "present", () => Promise<{View: Guide}>>} */
const GUIDE_LOADERS = {
  tour: () => import("../features/tour/tour.jsx"),
  present: () => import("../features/presentation/presentation.jsx"),
};

/** @param {keyof typeof GUIDE_LOADERS} name */
async function startGuide(name) {
  activeGuide.value = { name, View: (await loadWithRetry(GUIDE_LOADERS[name])).View };
}

function endGuide() {
  const name = activeGuide.value?.name;
  activeGuide.value = null;
  requestAnimationFrame(() => {
    if (document.activeElement === document.body) document.getElementById(`start-${name}`)?.focus();
  });
}

export const ActiveGuide = () => activeGuide.value && <activeGuide.value.View onEnd={endGuide} />;

/**
 * Renders the tour button, unless the page is restricted: the tour needs every region and opens its own
 * experiment.
 */
export const TourButton = () =>
  visibleRegions.value || locks.value.length || lessonStage.value ? null : (
    <button
      type="button"
      id="start-tour"
      class="link"
      disabled={!isRunLoaded.value}
      onClick={() => startGuide("tour")}
    >
      Take the tour
    </button>
  );

function startPresentation() {
  // Full screen requires a user gesture. If the request is denied, the presentation fills the window.
  document.documentElement.requestFullscreen?.().catch(() => {});
  startGuide("present");
}

export const PresentButton = () => (
  <button type="button" id="start-present" onClick={startPresentation}>
    Present
  </button>
);
