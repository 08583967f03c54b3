import { LayerLines } from "../../charts/LayerLines.jsx";
import { Table } from "../../components/Table.jsx";
import { Term } from "../../components/Term.jsx";
import { formatFixed, formatInteger, formatScientific } from "../../lib/format.js";
import { frame } from "../../state/page.js";
import { seek } from "../../state/player.js";
import { useSubscription } from "../../state/subscriptions.js";

/** @import { LayerReport } from "../../rpc/rpc.js" */

export function GradientsPanel() {
  const { ok: layers, error } = useSubscription("gradients.get_layer_report", {});
  if (!layers) return <p class="loading-note">{error ?? "Calculating…"}</p>;
  const { names, epochs } = layers;
  const { epoch, latest_epoch } = frame.value;
  const charts = /** @type {const} */ ([
    ["gradient", "gradient_size", "Size of the gradient", layers.gradients],
    ["spread", "spread", "Spread of the activations", layers.spreads],
  ]);

  return (
    <div class="gradients">
      <GradientRatio layers={layers} />
      {charts.map(([name, term, title, logs]) => (
        <figure key={name} data-figure={`${name}-by-layer`}>
          <figcaption>
            <h3>
              <Term name={term}>{title}</Term>
            </h3>
            {names.length > 1 && <span class="legend">1 is the first hidden layer</span>}
          </figcaption>
          <LayerLines
            {...{ name, epochs, logs, epoch, maxEpoch: latest_epoch }}
            label={`${title} in each layer, by epoch, on a logarithmic scale. The table below gives the numbers at the epoch that the slider chooses.`}
            onSeek={seek}
          />
        </figure>
      ))}
      <LayerTable layers={layers} />
    </div>
  );
}

/** @param {{layers: LayerReport}} props */
function GradientRatio({ layers: { ratio, names } }) {
  if (ratio === null) {
    return (
      <p>
        {names.length > 1
          ? "No gradient reaches the first hidden layer."
          : "There is one layer. Add hidden layers to compare them."}
      </p>
    );
  }
  const factor = Math.max(ratio, 1 / ratio);
  const factorText = (
    <strong translate={false}>
      {factor < 1e9 ? formatInteger(Number(factor.toPrecision(2))) : formatScientific(factor)}×
    </strong>
  );
  // The keys make Preact replace the whole sentence, which a page translator may have rewritten.
  return ratio >= 1 ? (
    <p key="smaller">
      Layer 1’s gradient is {factorText} <Term name="vanishing">smaller</Term> than the output’s.
    </p>
  ) : (
    <p key="larger">Layer 1’s gradient is {factorText} larger than the output’s.</p>
  );
}

/** @param {{layers: LayerReport}} props */
const LayerTable = ({ layers: { names, current, sampled_rows } }) => (
  <section class="scrollable" tabindex={0} aria-label="Each layer at the current epoch">
    <Table
      caption={
        sampled_rows ? (
          <>
            At epoch <span translate={false}>{formatInteger(current[0].epoch)}</span>, on{" "}
            <span translate={false}>{sampled_rows}</span> of the training rows
          </>
        ) : (
          <>
            At epoch <span translate={false}>{formatInteger(current[0].epoch)}</span>
          </>
        )
      }
      headers={["layer", "gradient", "spread", "lowest", "highest"]}
      rows={current.map(({ gradient, spread, lowest, highest }, layer) => [
        names[layer],
        formatScientific(gradient),
        formatScientific(spread),
        formatFixed(lowest),
        formatFixed(highest),
      ])}
    />
  </section>
);
