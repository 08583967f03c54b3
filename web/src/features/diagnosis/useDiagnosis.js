// Requests a diagnosis when a run fails, when it appears to have stalled, or when the user asks for one.
import { computed, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { loadingState } from "../../rpc/connection.js";
import { runJob } from "../../rpc/jobs.js";
import { queueCall, showError } from "../../rpc/queue.js";
import { diagnosis, isSuspended, latestDiagnosis, runEnding, setup } from "../../state/page.js";
import { isPlaying } from "../../state/player.js";

const STALL_CHECK_MS = 400;

/** The setup of the run for which the user requested a diagnosis. */
export const diagnosisRequestedFor = signal(/** @type {object | null} */ (null));

/** Automatic requests wait for this, so that they do not block the recording while Python loads. */
const isPythonReady = computed(() => !loadingState.value);

export function useDiagnosis() {
  const [stalledSetup, setStalledSetup] = useState(/** @type {object | null} */ (null));
  const isStalled = stalledSetup === setup.value;
  const isRequested =
    runEnding.value === "fault" ||
    (runEnding.value === "open" && diagnosisRequestedFor.value === setup.value);
  const dueDiagnosis =
    isPythonReady.value && (runEnding.value === null ? isStalled && "early" : isRequested && "final");

  useEffect(() => {
    if (!isPlaying.value || isSuspended.value || isStalled || !isPythonReady.value) return;
    const requestSetup = setup.value;
    const checkStalled = () =>
      queueCall("diagnosis.is_stalled", {}).then(
        (hasStalled) => hasStalled && setStalledSetup(requestSetup),
        showError,
      );
    const timer = setInterval(checkStalled, STALL_CHECK_MS);
    return () => clearInterval(timer);
  }, [isPlaying.value, isSuspended.value, isStalled, isPythonReady.value, setup.value]);

  useEffect(() => {
    if (!dueDiagnosis) return;
    const [controller, requestSetup] = [new AbortController(), setup.value];
    /** @type {(card: import("../../rpc/rpc.js").DiagnosisView | null, done: boolean) => void} */
    const onReport = (card, done) => {
      const hasChanged = JSON.stringify(card) !== JSON.stringify(diagnosis.value);
      if (hasChanged && (card || done)) latestDiagnosis.value = { setup: requestSetup, card };
    };
    runJob("diagnosis.start_diagnosis", () => ({}), onReport, controller.signal).catch(showError);
    return () => controller.abort();
  }, [dueDiagnosis, setup.value]);
}
