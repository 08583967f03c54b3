// The homework sets that were downloaded in this browser, so that a reload or "New set" loses no seed.
import { readStorage, writeStorage } from "../../state/storage/store.js";

/** @typedef {{seed: string, from_page: boolean, delta: "minus" | "plus"}} SetOptions */
/** @typedef {{id: string, firstDownloadedAt: number, options: SetOptions}} StoredSet */

const STORAGE_NAME = "homework sets";

/** @returns {StoredSet[]} the most recently downloaded first */
export const listStoredSets = () => JSON.parse(readStorage(STORAGE_NAME) ?? "[]");

/** @type {(id: string | undefined) => StoredSet | undefined} */
export const findStoredSet = (id) => listStoredSets().find((set) => set.id === id);

/**
 * @param {string} id
 * @param {SetOptions} options other properties, such as the class list, are not stored
 */
export function storeSet(id, { seed, from_page, delta }) {
  const firstDownloadedAt = findStoredSet(id)?.firstDownloadedAt ?? Date.now();
  const latest = { id, firstDownloadedAt, options: { seed, from_page, delta } };
  writeStorage(STORAGE_NAME, JSON.stringify([latest, ...listStoredSets().filter((set) => set.id !== id)]));
}
