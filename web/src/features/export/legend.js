// Redraws a figure's HTML legends in SVG, from their computed styles.
import { cloneWithStyles, createSvgElement } from "./svg.js";

/** @typedef {{width: number, shape: SVGElement}} LegendItem drawn from x = 0, and centred on y = 0 */

export const FONT_FAMILY = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
const [LINE_HEIGHT, ITEM_GAP, ENTRY_GAP] = [20, 5, 14];

/**
 * @param {string} text
 * @param {{size: number, fill: string, weight?: number}} style
 * @returns {LegendItem}
 */
export function createTextItem(text, { size, fill, weight = 400 }) {
  const context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  context.font = `${weight} ${size}px ${FONT_FAMILY}`;
  const shape = createSvgElement(
    "text",
    { y: size * 0.35, "font-size": size, "font-weight": weight, fill },
    text,
  );
  return { width: context.measureText(text).width, shape };
}

/**
 * Converts a legend key to SVG. A key is an inline SVG, a line drawn as a top border, or a filled shape.
 * @param {Element} keyElement
 * @returns {LegendItem}
 */
function createSwatch(keyElement) {
  const { width, height } = keyElement.getBoundingClientRect();
  const style = getComputedStyle(keyElement);
  const [borderColor, borderWidth] = [style.borderTopColor, Number.parseFloat(style.borderTopWidth)];
  if (keyElement instanceof SVGElement)
    return {
      width,
      shape: createSvgElement("g", { transform: `translate(0 ${-height / 2})` }, cloneWithStyles(keyElement)),
    };
  if (height <= borderWidth + 0.5) {
    const dashes = { dashed: "6 3", dotted: "2 3" }[style.borderTopStyle] ?? "none";
    const line = {
      d: `M0 0H${width}`,
      stroke: borderColor,
      "stroke-width": height,
      "stroke-dasharray": dashes,
    };
    return { width, shape: createSvgElement("path", line) };
  }
  const isSolid = 2 * borderWidth >= height;
  const inset = isSolid ? 0 : borderWidth;
  const box = { x: inset / 2, y: (inset - height) / 2, width: width - inset, height: height - inset };
  const rx = Math.min(Number.parseFloat(style.borderTopLeftRadius), width / 2);
  const paint = {
    fill: isSolid ? borderColor : style.backgroundColor,
    stroke: borderColor,
    "stroke-width": inset,
  };
  return { width, shape: createSvgElement("rect", { ...box, rx, ...paint }) };
}

/**
 * Returns the entries of `legend`. Each key, and each element that contains text, starts a new entry.
 * @param {Element} legend
 * @returns {LegendItem[][]}
 */
export function getLegendEntries(legend) {
  /** @type {LegendItem[][]} */
  const entries = [];
  let [entry, text] = [/** @type {LegendItem[]} */ ([]), ""];
  function flushEntry() {
    if (text.trim())
      entry.push(createTextItem(text.trim(), { size: 12.5, fill: getComputedStyle(legend).color }));
    if (entry.length) entries.push(entry);
    [entry, text] = [[], ""];
  }
  for (const child of legend.childNodes) {
    const isSwatchLabel =
      entry.length > 0 && !text.trim() && child instanceof Element && child.matches(".term");
    if (!(child instanceof Element) || isSwatchLabel) text += child.textContent;
    else if (child instanceof SVGElement || !child.textContent) {
      flushEntry();
      const { width, shape } = createSwatch(child);
      entry.push({
        width,
        shape: createSvgElement("g", { opacity: getComputedStyle(child).opacity }, shape),
      });
    } else {
      flushEntry();
      entries.push(...getLegendEntries(child));
    }
  }
  flushEntry();
  return entries;
}

/**
 * Lays out `entries` in rows no wider than `maxWidth`, and returns the SVG group and its size.
 * @param {LegendItem[][]} entries
 * @param {number} maxWidth
 */
export function layoutEntries(entries, maxWidth) {
  const shapes = [];
  let [x, height, width] = [0, entries.length ? LINE_HEIGHT : 0, 0];
  for (const entry of entries) {
    const entryWidth = entry.reduce((sum, item) => sum + item.width + ITEM_GAP, -ITEM_GAP);
    if (x > 0 && x + entryWidth > maxWidth) [x, height] = [0, height + LINE_HEIGHT];
    width = Math.max(width, x + entryWidth);
    for (const item of entry) {
      shapes.push(
        createSvgElement(
          "g",
          { transform: `translate(${x.toFixed(1)} ${height - LINE_HEIGHT / 2})` },
          item.shape,
        ),
      );
      x += item.width + ITEM_GAP;
    }
    x += ENTRY_GAP - ITEM_GAP;
  }
  return { width, height, shape: createSvgElement("g", {}, ...shapes) };
}
