import { useEffect, useRef, useState } from "preact/hooks";
import { waitUntil } from "../lib/signals.js";
import { isPythonReady, showError } from "./queue.js";

/** How long the previous result remains after a new request, so that a quick replacement does not flicker. */
const STALE_TIMEOUT_MS = 250;

/**
 * Return the result of `query`, or null while it is pending or after it has failed. This hook waits for
 * Python outside the queue, so that it does not block the recording's playback.
 * @template Result
 * @param {(() => Promise<Result>) | null} query If it is null, no request is made.
 * @param {unknown[]} dependencies The query is repeated when one of these changes.
 * @param {object} [options]
 * @param {number} [options.debounceMs] How long `dependencies` must be unchanged before a result is replaced.
 * @param {number | false} [options.pollMs] The interval at which to repeat a query whose result can change by
 *   itself.
 * @param {(result: Result) => void} [options.onResult]
 */
export function useQuery(query, dependencies, { debounceMs = 0, pollMs = false, onResult } = {}) {
  const [result, setResult] = useState(/** @type {Result | null} */ (null));
  const hasResult = useRef(false);
  useEffect(() => {
    if (!query) return;
    let isStale = false;
    const sendRequest = async () => {
      await waitUntil(isPythonReady);
      if (!isStale) handleResult(await query());
    };
    const scheduleQuery = (/** @type {number} */ delayMs) =>
      setTimeout(() => sendRequest().catch(showError), delayMs);
    function handleResult(/** @type {Result} */ latest) {
      if (isStale) return;
      clearTimeout(expiryTimer);
      hasResult.current = true;
      setResult(latest);
      onResult?.(latest);
      if (pollMs) timer = scheduleQuery(pollMs);
    }
    let timer = scheduleQuery(hasResult.current ? debounceMs : 0);
    const expiryTimer = setTimeout(() => setResult(null), debounceMs + STALE_TIMEOUT_MS);
    return () => {
      isStale = true;
      clearTimeout(timer);
      clearTimeout(expiryTimer);
    };
  }, dependencies);
  return result;
}
