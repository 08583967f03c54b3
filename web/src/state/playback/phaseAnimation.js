// The animation of one phase of a weight update. The player decides when a phase starts and how long it
// lasts.
import { signal } from "@preact/signals";

/**
 * @typedef {object} Clock
 * @property {() => number} now Returns the time in milliseconds.
 * @property {() => Promise<unknown>} waitForAnimationFrame Resolves just before the next paint.
 */

/** The relative duration of each kind of phase. Phases in which values move along the weights last longer. */
const PHASE_DURATION_FACTORS = {
  input: 0.6,
  forward: 1.4,
  error: 0.8,
  backward: 1.1,
  gradient: 0.8,
  tries: 0.8,
  update: 1,
};

export class PhaseAnimation {
  /** The fraction of the phase that has been played, from 0 to 1. At 1 the diagram is static. */
  progress = signal(1);

  #clock;
  #prefersReducedMotion;
  #startTime = 0;
  #endTime = 0;

  /**
   * @param {Clock} clock
   * @param {() => boolean} prefersReducedMotion If it returns true, a phase lasts as long but is not
   *   animated.
   */
  constructor(clock, prefersReducedMotion) {
    this.#clock = clock;
    this.#prefersReducedMotion = prefersReducedMotion;
  }

  get isFinished() {
    return this.#clock.now() >= this.#endTime;
  }

  /** Skip to the end of the current phase. */
  finish() {
    this.#endTime = 0;
  }

  /**
   * Animate the current phase of `update`, replacing any animation in progress.
   * @param {import("../../rpc/rpc.js").UpdateView} update
   * @param {number} baseDurationMs It is multiplied by the factor for the kind of phase.
   */
  async play({ phase_kinds, phase }, baseDurationMs) {
    const startTime = this.#clock.now();
    const durationMs = PHASE_DURATION_FACTORS[phase_kinds[phase]] * baseDurationMs;
    this.#startTime = startTime;
    this.#endTime = startTime + durationMs;
    if (this.#prefersReducedMotion()) return;
    while (this.#startTime === startTime) {
      const now = this.#clock.now();
      this.progress.value = now < this.#endTime ? (now - startTime) / durationMs : 1;
      if (now >= this.#endTime) return;
      await this.#clock.waitForAnimationFrame();
    }
  }
}
