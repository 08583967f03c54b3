// The playback speeds that the user can select.

/** @import { Frame, Setup } from "../../rpc/rpc.js" */

/**
 * A number of epochs per second, or the size and duration of the next animated step.
 * @typedef {number | {size: "phase" | "row", ms: number}} PlaybackRate
 */
/** @typedef {(frame: Frame, setup: Setup, playsIntro: boolean) => PlaybackRate} RateFunction */

const FIRST_UPDATE_MS = 3000;
/** The number of updates that the introduction shows after the first, before it plays whole epochs. */
const INTRO_UPDATE_COUNT = 3;
/** A perceptron's boundary can end every epoch in the same position, so this many rows are shown singly. */
const PERCEPTRON_ROW_COUNT = 40;

/**
 * Return a rate that increases with the epoch. If `playsIntro` is true, the first update is shown phase by
 * phase, and the next few row by row.
 * @type {RateFunction}
 */
function getAutoRate({ epoch, update }, { names, is_perceptron, table }, playsIntro) {
  if (playsIntro && epoch === 0) {
    const phaseCount = update?.phase_kinds.length ?? 2 * names.length + 2;
    if (!update || (!update.updates_before && update.phase < phaseCount - 1)) {
      return { size: "phase", ms: FIRST_UPDATE_MS / phaseCount };
    }
    if (update.updates_before < INTRO_UPDATE_COUNT) return { size: "row", ms: 220 };
  }
  const rowCount = table.inputs.length;
  if (is_perceptron && epoch * rowCount < PERCEPTRON_ROW_COUNT && rowCount <= PERCEPTRON_ROW_COUNT) {
    return { size: "row", ms: 350 };
  }
  return 3 + 0.75 * epoch;
}

/**
 * The speeds by id, in the order of the menu.
 * @satisfies {Record<string, {label: string, getRate: RateFunction}>}
 */
export const SPEEDS = {
  auto: { label: "Auto speed", getRate: getAutoRate },
  everyPhase: { label: "Every phase", getRate: () => ({ size: "phase", ms: 1400 }) },
  everyUpdate: { label: "Every update", getRate: () => ({ size: "row", ms: 500 }) },
  epochs1: { label: "1 epoch/s", getRate: () => 1 },
  epochs10: { label: "10 epochs/s", getRate: () => 10 },
  epochs100: { label: "100 epochs/s", getRate: () => 100 },
  epochs1000: { label: "1,000 epochs/s", getRate: () => 1000 },
  fastest: { label: "Fastest", getRate: () => Infinity },
};

/** @typedef {keyof typeof SPEEDS} SpeedId */
