// Notices that stay visible at any scroll position: unsaved progress, and a button back to the lesson.
import { useEffect, useRef, useState } from "preact/hooks";
import { lessonStage } from "../../state/page.js";
import { hasUnsavedProgress } from "./scorm/sync.js";

const POLL_MS = 150;
/** The height in pixels of the fixed bar that course sites place at the top of the window. */
const TOP_BAR_HEIGHT = 60;

export const Reminders = () => (lessonStage.value || hasUnsavedProgress.value ? <ReminderOverlay /> : null);

/**
 * Returns the section that is outside `viewport`: the outcome once the goal is met, and before that the whole
 * lesson.
 * @param {DOMRectReadOnly} viewport
 * @returns {"outcome" | "lesson" | null}
 */
function findOffscreenSection(viewport) {
  const [outcomeRect, sidebarRect] = [".lesson-outcome > p", ".lessons"].map((selector) =>
    document.querySelector(selector)?.getBoundingClientRect(),
  );
  const top = viewport.top + TOP_BAR_HEIGHT;
  if (outcomeRect) return outcomeRect.top < top || outcomeRect.bottom > viewport.bottom ? "outcome" : null;
  return lessonStage.value && sidebarRect && sidebarRect.bottom < top ? "lesson" : null;
}

function scrollToLesson() {
  const sidebar = /** @type {HTMLElement} */ (document.querySelector(".lessons"));
  sidebar.focus({ preventScroll: true });
  sidebar.lastElementChild?.scrollIntoView({ block: "center" });
}

/** Renders the notices at the bottom of the visible area, because an iframe may be taller than the window. */
function ReminderOverlay() {
  const overlayRef = useRef(/** @type {HTMLElement | null} */ (null));
  const [clippedHeight, setClippedHeight] = useState(0);
  const [offscreenSection, setOffscreenSection] = useState(
    /** @type {ReturnType<typeof findOffscreenSection>} */ (null),
  );
  useEffect(() => {
    // An iframe gets no event when its parent scrolls, so poll: an observer always reports once when it
    // starts.
    const observer = new IntersectionObserver(([{ boundingClientRect, intersectionRect }]) => {
      observer.disconnect();
      if (!intersectionRect.height) return;
      setClippedHeight(boundingClientRect.bottom - intersectionRect.bottom);
      setOffscreenSection(findOffscreenSection(intersectionRect));
    });
    const timer = setInterval(() => overlayRef.current && observer.observe(overlayRef.current), POLL_MS);
    return () => clearInterval(timer);
  }, []);

  return (
    <section
      ref={overlayRef}
      class="lesson-reminders"
      aria-label="Reminders"
      style={{ paddingBottom: `${clippedHeight}px` }}
    >
      {offscreenSection && (
        <button
          type="button"
          class={offscreenSection === "outcome" ? "primary" : undefined}
          onClick={scrollToLesson}
        >
          {offscreenSection === "outcome" ? "✓ Goal met: read on" : "↑ Back to the lesson"}
        </button>
      )}
      {hasUnsavedProgress.value && (
        <p class="notice" role="alert">
          Your course has not saved your latest work yet. Keep its window open: the lab keeps trying.
        </p>
      )}
    </section>
  );
}
