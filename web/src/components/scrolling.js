// Scrolls parts of the page into view, for buttons that are located elsewhere.
import { activePanel } from "../state/page.js";

export function scrollToLab() {
  const lab = /** @type {HTMLElement} */ (document.querySelector("main"));
  const { top } = lab.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 4) scrollBy(0, top);
}

/** @param {string} name */
export function showPanel(name) {
  activePanel.value = name;
  requestAnimationFrame(() => {
    const panel = document.getElementById("panel");
    panel?.focus({ preventScroll: true });
    panel?.scrollIntoView({ block: "nearest" });
  });
}
