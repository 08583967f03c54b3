// The ids of a network's elements, which are its units and weights. Python uses the same ids. "1.0" is unit 0
// of layer 1, and "1.0.2" is that unit's weight from unit 2 of the previous layer. A source index equal to
// the size of the previous layer denotes the bias.

/** @param {number[]} indices The layer and the unit, followed by the source for a weight. */
export const toElementId = (...indices) => indices.join(".");

/** @param {string} element */
export const parseElementId = (element) => element.split(".").map(Number);

/**
 * Return whether `element` is `container` itself, or a weight into the unit `container`.
 * @param {string} element
 * @param {string | null} container
 */
export const isPartOf = (element, container) => `${element}.`.startsWith(`${container}.`);

/**
 * Return the names of the sources of `layer`, in the order of a unit's weights.
 * @param {import("../rpc/rpc.js").Setup} setup
 * @param {number} layer
 */
export const getSourceNames = ({ names, has_bias }, layer) =>
  layer ? [...names[layer - 1], ...(has_bias ? ["bias"] : [])] : [];

/**
 * Return the full name of `element`, such as "Weight x1 → h2".
 * @param {string} element
 * @param {string[][]} names The unit names of each layer.
 * @returns {string | null} Null if the network has no such element.
 */
export function describeElement(element, names) {
  if (!/^\d+\.\d+(\.\d+)?$/.test(element)) return null;
  const [layer, unit, source] = parseElementId(element);
  const name = names[layer]?.[unit];
  if (name === undefined) return null;
  if (source === undefined) return `${layer ? "Unit" : "Input"} ${name}`;
  if (layer === 0 || source > names[layer - 1].length) return null;
  return source === names[layer - 1].length
    ? `Bias of ${name}`
    : `Weight ${names[layer - 1][source]} → ${name}`;
}

/**
 * Return a short label for a weight or bias, such as "x1 → h2", or "" if the network has no such element.
 * @param {string} element
 * @param {string[][]} names The unit names of each layer.
 */
export function getWeightLabel(element, names) {
  const [layer, unit, source] = parseElementId(element);
  const [sourceName, unitName] = [names[layer - 1]?.[source], names[layer]?.[unit]];
  return sourceName === undefined || unitName === undefined
    ? (describeElement(element, names) ?? "")
    : `${sourceName} → ${unitName}`;
}
