import { formatInteger } from "../../lib/format.js";
import { isArithmeticOpen, setup } from "../../state/page.js";
import { isPlaying, moveToPosition, seek } from "../../state/player.js";

/** @import { UpdateView } from "../../rpc/rpc.js" */

const PHASE_LABELS = {
  input: "Input",
  forward: "Forward",
  error: "Error",
  backward: "Backward",
  gradient: "Gradient",
  tries: "Tries",
  update: "Update",
};

/**
 * Renders the epoch, row and phase that the diagram shows, and a description of that phase.
 * @param {{update: UpdateView}} props
 */
export function UpdateCaption({ update }) {
  const { epoch, row, row_offset, phase, phase_kinds, caption } = update;
  const phaseLabel =
    phase_kinds[phase] === "gradient" && setup.value.is_perceptron
      ? "Rule"
      : PHASE_LABELS[phase_kinds[phase]];
  const positionText = `Epoch ${formatInteger(epoch)}, row ${formatInteger(row + 1)}`;
  return (
    <div class="update-caption">
      <div class="phases">
        <span>{positionText}</span>
        <span class="phase-track" style={{ "--phase-count": phase_kinds.length }}>
          {phase_kinds.map((kind, index) => (
            <i
              key={index}
              class={index === phase ? `${kind} current` : index < phase ? `${kind} done` : kind}
            />
          ))}
          <input
            type="range"
            aria-label="Phase of the update"
            aria-valuetext={`${phaseLabel}, ${phase + 1} of ${phase_kinds.length}`}
            min="0"
            max={phase_kinds.length - 1}
            value={phase}
            onInput={({ currentTarget: { valueAsNumber } }) =>
              moveToPosition(() => ({ epoch: epoch - 1, cursor: { row_offset, phase: valueAsNumber } }))
            }
          />
        </span>
        <strong>{phaseLabel}</strong>
        {!isArithmeticOpen.value && !isPlaying.value && (
          <button type="button" class="link" onClick={() => seek(epoch)}>
            Finish epoch
          </button>
        )}
      </div>
      <p aria-live={isPlaying.value ? "off" : "polite"}>{caption}</p>
    </div>
  );
}
