// The shortening of names, such that distinct names stay distinct.

/** @type {(text: string, maxLength: number) => string} */
export const truncate = (text, maxLength) =>
  text.length > maxLength ? `${text.slice(0, Math.max(0, maxLength - 1))}…` : text;

/**
 * Return the length of the prefix that all `names` share.
 * @param {string[]} names At least two distinct names.
 */
function countSharedPrefix(names) {
  let length = 0;
  while (names.every((name) => name[length] === names[0][length])) length++;
  return length;
}

/**
 * Shorten names that truncate to the same text, by eliding their shared prefix up to a word boundary.
 * @param {string[]} names At least two distinct names.
 * @param {number} maxLength
 * @returns {string[]}
 */
function elidePrefix(names, maxLength) {
  const prefix = names[0].slice(0, countSharedPrefix(names));
  const start = prefix.search(/[^\s_=→.-]*$/) || prefix.length;
  const suffixes = shortenNames(
    names.map((name) => name.slice(start)),
    maxLength - 1,
  );
  const headLength = Math.max(0, maxLength - 1 - Math.max(...suffixes.map((suffix) => suffix.length)));
  const head = prefix.slice(0, headLength).trimEnd();
  return names.map((name, index) =>
    name.length > maxLength ? `${head}…${suffixes[index].replace(/^…/, "")}` : name,
  );
}

/**
 * Return a label for each of `names`. Labels are equal only where the names are, and are numbered as a last
 * resort.
 * @param {string[]} names
 * @param {number} maxLength In characters. A numbered label exceeds it only if the number alone does.
 */
export function shortenNames(names, maxLength) {
  const [unique, limit] = [[...new Set(names)], Math.max(2, maxLength)];
  const groups = /** @type {Map<string, string[]>} */ (new Map());
  for (const name of unique) {
    const label = truncate(name, limit);
    groups.set(label, [...(groups.get(label) ?? []), name]);
  }
  const labels = /** @type {Map<string, string>} */ (new Map());
  for (const [label, group] of groups) {
    const elided = group.length > 1 ? elidePrefix(group, limit) : [label];
    for (const [index, name] of group.entries()) labels.set(name, elided[index]);
  }
  if (new Set(labels.values()).size < unique.length) {
    for (const [index, name] of unique.entries()) {
      const suffix = `…${index + 1}`;
      if (name.length > limit) labels.set(name, name.slice(0, Math.max(0, limit - suffix.length)) + suffix);
    }
  }
  return names.map((name) => labels.get(name) ?? name);
}
