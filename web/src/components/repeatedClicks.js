// A double click, or a held Enter, activates a control once. A button opts out with `data-repeatable`.

const CONTROLS = "button, [role=button], [role=application]";

/** @param {Event} event */
const isSingleAction = ({ target }) =>
  target instanceof Element && target.closest(CONTROLS)?.hasAttribute("data-repeatable") === false;

/** @param {Event} event */
function cancelEvent(event) {
  event.preventDefault();
  event.stopPropagation();
}

export function ignoreRepeatedClicks() {
  // The first click may move or remove its control, so that the second lands on another element.
  let wasSingleAction = false;

  /** @param {MouseEvent} event its `detail` is the click count, or 0 for a click by keyboard or script */
  function filterClick(event) {
    if (event.detail === 1) wasSingleAction = isSingleAction(event);
    else if (event.detail > 1 && (wasSingleAction || isSingleAction(event))) cancelEvent(event);
  }
  /** @param {KeyboardEvent} event */
  function filterKey(event) {
    if (event.repeat && event.key === "Enter" && isSingleAction(event)) cancelEvent(event);
  }
  // Cancelling `mousedown` keeps the focus where the first click put it.
  addEventListener("mousedown", filterClick, { capture: true });
  addEventListener("click", filterClick, { capture: true });
  addEventListener("keydown", filterKey, { capture: true });
}
