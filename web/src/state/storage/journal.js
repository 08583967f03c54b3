// A write-ahead journal in localStorage. It is synchronous, so it holds a write whose IndexedDB transaction
// is aborted by a reload. A record is removed once its transaction has committed.
import { tryStorageAccess } from "../../lib/tabStorage.js";

const PREFIX = "xor-lab journal ";

/**
 * @typedef {object} Write
 * @property {string | null} value Null deletes the key.
 * @property {boolean} isProvisional Whether it was made without reading the stored value, in which case it
 *   must not replace that value.
 */

/**
 * Return every key and value in localStorage, or none if it is blocked.
 * @returns {[string, string][]}
 */
export const listLocalStorage = () => tryStorageAccess(() => Object.entries(localStorage)) ?? [];

/**
 * Remove `key` from localStorage, unless its value is no longer `expected`.
 * @param {string} key
 * @param {string} expected
 */
export function removeIfUnchanged(key, expected) {
  tryStorageAccess(() => localStorage.getItem(key) === expected && localStorage.removeItem(key));
}

const serializeWrite = (/** @type {Write} */ { value, isProvisional }) =>
  JSON.stringify({ value, isProvisional });

/** @type {(key: string, write: Write) => void} */
export function addJournalRecord(key, write) {
  tryStorageAccess(() => {
    // If setItem exceeds the quota, an older record must not remain to be replayed.
    localStorage.removeItem(PREFIX + key);
    localStorage.setItem(PREFIX + key, serializeWrite(write));
  });
}

/** @type {(key: string, write: Write) => void} */
export const removeJournalRecord = (key, write) => removeIfUnchanged(PREFIX + key, serializeWrite(write));

/**
 * Return the uncommitted writes with their keys, omitting malformed records.
 * @returns {[string, Write][]}
 */
export function readJournal() {
  return listLocalStorage().flatMap(([key, text]) => {
    const write = key.startsWith(PREFIX) && tryStorageAccess(() => JSON.parse(text));
    return write?.value === null || typeof write?.value === "string"
      ? [[key.slice(PREFIX.length), write]]
      : [];
  });
}
