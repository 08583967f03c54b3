// Support for browsers' automatic translation, which would otherwise stop the page's text from updating.
import { options } from "preact";

const LITERAL_TAGS = ["code", "pre", "kbd"];
/** Two adjacent letters count as a word, so "x1", "E = 0.25" and "∂E/∂w" contain none. */
const WORD_PATTERN = /\p{L}\p{L}/u;

/** @param {unknown} children */
function areSymbols(children) {
  const parts = Array.isArray(children) ? children : [children];
  if (!parts.every((part) => typeof part === "string" || typeof part === "number")) return false;
  const text = parts.join(" ").trim();
  return text !== "" && !WORD_PATTERN.test(text);
}

/** Mark code, and any element that holds only numbers and symbols, as translate="no". */
function markUntranslatable() {
  const previousHook = options.vnode;
  options.vnode = (vnode) => {
    const { type, props } = /** @type {import("preact").VNode<{translate?: boolean | "no"}>} */ (vnode);
    if (typeof type === "string" && (LITERAL_TAGS.includes(type) || areSymbols(props.children))) {
      // In HTML `translate` is a boolean property, for which "no" would be truthy. SVG has only the
      // attribute.
      props.translate = type === "text" || type === "tspan" ? "no" : false;
    }
    previousHook?.(vnode);
  };
}

/**
 * Keep Preact's text nodes under `root` attached. A translator replaces text nodes with <font> elements, but
 * Preact continues to write to the original nodes, so each one is reinserted with empty text. When Preact
 * changes one, the translation of its parent is removed, and the browser translates the new text.
 * @param {Element} root
 */
function preserveTextNodes(root) {
  /** @type {WeakMap<Node, Map<Text, string>>} The original text of each text node of a translated element. */
  const originalTexts = new WeakMap();
  const isFont = (/** @type {Node} */ node) => node.nodeName === "FONT";

  /** @param {Node} element */
  function removeTranslation(element) {
    for (const [node, text] of originalTexts.get(element) ?? []) node.data = text;
    if (!originalTexts.delete(element)) return;
    for (const font of [...element.childNodes].filter(isFont)) font.remove();
  }

  /** @param {MutationRecord} record */
  function restoreTextNodes({ target, removedNodes, addedNodes, previousSibling, nextSibling }) {
    const fallbackAnchor =
      previousSibling?.parentNode === target ? previousSibling.nextSibling : target.firstChild;
    const anchor = [addedNodes[0], nextSibling].find((node) => node?.parentNode === target) ?? fallbackAnchor;
    for (const node of removedNodes) {
      if (!(node instanceof Text) || node.isConnected) continue;
      const texts = originalTexts.get(target) ?? new Map();
      originalTexts.set(target, texts.set(node, texts.get(node) ?? node.data));
      node.data = "";
      target.insertBefore(node, anchor);
      observer.observe(node, { characterData: true });
    }
  }

  const observer = new MutationObserver((records) => {
    const translatedElements = new Set(
      records.flatMap(({ target, addedNodes }) => ([...addedNodes].some(isFont) ? target : [])),
    );
    const changedElements = new Set();
    for (const record of records.reverse()) {
      const { target } = record;
      if (translatedElements.has(target)) restoreTextNodes(record);
      else if (!(target instanceof Text)) changedElements.add(target);
      else if (target.parentNode && originalTexts.get(target.parentNode)?.delete(target))
        changedElements.add(target.parentNode);
    }
    changedElements.forEach(removeTranslation);
    observer.takeRecords(); // Discard the records of the mutations that this callback made.
  });
  observer.observe(root, { childList: true, subtree: true });
}

/**
 * Make the content of `root` safe to translate. Call this before the first render.
 * @param {Element} root
 */
export function enableTranslation(root) {
  markUntranslatable();
  preserveTextNodes(root);
}
