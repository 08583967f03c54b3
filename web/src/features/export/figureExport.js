// Exports a figure as an SVG or PNG image, with its title, legend and background.
import { createTextItem, FONT_FAMILY, getLegendEntries, layoutEntries } from "./legend.js";
import { cloneWithStyles, createSvgElement } from "./svg.js";

const [MARGIN, GAP] = [14, 6];
/** A PNG's longer side, in pixels: enough to fill a slide. */
const PNG_SIZE = 2400;

/** @param {HTMLElement} figure */
export const findFigureSvg = (figure) => figure.querySelector(".graphic svg");

/** @param {HTMLElement} figure */
export function getFigureTitle(figure) {
  const name = (figure.dataset.figure ?? "").replaceAll("-", " ");
  return figure.querySelector("h2, h3, h4")?.textContent ?? name.charAt(0).toUpperCase() + name.slice(1);
}

/**
 * @param {HTMLElement} figure
 * @param {string} caption written after the title
 */
export function toSvg(figure, caption) {
  const drawing = /** @type {Element} */ (findFigureSvg(figure));
  const { width: drawingWidth, height: drawingHeight } = drawing.getBoundingClientRect();
  const getColor = (/** @type {string} */ name) => getComputedStyle(figure).getPropertyValue(name).trim();
  const copy = cloneWithStyles(drawing);
  copy.setAttribute("width", String(drawingWidth));
  copy.setAttribute("height", String(drawingHeight));
  copy.setAttribute("overflow", "visible");

  const heading = [
    [createTextItem(getFigureTitle(figure), { size: 15, weight: 600, fill: getColor("--text") })],
  ];
  if (caption) heading.push([createTextItem(caption, { size: 12.5, fill: getColor("--text-muted") })]);
  const parts = [
    layoutEntries(heading, drawingWidth),
    { width: drawingWidth, height: drawingHeight, shape: copy },
    layoutEntries(
      [...figure.querySelectorAll(".legend, figcaption > .hint")].flatMap(getLegendEntries),
      drawingWidth,
    ),
  ];
  let top = MARGIN;
  const groups = parts.map(({ height, shape }) => {
    const group = createSvgElement("g", { transform: `translate(${MARGIN} ${top})` }, shape);
    top += height + GAP;
    return group;
  });
  const width = Math.ceil(Math.max(...parts.map((part) => part.width)) + 2 * MARGIN);
  const height = Math.ceil(top - GAP + MARGIN);
  const root = createSvgElement(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT_FAMILY, role: "img" },
    createSvgElement("title", {}, getFigureTitle(figure)),
    createSvgElement("rect", { width, height, fill: getColor("--background") }),
    ...groups,
  );
  return new XMLSerializer().serializeToString(root);
}

/**
 * Rasterises `svg`. The image uses a `data:` URL, because a strict CSP blocks `blob:` URLs.
 * @param {string} svg
 * @returns {Promise<{blob: Blob, imageUrl: string}>}
 */
export async function toPng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const scale = PNG_SIZE / Math.max(image.width, image.height);
  const size = { width: Math.round(image.width * scale), height: Math.round(image.height * scale) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d")?.drawImage(image, 0, 0, size.width, size.height);
  return {
    blob: await new Promise((resolve) => canvas.toBlob((blob) => blob && resolve(blob))),
    imageUrl: image.src,
  };
}
