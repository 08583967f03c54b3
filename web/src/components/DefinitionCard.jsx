import { useLayoutEffect, useRef } from "preact/hooks";
import { GLOSSARY } from "../lib/glossary.js";

const GAP = 6;

/**
 * Renders the glossary entry for the element `term`, below it if there is space and otherwise above it.
 * @param {{term: Element}} props
 */
export function DefinitionCard({ term }) {
  const cardRef = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    if (!cardRef.current) return;
    const [termRect, { style, offsetWidth, offsetHeight }] = [term.getBoundingClientRect(), cardRef.current];
    const { clientWidth, clientHeight } = document.documentElement;
    const left = Math.min(
      termRect.left + (termRect.width - offsetWidth) / 2,
      clientWidth - offsetWidth - GAP,
    );
    const fitsBelow = termRect.bottom + offsetHeight + 2 * GAP < clientHeight;
    style.left = `${Math.max(GAP, left)}px`;
    style.top = `${Math.max(0, fitsBelow ? termRect.bottom + GAP : termRect.top - offsetHeight - GAP)}px`;
  }, [term]);

  const entry = GLOSSARY[/** @type {keyof typeof GLOSSARY} */ (term.getAttribute("data-term"))];
  return entry ? (
    <div ref={cardRef} class="definition" role="tooltip">
      <strong>{entry[0]}</strong> {entry[1]}
    </div>
  ) : null;
}
