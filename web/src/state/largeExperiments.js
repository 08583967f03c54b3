// Stores experiments that are too large for a link. The URL holds an id, and the file stays in this tab.
// Editing a cell keeps the file unchanged, and adds to a short list of edited rows.
import { deleteTabStorage, readTabStorage, writeTabStorage } from "../lib/tabStorage.js";

/** @import { Source } from "../rpc/rpc.js" */

/** The limit on the total length of the files that are kept for undo and Back. */
const MAX_CACHED_CHARACTERS = 60_000_000;
const getStorageKey = (/** @type {string} */ id) => `xor-lab large ${id}`;
const generateId = () => Math.random().toString(36).slice(2);

/** @type {Map<string, Source>} The least recently used comes first. */
const sourcesById = new Map();
/** The entry in sessionStorage, which has space for about one file. */
let storedEntry = { id: "", file: "", fileName: "", fits: false };

/**
 * Return the id of `source`, registering it if necessary. Equal experiments have the same id.
 * @param {Source} source
 */
export function registerLargeExperiment(source) {
  const serializedRows = JSON.stringify(source.rows);
  const existingEntry = [...sourcesById].find(
    ([, candidate]) => candidate.file === source.file && JSON.stringify(candidate.rows) === serializedRows,
  );
  const id = existingEntry?.[0] ?? generateId();
  sourcesById.delete(id);
  sourcesById.set(id, source);
  return id;
}

/**
 * Write the experiment `id` to sessionStorage, replacing the previous one.
 * @param {string} id
 * @returns {boolean} Whether it was stored, and will therefore survive a reload.
 */
export function storeLargeExperiment(id) {
  const { file = "", rows } = sourcesById.get(id) ?? {};
  if (storedEntry.file !== file) {
    const countFiles = () => new Set([...sourcesById.values()].map((source) => source.file)).size;
    for (const cachedId of sourcesById.keys())
      if (countFiles() * file.length > MAX_CACHED_CHARACTERS) sourcesById.delete(cachedId);
    deleteTabStorage(getStorageKey(storedEntry.fileName));
    const fileName = generateId();
    storedEntry = { ...storedEntry, file, fileName, fits: writeTabStorage(getStorageKey(fileName), file) };
  }
  deleteTabStorage(getStorageKey(storedEntry.id));
  storedEntry.id = id;
  const entry = JSON.stringify({ fileName: storedEntry.fileName, rows });
  return storedEntry.fits && writeTabStorage(getStorageKey(id), entry);
}

/**
 * Return the experiment `id` from memory or from sessionStorage, or undefined if neither has it.
 * @param {string} id
 * @returns {Source | undefined}
 */
export function findLargeExperiment(id) {
  if (sourcesById.has(id)) return sourcesById.get(id);
  const { fileName, rows } = JSON.parse(readTabStorage(getStorageKey(id)) ?? "{}");
  const file = readTabStorage(getStorageKey(fileName));
  if (file) {
    sourcesById.set(id, { file, rows });
    storedEntry = { id, file, fileName, fits: true };
  }
  return sourcesById.get(id);
}
