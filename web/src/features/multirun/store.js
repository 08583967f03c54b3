// The multirun state. It is outside the panel, so closing the panel neither discards results nor stops a job.
import { batch, computed, signal } from "@preact/signals";
import { waitUntil } from "../../lib/signals.js";
import { runJob } from "../../rpc/jobs.js";
import { showError } from "../../rpc/queue.js";
import { beginRun } from "../../state/experiment.js";
import { setup } from "../../state/page.js";
import { stopAtCurrentFrame } from "../../state/player.js";

/** @import { MultirunReport as Report, Source } from "../../rpc/rpc.js" */

/**
 * A report and its source experiment. The multiruns of one sweep share a `sweepId`.
 * @typedef {Report & {id: string, sweepId: number, source: Source}} Multirun
 */

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {(multirun: Multirun) => number[] | null} getRange returns the lower bound, the value and the
 *   upper bound
 * @property {number[]} [domain] a fixed axis domain
 */

const MAX_MULTIRUNS = 24;
let sweepCount = 0;
/** Opening one run of a multirun does not change the first seed of the next multirun. */
let lastOpenedRun = { seed: Number.NaN, first_seed: 0 };

export const multiruns = signal(/** @type {Multirun[]} */ ([]));
export const selectedId = signal("");
export const selectedMultirun = computed(
  () => multiruns.value.find(({ id }) => id === selectedId.value) ?? multiruns.value.at(-1),
);
export const activeJob = signal(/** @type {{sweepId: number, controller: AbortController} | null} */ (null));

/** The values that the user has entered. For the others, the panel shows Python's defaults. */
export const formState = signal(
  /** @type {{runs?: number, key: string, values: Record<string, string>, open?: boolean}} */ ({
    key: "learning_rate",
    values: {},
  }),
);

/** @param {Partial<typeof formState.value>} changes */
export function updateForm(changes) {
  formState.value = { ...formState.value, ...changes };
}

/** @param {Report} report */
const getMultirunKey = ({ identity, first_seed, runs, edits }) =>
  JSON.stringify([identity, first_seed, runs, edits]);

/**
 * Starts multiple runs of the current experiment. Resolves at the first report, or rejects with an
 * `InputError`.
 * @param {{runs: number, key?: string, values?: string}} request
 */
export async function startMultirun(request) {
  const [sweepId, controller] = [++sweepCount, new AbortController()];
  let { source } = setup.value;

  function makeRequest() {
    source = setup.value.source;
    const seed = /** @type {number} */ (setup.value.settings.seed.value);
    return { ...request, source, seed: seed === lastOpenedRun.seed ? lastOpenedRun.first_seed : seed };
  }

  function onReport(/** @type {Report[] | null} */ reports) {
    if (!reports) return;
    // A repeated multirun replaces the earlier one.
    const reportKeys = reports.map(getMultirunKey);
    const others = multiruns.value.filter((multirun) => !reportKeys.includes(getMultirunKey(multirun)));
    const incoming = reports.map((multirunReport, index) => ({
      ...multirunReport,
      id: `${sweepId}.${index}`,
      sweepId,
      source,
    }));
    batch(() => {
      if (!hasStarted()) selectedId.value = incoming[Math.floor((incoming.length - 1) / 2)].id;
      multiruns.value = [...others, ...incoming].slice(-MAX_MULTIRUNS);
    });
  }
  const hasStarted = () => multiruns.value.some((multirun) => multirun.sweepId === sweepId);

  activeJob.value = { sweepId, controller };
  const job = runJob("multirun.start_multirun", makeRequest, onReport, controller.signal).finally(() => {
    if (activeJob.value?.sweepId === sweepId) activeJob.value = null;
  });
  await Promise.race([job, waitUntil(hasStarted)]);
  job.catch(showError);
}

export function stopMultirun() {
  activeJob.value?.controller.abort();
  activeJob.value = null;
}

/** @param {Multirun} multirun */
export const isRunning = (multirun) => multirun.sweepId === activeJob.value?.sweepId;

/** @param {Multirun[]} removed */
export function removeMultiruns(removed) {
  multiruns.value = multiruns.value.filter((multirun) => !removed.includes(multirun));
}

/**
 * Opens the run with `seed` in the main view, at the epoch that it reached in the multirun.
 * @param {Multirun} multirun
 * @param {number} seed
 */
export function openRun({ source, edits, epochs, first_seed, unfinished }, seed) {
  lastOpenedRun = { seed, first_seed };
  const request = {
    source,
    edits,
    seed,
    epochs: epochs[seed - first_seed],
    ended: !unfinished.includes(seed),
  };
  beginRun("multirun.open_run", request, { onApply: stopAtCurrentFrame }).then(
    () => document.querySelector("main")?.scrollIntoView(),
    showError,
  );
}
