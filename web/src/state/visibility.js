// Suspends Python while the page is not visible.
import { isSuspended } from "./page.js";

/**
 * The name of the embed builder's preview iframe. It runs even outside the viewport, so that it can be
 * measured.
 */
export const PREVIEW_FRAME_NAME = "xor-lab-preview";
export const isPreview = window.name === PREVIEW_FRAME_NAME;

/**
 * Keep `isSuspended` up to date. Call this before `startSession`. A page in an iframe counts as hidden until
 * the browser reports that it is in the viewport.
 */
export function suspendWhileHidden() {
  let isInViewport = parent === window || isPreview;
  const updateSuspension = () => (isSuspended.value = document.hidden || !isInViewport);
  if (!isInViewport) {
    new IntersectionObserver((entries) => {
      isInViewport = entries[entries.length - 1].isIntersecting;
      updateSuspension();
    }).observe(document.documentElement);
  }
  document.addEventListener("visibilitychange", updateSuspension);
  updateSuspension();
}
