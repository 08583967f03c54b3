// Recomputes the error surface as the current run changes.

import { useEffect, useState } from "preact/hooks";
import { waitUntil } from "../../lib/signals.js";
import { InputError } from "../../rpc/connection.js";
import { runJob } from "../../rpc/jobs.js";
import { showError } from "../../rpc/queue.js";
import { frame, setup } from "../../state/page.js";
import { isPlaying, seekTarget } from "../../state/player.js";
import { pinnedRuns, selectedSlice } from "../../state/surface.js";

/** @import { Setup, Surface } from "../../rpc/rpc.js" */
/**
 * @typedef {{surface: Surface, runSetup: Setup, isCoarse: boolean}} SurfaceResult `isCoarse` if it was
 *   computed during training
 */

/**
 * Between recomputations, training gets a minimum time plus a multiple of the last computation's duration.
 */
const [MIN_IDLE_MS, IDLE_FACTOR] = [300, 4];
/** A computation that finishes sooner than this shows no progress bar. */
const PROGRESS_DELAY_MS = 400;

const wait = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Returns whether the run is playing or seeking, when the surface must leave time for training. */
export const isTraining = () => isPlaying.value || seekTarget.value !== null;

export function useSurface() {
  const [result, setResult] = useState(/** @type {SurfaceResult | null} */ (null));
  const [progress, setProgress] = useState(/** @type {number | null} */ (null));
  const [errorMessage, setErrorMessage] = useState(/** @type {string | null} */ (null));
  const [runSetup, slice, pinned] = [setup.value, selectedSlice.value, pinnedRuns.value];

  useEffect(() => {
    const controller = new AbortController();
    /** @type {Surface | null} */
    let latest = null;

    /** Computes the surface. An intermediate grid is shown only if there is no earlier result. */
    async function computeSurface() {
      const [startTime, isFirst, isCoarse] = [performance.now(), latest === null, isTraining()];
      await runJob(
        "surface.compute_surface",
        () => ({ slice_axes: slice, pinned_runs: pinned, playing: isCoarse }),
        (jobReport, done) => {
          latest = jobReport.surface ?? latest;
          if (latest && (done || (isFirst && jobReport.surface)))
            setResult({ surface: latest, runSetup, isCoarse });
          setProgress(!done && performance.now() - startTime > PROGRESS_DELAY_MS ? jobReport.progress : null);
          setErrorMessage(null);
        },
        controller.signal,
      );
      return { isCoarse, durationMs: performance.now() - startTime };
    }
    async function trackRun() {
      while (!controller.signal.aborted) {
        const { latest_epoch } = frame.value;
        const { isCoarse, durationMs } = await computeSurface();
        await Promise.race([wait(IDLE_FACTOR * durationMs), waitUntil(() => !isTraining())]);
        await wait(MIN_IDLE_MS);
        await waitUntil(
          () =>
            frame.value.latest_epoch !== latest_epoch ||
            (isCoarse && !isTraining()) ||
            controller.signal.aborted,
        );
      }
    }
    trackRun().catch((error) => {
      if (!(error instanceof InputError)) showError(error);
      else if (!controller.signal.aborted) setErrorMessage(error.message);
    });
    return () => controller.abort();
  }, [runSetup, slice, pinned]);

  return {
    result,
    isStale: result !== null && result.runSetup !== runSetup,
    progress,
    errorMessage,
  };
}
