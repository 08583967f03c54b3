// Wraps one stored value, so that a text field or an editor can bind to it.
import { computed } from "@preact/signals";
import { isPersisted, readStorage, writeStorage } from "./store.js";

/** @typedef {ReturnType<typeof createStoredText>} StoredText */

/**
 * @param {string} name The value's name in store.js.
 * @param {string} [defaultText] The text to use while nothing is stored.
 */
export const createStoredText = (name, defaultText = "") => ({
  text: computed(() => readStorage(name) ?? defaultText),
  isPersisted: computed(() => isPersisted(name)),
  write: (/** @type {string} */ text) => writeStorage(name, text),
});
