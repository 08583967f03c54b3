// Glossary terms. One `DefinitionTooltip` serves every element with a `data-term` attribute, including SVG
// elements.
import { useEffect, useState } from "preact/hooks";
import { createLazyComponent } from "./lazy.jsx";

/** @import { TermName } from "../lib/glossary.js" */

/** The delay prevents a tooltip from opening when the pointer only passes over a term. */
const HOVER_DELAY_MS = 350;
/** The gap between a term and its card, in pixels, counts as part of the card. */
const HOVER_MARGIN = 6;

const DefinitionCard = createLazyComponent(() => import("./DefinitionCard.jsx"), "DefinitionCard");

/** @param {{name: TermName, children: import("preact").ComponentChildren}} props */
export const Term = ({ name, children }) => (
  <span class="term" data-term={name} tabindex={0}>
    {children}
  </span>
);

/** @param {Event} event */
const findTermElement = ({ target }) => (target instanceof Element ? target.closest("[data-term]") : null);

/** @param {PointerEvent} event */
function isOverCard({ clientX, clientY }) {
  const cardRect = document.querySelector(".definition")?.getBoundingClientRect();
  return (
    cardRect &&
    clientX >= cardRect.left &&
    clientX <= cardRect.right &&
    clientY >= cardRect.top - HOVER_MARGIN &&
    clientY <= cardRect.bottom + HOVER_MARGIN
  );
}

export function DefinitionTooltip() {
  const [term, setTerm] = useState(/** @type {Element | null} */ (null));

  useEffect(() => {
    let [timer, hoveredTerm] = [0, /** @type {Element | null} */ (null)];
    function showTerm(/** @type {Element | null} */ nextTerm) {
      clearTimeout(timer);
      setTerm(nextTerm);
    }
    const controller = new AbortController();
    /** @type {<Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => void) => void} */
    const addListener = (name, listener) =>
      addEventListener(name, listener, { capture: true, signal: controller.signal });
    addListener("pointermove", (event) => {
      // The card ignores pointer events, so hovering over it is detected from its bounding box.
      if (event.pointerType === "touch" || findTermElement(event) === hoveredTerm || isOverCard(event))
        return;
      hoveredTerm = findTermElement(event);
      showTerm(null);
      if (hoveredTerm && !event.buttons) timer = window.setTimeout(showTerm, HOVER_DELAY_MS, hoveredTerm);
    });
    addListener("click", (event) => showTerm(findTermElement(event)));
    addListener("focusin", (event) => {
      const focused = /** @type {Element} */ (event.target);
      if (focused.matches(":focus-visible")) showTerm(findTermElement(event));
    });
    addListener("focusout", () => showTerm(null));
    addListener("wheel", () => showTerm(null));
    addListener("keydown", (event) => event.key === "Escape" && showTerm(null));
    return () => controller.abort();
  }, []);

  return (
    <aside aria-label="Definition" aria-live="polite">
      {term && <DefinitionCard term={term} />}
    </aside>
  );
}
