// The detailed results of one multirun.

import { useRef, useState } from "preact/hooks";
import { ErrorBand } from "../../charts/ErrorBand.jsx";
import { Histogram } from "../../charts/Histogram.jsx";
import { Picker } from "../../components/Picker.jsx";
import { Table } from "../../components/Table.jsx";
import { formatInteger } from "../../lib/format.js";
import { isLocked } from "../../state/options.js";
import { setup } from "../../state/page.js";
import { formatBinTitle, formatEpochCount, formatRange, formatRunCount, getPhrases } from "./labels.js";
import { isRunning, openRun } from "./store.js";

/** @import { Multirun } from "./store.js" */

const INITIAL_SEED_COUNT = 6;

/**
 * @param {object} props
 * @param {Multirun} props.multirun
 * @param {boolean} props.isCurrent whether it belongs to the experiment in the main view
 */
export function MultirunResults({ multirun, isCurrent }) {
  const [selectedGroup, setSelectedGroup] = useState(/** @type {number | null} */ (null));
  const listRef = useRef(/** @type {HTMLDivElement | null} */ (null));
  const spread = multirun.epoch_spread;

  function selectBin(/** @type {number} */ first) {
    setSelectedGroup(first);
    listRef.current?.scrollIntoView({ block: "nearest" });
  }
  return (
    <section aria-label="Results">
      <div>
        <h2>{multirun.message}</h2>
        <p>{describeInterval(multirun)}</p>
        <p class="hint">
          {getPhrases(multirun).join(" · ")} · seeds {multirun.first_seed} to{" "}
          {multirun.first_seed + multirun.runs - 1}{" "}
          {!isCurrent && <span class="badge">not the experiment above</span>}
        </p>
      </div>
      <div class="two-columns">
        <figure data-figure="epochs-to-solve">
          <figcaption>
            <h3>Epochs to solve</h3>
            <span class="hint">
              {spread
                ? `median ${formatRange(spread[2])}; the middle 80% took ${formatRange(spread[1], spread[3])}`
                : "no run has solved"}
            </span>
          </figcaption>
          <Histogram
            multirun={multirun}
            selectedBin={selectedGroup}
            getTitle={formatBinTitle}
            onSelect={selectBin}
          />
        </figure>
        <figure data-figure="error-band">
          <figcaption>
            <h3>Error of every run</h3>
            <span class="legend">
              <i class="swatch" /> median <i class="swatch middle" /> middle 80% <i class="swatch all" /> all
            </span>
          </figcaption>
          <ErrorBand multirun={multirun} />
        </figure>
      </div>
      {multirun.failure_groups.length > 0 && <FailureGroups multirun={multirun} />}
      <div ref={listRef}>
        <RunList
          multirun={multirun}
          isCurrent={isCurrent}
          selectedGroup={selectedGroup}
          onSelectGroup={setSelectedGroup}
        />
      </div>
    </section>
  );
}

/** @param {Multirun} multirun */
function describeInterval(multirun) {
  const interval = multirun.interval_text;
  if (!multirun.unfinished.length) return `95% confidence interval: ${interval}.`;
  const runs = formatRunCount(multirun.unfinished.length);
  return isRunning(multirun)
    ? `95% confidence interval: ${interval}, allowing for ${runs} still to finish.`
    : `95% confidence interval: ${interval}, allowing for ${runs} stopped early.`;
}

/** @param {{multirun: Multirun}} props */
function FailureGroups({ multirun }) {
  return (
    <section class="failure-groups" aria-label="Where the other runs ended">
      <h3>{multirun.solved ? "Where the others ended" : "Where the runs ended"}</h3>
      <ul>
        {multirun.failure_groups.map(({ title, seeds, error, table }) => (
          <li key={seeds[0]}>
            <p>
              <strong>{formatRunCount(seeds.length)}</strong> {title}
            </p>
            {table && (
              <section
                class="scrollable"
                tabindex={0}
                aria-label={`Mean outputs of seed ${seeds[0]}’s group`}
              >
                <Table headers={table[0]} rows={table.slice(1)} />
              </section>
            )}
            <p class="card-footer">
              <button type="button" disabled={isLocked("seed")} onClick={() => openRun(multirun, seeds[0])}>
                Open seed {seeds[0]}
              </button>
              {error && <span class="hint">mean E = {error}</span>}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

/**
 * Lists every run, grouped by histogram bin and then by failure. A bin's key is its first epoch.
 * @param {{multirun: Multirun, isCurrent: boolean, selectedGroup: number | null, onSelectGroup: (key: number) => void}} props
 */
function RunList({ multirun, isCurrent, selectedGroup, onSelectGroup }) {
  const [visibleCount, setVisibleCount] = useState(INITIAL_SEED_COUNT);
  const groups = [
    ...multirun.bins.map((bin) => ({ key: bin.first, title: formatBinTitle(bin), seeds: bin.seeds })),
    ...multirun.failure_groups.map((ending, index) => ({ ...ending, key: -2 - index })),
    { key: -1, title: "Not finished", seeds: multirun.unfinished },
  ].filter(({ seeds }) => seeds.length);
  const group = groups.find(({ key }) => key === selectedGroup) ?? groups[0];
  const currentSeed = isCurrent ? Number(setup.value.settings.seed.text) : null;

  return (
    <section class="run-list" aria-label="Open a run">
      <Picker
        label="Open a run"
        options={groups.map(({ title, seeds }) => `${title} (${formatInteger(seeds.length)})`)}
        selectedIndex={groups.indexOf(group)}
        onSelect={(index) => onSelectGroup(groups[index].key)}
      />
      <p class="seeds">
        {group.seeds.slice(0, visibleCount).map((seed) => (
          <button
            key={seed}
            type="button"
            aria-current={seed === currentSeed}
            disabled={isLocked("seed")}
            onClick={() => openRun(multirun, seed)}
          >
            seed {seed} <small>· {formatEpochCount(multirun.epochs[seed - multirun.first_seed])}</small>
          </button>
        ))}
        {group.seeds.length > INITIAL_SEED_COUNT && (
          <button
            type="button"
            class="link"
            onClick={() =>
              setVisibleCount(visibleCount < group.seeds.length ? visibleCount * 5 : INITIAL_SEED_COUNT)
            }
          >
            {visibleCount < group.seeds.length ? "Show more" : "Show fewer"}
          </button>
        )}
      </p>
    </section>
  );
}
