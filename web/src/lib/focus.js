/**
 * Focus `element`, unless the user is in a field. Use this after an asynchronous operation, during which the
 * user may have started to type.
 * @param {HTMLElement | null | undefined} element
 * @param {FocusOptions} [options]
 */
export function focusUnlessEditing(element, options) {
  const { activeElement } = document;
  // The code editor is in a shadow root.
  const focusedElement = activeElement?.shadowRoot?.activeElement ?? activeElement;
  if (!focusedElement?.matches(":read-write, select, [type=range]")) element?.focus(options);
}
