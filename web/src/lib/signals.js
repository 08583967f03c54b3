// Utilities for Preact signals.
import { computed } from "@preact/signals";

/**
 * Return a promise that resolves when `condition` is true.
 * @param {() => boolean} condition It is evaluated again whenever a signal that it reads changes.
 * @returns {Promise<void>}
 */
export function waitUntil(condition) {
  if (condition()) return Promise.resolve();
  return new Promise((resolve) => {
    const unsubscribe = computed(condition).subscribe((isMet) => {
      if (!isMet) return;
      unsubscribe();
      resolve();
    });
  });
}
