// The user's work, as text by name. It is persisted in IndexedDB, since Moodle clears localStorage at every
// login. Reads are synchronous and reactive: they come from a cache of signals, which other tabs update too.
import { batch, computed, signal } from "@preact/signals";
import { createStore, entries, promisifyRequest } from "idb-keyval";
import { tryStorageAccess } from "../../lib/tabStorage.js";
import { getSiteFormat } from "../../runtime/site.js";
import { isPreview } from "../visibility.js";
import { addJournalRecord, readJournal, removeIfUnchanged, removeJournalRecord } from "./journal.js";
import { readLegacyItems } from "./legacy.js";

/** @import { Write } from "./journal.js" */

/** The maximum time that the page waits for IndexedDB, which can leave a request unanswered. */
const TIMEOUT_MS = 5_000;

const database = createStore("xor-lab", "work");
// The preview in Share shows what a new visitor would see, so it uses only the cache.
const channel = isPreview ? null : tryStorageAccess(() => new BroadcastChannel("xor-lab work"));

/**
 * The id that scopes every name: "" for the anonymous user, and null until a SCORM package has asked its
 * course.
 */
export const studentId = signal(getSiteFormat() === "scorm" ? null : "");
/** Increments when the work is cleared, in this tab or another. State derived from the work resets on it. */
export const clearCount = signal(0);

/** @type {Map<string, import("@preact/signals").Signal<string | null>>} */
const cache = new Map();
/** @type {Map<string, Write>} The writes that wait for the database to be read, by key. */
const deferredWrites = new Map();
const isDatabaseRead = signal(false);
const isLoadSettled = signal(false);
const failedKeys = signal(/** @type {string[]} */ ([]));

/** Whether the stored work can be shown and edited. */
export const isStorageReady = computed(() => isLoadSettled.value && studentId.value !== null);

/** @type {(name: string, owner?: string | null) => string} */
const formatKey = (name, owner = studentId.value) => JSON.stringify([owner, name]);

/** @param {string} key */
function getCached(key) {
  const cached = cache.get(key) ?? signal(/** @type {string | null} */ (null));
  cache.set(key, cached);
  return cached;
}

/**
 * Resolves to false if `promise` rejects or exceeds TIMEOUT_MS.
 * @type {(promise: Promise<boolean>) => Promise<boolean>}
 */
const settleWithinTimeout = (promise) =>
  new Promise((resolve) => {
    promise.then(resolve, () => resolve(false));
    setTimeout(resolve, TIMEOUT_MS, false);
  });

/**
 * @param {string} key
 * @param {Write} write
 * @returns {Promise<boolean>} Whether the transaction committed.
 */
async function commitWrite(key, write) {
  let isCommitted = true;
  try {
    await database("readwrite", (store) => {
      if (write.value === null) store.delete(key);
      else store.put(write.value, key);
      // An automatic commit waits for the request's result, which a closing page never receives.
      store.transaction.commit();
      return promisifyRequest(store.transaction);
    });
    removeJournalRecord(key, write);
  } catch {
    isCommitted = false;
  }
  if (failedKeys.value.includes(key) === isCommitted)
    failedKeys.value = isCommitted
      ? failedKeys.value.filter((other) => other !== key)
      : [...failedKeys.value, key];
  return isCommitted;
}

/** @type {(key: string, write: Write) => void} */
function cacheWrite(key, write) {
  if (!isDatabaseRead.peek()) deferredWrites.set(key, write);
  getCached(key).value = write.value;
}

/**
 * Apply `write` to the journal, other tabs, the database and the cache.
 * @param {string} key
 * @param {Write} write
 * @returns {Promise<boolean>} Whether it was committed.
 */
async function applyWrite(key, write) {
  if (!isPreview) addJournalRecord(key, write);
  if (!write.isProvisional) channel?.postMessage({ key, write });
  const isCommitted = isDatabaseRead.peek() && commitWrite(key, write);
  cacheWrite(key, write); // This comes last, because a subscriber may write the same key.
  return isCommitted;
}

/**
 * A component or an effect that calls this subscribes to the value.
 * @type {(name: string) => string | null}
 */
export const readStorage = (name) => getCached(formatKey(name)).value;

/**
 * @param {string} name
 * @param {string | null} value Null deletes it.
 */
export function writeStorage(name, value) {
  const key = formatKey(name, studentId.peek());
  if (getCached(key).peek() === value) return;
  const isProvisional = !isDatabaseRead.peek() && (deferredWrites.get(key)?.isProvisional ?? true);
  applyWrite(key, { value, isProvisional });
}

/**
 * Returns false if the database is unavailable, or rejected the last write of `name`.
 * @type {(name: string) => boolean}
 */
export const isPersisted = (name) => isDatabaseRead.value && !failedKeys.value.includes(formatKey(name));

/**
 * Delete all of the anonymous user's work, in every tab.
 * @returns {Promise<boolean>} Whether the database confirmed the deletion.
 */
export function clearAnonymousWork() {
  const prefix = formatKey("", "").slice(0, -'"]'.length);
  const keys = [...cache.keys()].filter((key) => key.startsWith(prefix));
  for (const { legacyKey, owner, value } of isPreview ? [] : readLegacyItems())
    if (owner === "") removeIfUnchanged(legacyKey, value);
  const deletions = batch(() => {
    clearCount.value++;
    return keys.map((key) => applyWrite(key, { value: null, isProvisional: false }));
  });
  channel?.postMessage({ isCleared: true });
  return settleWithinTimeout(Promise.all(deletions).then((results) => results.every(Boolean)));
}

/** Fill the cache from the database, replay the journal, and migrate the legacy items. */
async function loadDatabase() {
  const legacyItems = new Map(readLegacyItems().map((item) => [formatKey(item.name, item.owner), item]));
  for (const [key, { value }] of legacyItems) cacheWrite(key, { value, isProvisional: true });
  for (const [key, write] of readJournal()) cacheWrite(key, write);

  const stored = new Map(/** @type {[string, string][]} */ (await entries(database)));
  batch(() => {
    for (const [key, write] of deferredWrites) {
      if (write.isProvisional && (stored.get(key) ?? write.value) !== write.value) {
        // A legacy item that conflicts stays in localStorage, for the older copy of the lab that wrote it.
        removeJournalRecord(key, write);
        continue;
      }
      stored.delete(key);
      const item = legacyItems.get(key);
      commitWrite(key, write).then(
        (isCommitted) => isCommitted && item && removeIfUnchanged(item.legacyKey, item.value),
      );
    }
    for (const [key, value] of stored) getCached(key).value = value;
    deferredWrites.clear();
    isDatabaseRead.value = true;
  });
  return true;
}

channel?.addEventListener("message", ({ data }) => {
  if (!data.isCleared) cacheWrite(data.key, data.write);
  else if (studentId.value === "") clearCount.value++;
});

/**
 * Resolves when the database has been read, has failed or has timed out. A late result still fills the cache.
 */
export const storageLoaded = (isPreview ? Promise.resolve() : settleWithinTimeout(loadDatabase())).then(
  () => {
    isLoadSettled.value = true;
  },
);
