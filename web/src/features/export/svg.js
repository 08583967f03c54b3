// Builds self-contained SVG. Styles become attributes, which presentation software reads and a strict CSP
// allows.

/** The inherited properties that charts use, with their initial values. */
const INHERITED_DEFAULTS = {
  fill: "",
  "fill-opacity": "1",
  "fill-rule": "nonzero",
  stroke: "none",
  "stroke-width": "1",
  "stroke-opacity": "1",
  "stroke-dasharray": "none",
  "stroke-dashoffset": "0",
  "stroke-linecap": "butt",
  "stroke-linejoin": "miter",
  "paint-order": "normal",
  "shape-rendering": "auto",
  "font-size": "",
  "font-style": "normal",
  "font-weight": "400",
  "text-anchor": "start",
  "dominant-baseline": "auto",
  visibility: "visible",
};
const NON_INHERITED_DEFAULTS = { opacity: "1", "stop-color": "rgb(0, 0, 0)" };
const PAGE_ONLY_ATTRIBUTE = /^(class|style|role|tabindex|vector-effect|aria-.*|data-.*)$/;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Returns a deep copy of `source` with its computed styles as attributes.
 * @param {Element} source
 * @param {Record<string, string>} inherited the property values of its parent
 * @returns {SVGElement}
 */
export function cloneWithStyles(source, inherited = INHERITED_DEFAULTS) {
  const style = getComputedStyle(source);
  const defaults = { ...inherited, ...NON_INHERITED_DEFAULTS };
  const values = Object.fromEntries(
    Object.keys(defaults).map((name) => [
      name,
      style.getPropertyValue(name).replaceAll("px", "").replace("rgba(0, 0, 0, 0)", "none"),
    ]),
  );
  // A non-scaling stroke would be too thin when enlarged, so convert it to its displayed width.
  if (source instanceof SVGGraphicsElement && style.vectorEffect === "non-scaling-stroke") {
    const { a, b } = source.getScreenCTM() ?? new DOMMatrix();
    for (const name of ["stroke-width", "stroke-dasharray"])
      values[name] = values[name].replace(/[\d.]+/g, (size) =>
        (Number(size) / Math.hypot(a, b)).toPrecision(4),
      );
  }
  const sourceAttributes = [...source.attributes].filter(
    ({ name }) => !PAGE_ONLY_ATTRIBUTE.test(name) && !(name in defaults),
  );
  const children = [...source.childNodes].flatMap((child) => {
    if (!(child instanceof Element)) return [child.cloneNode()];
    return getComputedStyle(child).display === "none" ? [] : [cloneWithStyles(child, values)];
  });
  const attributes = [
    ...sourceAttributes.map(({ name, value }) => [name, value]),
    ...Object.entries(values).filter(([name, value]) => value !== /** @type {any} */ (defaults)[name]),
  ];
  return createSvgElement(source.tagName, Object.fromEntries(attributes), ...children);
}
