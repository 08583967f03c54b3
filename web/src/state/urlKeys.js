// The keys of the URL fragment that the page reads and writes. Python reads the others, which are the
// experiment's.

/**
 * @template Value
 * @typedef {object} UrlKey
 * @property {(texts: string[]) => Value | null} parse Takes the text of each occurrence of the key, of which
 *   there is at least one. A result of null selects the default.
 * @property {(value: NonNullable<Value>) => UrlParams[string]} format A result of null omits the key.
 * @property {Value} default The value when the key is absent. It is not written to the URL.
 * @property {"option" | "experiment"} [scope] An `option` configures the page, and is written back unchanged.
 *   An `experiment` key is part of the link that Python reads. Other keys hold the user's position and
 *   selections.
 */

/**
 * Formatted values by key. A list repeats its key for each item, and null or undefined omits the key.
 * @typedef {Record<string, string | number | string[] | null | undefined>} UrlParams
 */

/** A larger step or phase number is clamped to this. */
const MAX_ORDINAL = 1e6;

/** @type {UrlKey<string | null>} */
const TEXT = { parse: ([text]) => text, format: (text) => text, default: null };

/** @type {UrlKey<string[]>} Each item has its own occurrence of the key. */
const TEXT_LIST = { parse: (texts) => texts, format: (texts) => texts, default: [] };

/** @type {UrlKey<string[]>} Names are separated by commas or spaces. */
const NAME_LIST = {
  parse: (texts) => texts.flatMap((text) => text.split(/[, ]/)).filter(Boolean),
  format: (names) => names.join() || null,
  default: [],
};

/**
 * The URL counts from 1, and the value from 0. The caller checks its range.
 * @type {UrlKey<number | undefined>}
 */
const INDEX = { parse: ([text]) => Number(text) - 1, format: (index) => index + 1, default: undefined };

/**
 * An INDEX that Python clamps, so it need only be a non-negative integer.
 * @type {UrlKey<number | undefined>}
 */
const CLAMPED_INDEX = {
  ...INDEX,
  parse([text]) {
    const index = Math.min(Number.parseInt(text, 10), MAX_ORDINAL) - 1;
    return index >= 0 ? index : null;
  },
};

/** @type {UrlKey<number[] | undefined>} */
const INDEX_LIST = {
  parse: ([text]) => text.split(",").map((item) => Number(item) - 1),
  format: (indices) => indices.map((index) => index + 1).join(),
  default: undefined,
};

/** @type {UrlKey<number[] | null>} */
const ANGLE_PAIR = {
  parse([text]) {
    const angles = text.split(",").map(Number);
    return angles.length === 2 && angles.every(Number.isFinite) ? angles : null;
  },
  format: (angles) => angles.join(),
  default: null,
};

/** Every key, in the order in which it is written. */
export const URL_KEYS = {
  /** The id of an experiment that is too large for a link. See largeExperiments.js. */
  large: TEXT,
  /** Whether the page has the compact layout for an iframe. The key's text is ignored. */
  embed: /** @type {UrlKey<boolean>} */ ({
    parse: () => true,
    format: () => 1,
    default: false,
    scope: "option",
  }),
  /** The regions and panels to show. */
  panels: /** @type {UrlKey<string[]>} */ ({ ...NAME_LIST, scope: "option" }),
  /** The settings that the user cannot change. */
  lock: /** @type {UrlKey<string[]>} */ ({ ...NAME_LIST, scope: "option" }),
  theme: /** @type {UrlKey<string>} */ ({
    parse: ([text]) => text || null,
    format: (text) => text,
    default: "auto",
    scope: "option",
  }),
  /** The epoch. */
  at: /** @type {UrlKey<number>} */ ({
    parse: ([text]) => Number(text),
    format: (epoch) => epoch,
    default: 0,
    scope: "experiment",
  }),
  /** The open panel. */
  panel: TEXT,
  /** The selected row of the table. */
  row: INDEX,
  /** The text of each input in Try it. */
  try: TEXT_LIST,
  /** The two inputs on the axes of the input plane. */
  axes: INDEX_LIST,
  /** The output that the input plane shows. The first is not written. */
  output: /** @type {UrlKey<number | undefined>} */ ({
    ...INDEX,
    format: (index) => (index ? index + 1 : null),
  }),
  /** The chart beside the results. */
  picture: TEXT,
  /** The id of the selected unit or weight. */
  select: TEXT,
  /** The step of the arithmetic, within an update. */
  step: CLAMPED_INDEX,
  /** The phase of the diagram, within an update. */
  phase: CLAMPED_INDEX,
  /** The sign convention for δ. */
  delta: /** @type {UrlKey<"minus" | "plus">} */ ({
    parse: ([text]) => (text === "plus" ? text : null),
    format: (sign) => sign,
    default: "minus",
  }),
  /** The slice of the error surface. */
  slice: TEXT,
  /** The rotation and tilt of the 3D error surface, in degrees. */
  turn: ANGLE_PAIR,
  /** The runs that are pinned on the error surface. */
  kept: TEXT_LIST,
  /** The id of the open lesson, or LINK_LESSON_PREFIX followed by the packed lesson. */
  lesson: TEXT,
  /** The stage of that lesson. */
  stage: INDEX,
};

/** @typedef {{[Key in keyof typeof URL_KEYS]: (typeof URL_KEYS)[Key]["default"]}} UrlValues */

const ENTRIES = /** @type {[keyof UrlValues, UrlKey<unknown>][]} */ (Object.entries(URL_KEYS));

export const OPTION_KEYS = ENTRIES.filter(([, { scope }]) => scope === "option").map(([key]) => key);

/** Return whether `key` is read by the page, and therefore is not part of the experiment's link. */
export const isPageKey = (/** @type {string} */ key) =>
  ENTRIES.some(([name, { scope }]) => name === key && scope !== "experiment");

/**
 * Return the value of every key in `params`, or its default if it is absent or malformed.
 * @param {URLSearchParams} params
 */
export function parseUrlValues(params) {
  const entries = ENTRIES.map(([key, spec]) => [
    key,
    (params.has(key) ? spec.parse(params.getAll(key)) : null) ?? spec.default,
  ]);
  return /** @type {UrlValues} */ (Object.fromEntries(entries));
}

/**
 * Format each of `values` for `formatFragment`. A missing or default value becomes null.
 * @param {Partial<UrlValues>} values
 * @returns {UrlParams}
 */
export function formatUrlValues(values) {
  const entries = ENTRIES.filter(([key]) => key in values).map(([key, spec]) => {
    const value = values[key] ?? null;
    return [key, value === null || value === spec.default ? null : spec.format(value)];
  });
  return Object.fromEntries(entries);
}
