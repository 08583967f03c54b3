/**
 * Return a timer that calls `onTimeout` when `timeoutSeconds` pass without a call to `reset`. It counts ticks
 * instead of reading the clock, so it does not fire when a laptop wakes from sleep.
 * @param {number} timeoutSeconds
 * @param {() => void} onTimeout
 */
export function createWatchdog(timeoutSeconds, onTimeout) {
  let elapsedSeconds = 0;
  const timer = setInterval(() => {
    elapsedSeconds += 1;
    if (elapsedSeconds === timeoutSeconds) onTimeout();
  }, 1000);
  return {
    reset() {
      elapsedSeconds = 0;
    },
    stop: () => clearInterval(timer),
  };
}
