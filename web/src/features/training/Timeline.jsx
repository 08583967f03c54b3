import { ErrorCurve } from "../../charts/ErrorCurve.jsx";
import { Term } from "../../components/Term.jsx";
import { TextField } from "../../components/TextField.jsx";
import { formatInteger, PENDING } from "../../lib/format.js";
import { InputError } from "../../rpc/connection.js";
import { run, setup } from "../../state/page.js";
import { isFramePending } from "../../state/pending.js";
import { pause, seek, seekTarget } from "../../state/player.js";

/** @param {string} text */
async function seekToTypedEpoch(text) {
  if (!/^\d[\d,]*$/.test(text.trim()))
    throw new InputError(`The epoch must be a whole number, not “${text.trim()}”.`);
  seek(Number(text.replaceAll(",", "")));
}

export function Timeline() {
  const { setup, frame } = run.value;
  const isPending = isFramePending.value;
  const epoch = (isPending ? seekTarget.value : null) ?? frame.epoch;
  return (
    <figure class="timeline" data-figure="error">
      <figcaption>
        <h2>
          <Term name="error">Error</Term>
        </h2>
        <span class="readout">
          <Term name="epoch">
            <label for="epoch">at epoch</label>
          </Term>
          <TextField id="epoch" value={formatInteger(epoch)} onEdit={pause} onCommit={seekToTypedEpoch} />
          <span data-term="error">{`E = ${isPending ? PENDING : frame.error_text}`}</span>
        </span>
        {frame.scores ? (
          <span class="scores">{isPending ? PENDING : frame.scores}</span>
        ) : (
          <small class={frame.latest_epoch ? "tip" : "tip invisible"}>
            Drag along the curve to look back.
          </small>
        )}
        {frame.curve.test && (
          <span class="legend">
            <i class="swatch curve" /> training <i class="swatch test" /> test
          </span>
        )}
      </figcaption>
      <ErrorCurve setup={setup} frame={frame} onSeek={seek} />
      <ChangeList />
    </figure>
  );
}

function ChangeList() {
  const { changes } = setup.value;
  if (!changes.length) return null;
  return (
    <ul class="changes" aria-label="Changes made during the run">
      {changes.map(({ epoch, text }, index) => (
        <li key={index}>
          <button type="button" class="link" onClick={() => seek(epoch)}>
            After epoch {formatInteger(epoch)}
          </button>
          : {text}
        </li>
      ))}
    </ul>
  );
}
