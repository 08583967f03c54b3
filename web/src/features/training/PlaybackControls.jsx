import { computed } from "@preact/signals";
import { UndoBar } from "../../components/UndoBar.jsx";
import { formatInteger } from "../../lib/format.js";
import { loadingState } from "../../rpc/connection.js";
import { showError } from "../../rpc/queue.js";
import { beginRun, restart, train } from "../../state/experiment.js";
import { isLocked, isRegionVisible } from "../../state/options.js";
import { frame, lessonStage } from "../../state/page.js";
import { isFramePending } from "../../state/pending.js";
import { SPEEDS } from "../../state/playback/speeds.js";
import { epochProgress, isPlayerStalled, isPlaying, pause, seekTarget, speed } from "../../state/player.js";
import { isUsingRecording } from "../../state/startup.js";
import { DiagnosisLink } from "../diagnosis/Diagnosis.jsx";
import { QuickSettings } from "./QuickSettings.jsx";
import { StepControl } from "./StepControl.jsx";

/** Screen readers announce every change to this text, so it omits the epoch during training. */
const statusText = computed(() => {
  if (loadingState.value?.failed) return "Python did not load";
  if (loadingState.value && !isUsingRecording.value)
    return isPlaying.value ? "Training starts once Python is ready" : "Getting ready";
  if (loadingState.value && (isFramePending.value || isPlayerStalled.value))
    return isPlaying.value ? "Training goes on once Python is ready" : "That will show once Python is ready";
  if (isPlaying.value) return "Training…";
  if (seekTarget.value !== null) return `Going to epoch ${formatInteger(seekTarget.value)}…`;
  const { verdict, epoch, error_text, update } = frame.value;
  if (verdict) return verdict.message;
  if (!epoch && update && !update.is_default) return "Paused inside the first epoch";
  return epoch
    ? `Paused at epoch ${formatInteger(epoch)}, E = ${error_text}`
    : "Ready. Press Train to watch it learn.";
});
const outcome = computed(() =>
  isPlaying.value || isFramePending.value ? "" : (frame.value.verdict?.outcome ?? ""),
);

const Status = () => (
  <p role="status" data-outcome={outcome.value}>
    {statusText.value}
  </p>
);

export const PlaybackControls = () => (
  <div class="toolbar">
    <div class="playback">
      <button type="button" id="train" class="primary" onClick={isPlaying.value ? pause : train}>
        <svg viewBox="0 0 12 12" aria-hidden="true">
          <path d={isPlaying.value ? "M2 1h3v10H2zM7 1h3v10H7z" : "M2 1l9 5-9 5z"} />
        </svg>
        {isPlaying.value ? "Pause" : "Train"}
      </button>
      <StepControl />
    </div>
    <div class="playback">
      <button type="button" title="Go back to the same initial weights" onClick={restart}>
        Restart
      </button>
      <button
        type="button"
        title="Start from other random weights"
        disabled={isLocked("seed")}
        onClick={() => beginRun("run.reinitialize_weights", {}).catch(showError)}
      >
        New weights
      </button>
      <select
        aria-label="Speed"
        value={speed.value}
        onChange={(event) => (speed.value = /** @type {keyof typeof SPEEDS} */ (event.currentTarget.value))}
      >
        {Object.entries(SPEEDS).map(([id, { label }]) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </select>
    </div>
    {isRegionVisible("settings") && !lessonStage.value && <QuickSettings />}
    <div class="status-bar">
      <Status />
      <DiagnosisLink />
      <LoadingProgress />
      <UndoBar />
    </div>
  </div>
);

export function LoadingProgress() {
  if (loadingState.value?.failed) return null;
  if (loadingState.value) {
    return (
      <label class="progress">
        {loadingState.value.label} <progress value={loadingState.value.fraction} />
      </label>
    );
  }
  return epochProgress.value ? (
    <progress aria-label="Progress through this epoch" value={epochProgress.value} />
  ) : null;
}
