// Connects the network diagram to the page's selection of units and weights.
import { hoveredElement, selectElement, selectedElement } from "../state/page.js";

/** Returns the props with which `Network` shows and changes the selection. */
export const getSelectionProps = () => ({
  selected: selectedElement.value,
  hovered: hoveredElement.value,
  onSelect: selectElement,
  onHover: (/** @type {string | null} */ element) => (hoveredElement.value = element),
});

/**
 * Clears the selection from a button that is then removed, and returns keyboard focus to the diagram.
 * @param {{currentTarget: Element}} event
 */
export function clearSelection({ currentTarget }) {
  const tabStop = document.querySelector('.network [tabindex="0"]');
  if (tabStop instanceof SVGElement && currentTarget.matches(":focus-visible")) tabStop.focus();
  selectElement(null);
}
