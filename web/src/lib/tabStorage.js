// Access to sessionStorage, which lasts as long as the tab. Persistent work is in state/storage/store.js.

/**
 * Call `access` and return its result.
 * @template T
 * @param {() => T} access
 * @returns {T | null} Null if `access` throws, as a storage API does when it is blocked or full.
 */
export function tryStorageAccess(access) {
  try {
    return access();
  } catch {
    return null;
  }
}

/** @type {(key: string) => string | null} */
export const readTabStorage = (key) => tryStorageAccess(() => sessionStorage.getItem(key));

/** @type {(key: string, text: string) => boolean} Returns whether `text` was stored. */
export const writeTabStorage = (key, text) =>
  tryStorageAccess(() => sessionStorage.setItem(key, text)) !== null;

/** @type {(key: string) => void} */
export const deleteTabStorage = (key) => tryStorageAccess(() => sessionStorage.removeItem(key));
