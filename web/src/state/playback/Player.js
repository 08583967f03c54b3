// The player decides which epoch, row and phase to display (the target), and requests frames until that one
// is displayed. It uses no browser API: state/player.js passes in the clock, the frame source and the page's
// state.
import { batch, computed, signal } from "@preact/signals";
import { waitUntil } from "../../lib/signals.js";
import { PhaseAnimation } from "./phaseAnimation.js";
import { SPEEDS } from "./speeds.js";
import { getNextState } from "./states.js";
import { getNextPosition, getPosition } from "./stepPositions.js";

/** @import { FrameOptions, Setup } from "../../rpc/rpc.js" */
/** @import { RunPosition } from "./stepPositions.js" */

/**
 * @typedef {object} FrameSource
 * @property {typeof import("../../rpc/frames.js").requestFrame} requestFrame
 * @property {(task: () => Promise<unknown>) => Promise<unknown>} enqueue Runs `task` after all earlier tasks,
 *   when frames are available.
 * @property {() => boolean} isAvailable Returns whether frames can be requested. It must read signals.
 * @property {() => boolean} isRecording Returns whether frames come from the recording instead of Python.
 */

/**
 * @typedef {Pick<typeof import("../page.js"), "run" | "setup" | "frame" | "view" | "updateView" | "hoveredInputs"
 *   | "subscriptions" | "selectedElement" | "deltaSign" | "isArithmeticOpen" | "isSuspended">} PageState
 */

/**
 * @typedef {object} PlayerOptions
 * @property {import("./phaseAnimation.js").Clock} clock
 * @property {FrameSource} frameSource
 * @property {PageState} page
 * @property {() => boolean} isNetworkVisible The slow introduction is skipped if it returns false.
 * @property {() => boolean} prefersReducedMotion
 * @property {() => void} onTrainingShown It is called once, for the first frame of playback that shows
 *   training.
 * @property {(error: Error) => void} onError
 */

/** The time that Python may train before it returns a frame. */
const FRAME_BUDGET_MS = 7;
/** The time that Python may continue to train while that frame is transferred and drawn. */
const LOOKAHEAD_MS = 8;
/** The time that Python may train for a frame that a queued task is waiting for. */
const SEEK_BUDGET_MS = 60;
/** The player is stalled when no frame has arrived for this long. */
const STALL_TIMEOUT_MS = 600;
/** A longer interval between ticks, such as while the page is hidden, counts as this long. */
const MAX_TICK_MS = 250;

export class Player {
  #state = signal(/** @type {import("./states.js").PlayerState} */ ("paused"));
  #seekTarget = signal(/** @type {number | null} */ (null));

  /** The current state. states.js defines the states and their transitions. */
  state = computed(() => this.#state.value);
  isPlaying = computed(() => this.#state.value === "playing" || this.#state.value === "lagging");
  /** The target epoch in the states `seeking` and `lagging`, and null in the others. */
  seekTarget = computed(() => this.#seekTarget.value);
  speed = signal(/** @type {import("./speeds.js").SpeedId} */ ("auto"));
  /** The completed fraction of an epoch that takes Python several requests, from 0 to 1. */
  epochProgress = signal(0);
  /** Whether frames have stopped arriving, as they do for a position that the recording does not contain. */
  isStalled = signal(false);

  #options;
  #clock;
  #frameSource;
  #page;
  #animation;

  /**
   * The epoch to display, which is fractional during playback. `view.cursor` may select a position in the
   * next.
   */
  #targetEpoch = 0;
  /** The duration of the next frame's phase animation, or 0 for none. */
  #nextPhaseMs = 0;
  /** Whether the view has changed since the last frame was requested. */
  #isViewDirty = false;
  /** The number of `hold` events. A response is discarded if this has changed since its request. */
  #holdCount = 0;
  #isLoopRunning = false;
  #lastTickTime = 0;
  /** The time of the first of the consecutive responses that had no frame, or Infinity. */
  #stallStartTime = Infinity;
  /**
   * The row that the user selected. Animated updates select other rows, and this one is restored afterwards.
   */
  #rowBeforePlaying = /** @type {number | undefined} */ (undefined);
  /** True until whole epochs have been played. Only the page's first run has the slow introduction. */
  #isFirstRun = true;
  #hasShownTraining = false;

  /**
   * While the arithmetic is open, a paused run shows its next update's first step, or the selected element's
   * last.
   */
  #defaultCursor = computed(() => {
    if (!this.#page.isArithmeticOpen.value || this.isPlaying.value) return undefined;
    const element = this.#page.selectedElement.value;
    return { is_default: true, row_offset: 0, step: element ? -1 : 0, chain: element ?? undefined };
  });

  /** @param {PlayerOptions} options */
  constructor(options) {
    this.#options = options;
    this.#clock = options.clock;
    this.#frameSource = options.frameSource;
    this.#page = options.page;
    this.#animation = new PhaseAnimation(options.clock, options.prefersReducedMotion);
    this.phaseProgress = this.#animation.progress;
    this.#subscribeToPage();
  }

  // Actions. Each is queued behind earlier changes, such as a setting that the user has just typed.

  /** Play from the current position, or from epoch 0 if the run has ended. */
  play = () => {
    this.#dispatch("start"); // The button responds immediately, even if the queue is busy.
    this.#enqueueAction(() => {
      if (this.#frame.verdict && Math.floor(this.#targetEpoch) >= getPosition(this.#frame).epoch)
        this.#setTarget({ epoch: 0 });
      this.#rowBeforePlaying = this.#view.row;
      this.#lastTickTime = this.#clock.now();
      this.#dispatch("start");
    });
  };

  /**
   * Stop at the displayed frame, and stop again in queue order if an earlier `play` has yet to take effect.
   */
  pause = () => {
    if (this.#state.value !== "paused") this.stopAtCurrentFrame();
    this.#enqueueAction(() => this.#stopIfPlaying());
  };

  /**
   * Stop playing, and go to the end of `epoch`.
   * @param {number} epoch
   */
  seek = (epoch) => {
    this.#enqueueAction(() => {
      this.#dispatch("stop");
      this.#setTarget({ epoch });
    });
  };

  /**
   * Stop playing, and go to the position that `getTarget` returns.
   * @param {() => RunPosition} getTarget It is called when the previous target is displayed.
   * @param {number} [phaseMs] The duration of the phase animation at that position.
   */
  moveToPosition = (getTarget, phaseMs = 0) => {
    this.#stopIfPlaying();
    this.#enqueueAction(async () => {
      this.#stopIfPlaying();
      while (this.#needsFrame) await this.#fetchFrame(SEEK_BUDGET_MS);
      this.#setTarget(getTarget(), phaseMs);
      if (this.#view.cursor && this.#view.input_texts) this.#page.updateView({ input_texts: undefined });
    });
  };

  /**
   * Stop playing, and go forward or back by one epoch.
   * @param {1 | -1} direction
   */
  moveByEpoch = (direction) => {
    this.#stopIfPlaying();
    this.#enqueueAction(async () => {
      this.#stopIfPlaying();
      if (!this.#view.cursor) return this.#setTarget({ epoch: Math.floor(this.#targetEpoch) + direction });
      await this.flushPendingFrame();
      const { epoch, update } = this.#frame;
      // From inside an epoch, one step back goes to the start of that epoch.
      this.#setTarget({ epoch: direction < 0 && update?.epoch === epoch + 1 ? epoch : epoch + direction });
    });
  };

  // Operations that bypass the queue.

  /** Stop at the displayed frame, and discard the response to any request in flight. */
  stopAtCurrentFrame = () => {
    this.#holdCount++;
    this.#animation.finish();
    batch(() => {
      if (this.#state.value === "paused") this.#targetEpoch = getPosition(this.#frame).epoch;
      else this.#setTarget(getPosition(this.#frame));
      this.#dispatch("hold");
      this.#seekTarget.value = null;
    });
  };

  /**
   * Request the target's frame if it is not displayed, since a change applies there. Call this in a queued
   * task.
   */
  flushPendingFrame = async () => {
    if (this.#needsFrame) await this.#fetchFrame(SEEK_BUDGET_MS);
  };

  /**
   * Set the target to `epoch` of the run that the page opens with.
   * @param {number} epoch
   */
  setInitialEpoch = (epoch) => {
    this.#targetEpoch = Math.min(epoch, this.#setup.max_epochs);
    queueMicrotask(() => this.#runFrameLoop());
  };

  /**
   * Request the displayed position again. Call this when Python replaces the recording as the source of
   * frames.
   */
  refreshFrame = async () => {
    this.#isViewDirty = true;
    await this.flushPendingFrame();
    this.#runFrameLoop();
  };

  /**
   * Display the new run `setup` at `epoch`. Call this in a queued task.
   * @param {Setup} setup
   * @param {number} epoch
   * @param {() => FrameOptions} getNextView It is called again when the frame arrives, because the user may
   *   have changed the view in the meantime.
   * @param {() => void} onApply Makes further changes that must appear in the same paint.
   */
  showRun = async (setup, epoch, getNextView, onApply) => {
    const request = {
      view: this.#resolveView(getNextView()),
      epoch,
      budget: SEEK_BUDGET_MS,
      subscriptions: this.#page.subscriptions.value,
    };
    let response = await this.#frameSource.requestFrame(request);
    while (typeof response === "number") response = await this.#frameSource.requestFrame(request);
    const frame = response;
    batch(() => {
      const nextView = getNextView();
      this.#page.hoveredInputs.value = null;
      onApply();
      this.#page.view.value = nextView;
      this.#targetEpoch = epoch;
      this.#nextPhaseMs = 0;
      this.#animation.finish();
      this.#showFrame({ setup, frame, request: { view: request.view, hovered: null } }, epoch);
    });
    this.#runFrameLoop();
  };

  get #frame() {
    return this.#page.frame.value;
  }

  get #setup() {
    return this.#page.setup.value;
  }

  get #view() {
    return this.#page.view.value;
  }

  /** Whether the displayed frame differs from the target in its view or its epoch. */
  get #needsFrame() {
    return this.#isViewDirty || Math.floor(this.#targetEpoch) !== getPosition(this.#frame).epoch;
  }

  /** @param {import("./states.js").PlayerEvent} event */
  #dispatch(event) {
    this.#state.value = getNextState(this.#state.peek(), event);
  }

  /**
   * Record whether the displayed frame is behind the target.
   * @param {number | null} epoch The target epoch if the frame is behind it, and otherwise null.
   */
  #setSeekTarget(epoch) {
    batch(() => {
      this.#seekTarget.value = epoch;
      this.#dispatch(epoch === null ? "catchUp" : "fallBehind");
    });
  }

  #stopIfPlaying() {
    if (this.isPlaying.value) this.stopAtCurrentFrame();
  }

  /** @param {() => void | Promise<void>} action */
  #enqueueAction(action) {
    this.#frameSource
      .enqueue(async () => {
        await action();
        this.#runFrameLoop();
      })
      .catch(this.#options.onError);
  }

  /**
   * @param {RunPosition} position
   * @param {number} [phaseMs] The duration of the phase animation at `position`.
   */
  #setTarget({ epoch, cursor }, phaseMs = 0) {
    const { updateView } = this.#page;
    this.#targetEpoch = Math.max(0, Math.min(epoch, this.#setup.max_epochs));
    this.#nextPhaseMs = phaseMs;
    if (this.#targetEpoch <= this.#frame.epoch) this.#setSeekTarget(null);
    if (cursor?.row_offset !== undefined) updateView({ cursor, row: undefined, first_row: undefined });
    else if (cursor || this.#view.cursor) updateView({ cursor });
  }

  /**
   * Return `view` with the default cursor, the sign of delta and the selected element filled in.
   * @param {FrameOptions} view
   * @returns {FrameOptions}
   */
  #resolveView(view) {
    return {
      ...view,
      cursor: view.cursor ?? this.#defaultCursor.value,
      delta: this.#page.deltaSign.value,
      selected: this.#page.selectedElement.value,
    };
  }

  /** Request frames and advance the target, until playback has stopped and the target is displayed. */
  async #runFrameLoop() {
    if (this.#isLoopRunning) return;
    this.#isLoopRunning = true;
    const { isAvailable, enqueue } = this.#frameSource;
    try {
      while (this.isPlaying.value || this.#needsFrame) {
        // The worker is restarting. The opening frame has no `request`, and is valid before Python first
        // starts.
        if (!isAvailable() && this.#page.run.value.request) this.isStalled.value = true;
        await waitUntil(() => !this.#page.isSuspended.value && isAvailable());
        if (this.#needsFrame) await enqueue(async () => this.#needsFrame && this.#fetchFrame());
        else if (this.#frame.verdict) this.#dispatch("stop");
        if (!this.isPlaying.value) continue;
        // When the target is displayed, one frame per paint is enough.
        if (!this.#needsFrame) await this.#clock.waitForAnimationFrame();
        if (this.isPlaying.value) this.#advanceTarget();
      }
    } catch (error) {
      this.#dispatch("stop");
      this.#setSeekTarget(null);
      this.#targetEpoch = getPosition(this.#frame).epoch;
      this.#isViewDirty = false;
      this.#options.onError(/** @type {Error} */ (error));
    }
    this.#updateStallState(true);
    this.#isLoopRunning = false;
  }

  /** Move the target forward at the selected speed, by the time that has elapsed since the last tick. */
  #advanceTarget() {
    const now = this.#clock.now();
    const elapsedMs = Math.min(now - this.#lastTickTime, MAX_TICK_MS);
    const frame = this.#frame;
    const playsIntro = this.#isFirstRun && this.#options.isNetworkVisible();
    const rate = SPEEDS[this.speed.value].getRate(frame, this.#setup, playsIntro);
    this.#lastTickTime = now;
    if (typeof rate !== "number") {
      if (this.#animation.isFinished && !this.#needsFrame)
        this.#setTarget(getNextPosition(frame, rate.size, true), rate.ms);
    } else if (this.#view.cursor) {
      // Playback changes from animated steps to whole epochs, starting at the end of the current epoch.
      if (!this.#animation.isFinished && rate < Infinity) return;
      this.#setTarget({ epoch: frame.update?.epoch ?? frame.epoch });
      this.#page.updateView({ row: this.#view.row ?? this.#rowBeforePlaying });
    } else {
      this.#isFirstRun = false;
      const projectedEpoch = rate === Infinity ? Infinity : this.#targetEpoch + (rate * elapsedMs) / 1000;
      // The target stays close to the displayed frame. Otherwise a slower speed would not take effect until
      // Python had caught up.
      this.#targetEpoch = Math.min(projectedEpoch, frame.epoch + 2 + rate / 4, this.#setup.max_epochs);
    }
  }

  /** Request the target's frame once, with `budget` milliseconds of training, and display the response. */
  async #fetchFrame(budget = FRAME_BUDGET_MS) {
    const wasViewDirty = this.#isViewDirty;
    const holdCountAtRequest = this.#holdCount;
    const epoch = Math.floor(this.#targetEpoch);
    this.#isViewDirty = false;
    const selection = { view: this.#view, hovered: this.#page.hoveredInputs.value };
    const request = {
      view: this.#resolveView({
        ...selection.view,
        ...(selection.hovered && { input_texts: selection.hovered }),
      }),
      epoch,
      budget,
      displayed_epoch: wasViewDirty ? null : this.#frame.epoch,
      subscriptions: this.#page.subscriptions.value,
    };
    const lookaheadMs = request.view.cursor && epoch <= this.#frame.epoch ? 0 : LOOKAHEAD_MS;
    const response = await this.#frameSource.requestFrame(request, lookaheadMs);
    batch(() => {
      this.#updateStallState(typeof response !== "number");
      if (this.#holdCount !== holdCountAtRequest) this.#isViewDirty = true;
      else if (typeof response !== "number")
        this.#showFrame({ setup: this.#setup, frame: response, request: selection }, epoch);
      else {
        this.epochProgress.value = response;
        const targetEpoch = Math.floor(this.#targetEpoch);
        if (this.#frameSource.isRecording() && targetEpoch > this.#frame.epoch)
          this.#setSeekTarget(targetEpoch);
        this.#isViewDirty ||= wasViewDirty;
      }
    });
  }

  /**
   * Publish `snapshot` to the page, and update the target and the state to match it.
   * @param {import("../page.js").RunSnapshot} snapshot
   * @param {number} requestedEpoch The epoch in the request that `snapshot` answers.
   */
  #showFrame(snapshot, requestedEpoch) {
    const { frame } = snapshot;
    const { epoch } = getPosition(frame);
    // Python answers a request for an update beyond the end of the run with the last update.
    if (Math.floor(this.#targetEpoch) === requestedEpoch && (frame.update || epoch > requestedEpoch))
      this.#targetEpoch = epoch;
    if (
      !this.#hasShownTraining &&
      this.isPlaying.value &&
      (frame.update || frame.epoch > this.#frame.epoch)
    ) {
      this.#hasShownTraining = true;
      this.#options.onTrainingShown();
    }
    batch(() => {
      this.#page.run.value = snapshot;
      this.epochProgress.value = 0;
      if (frame.verdict && this.#targetEpoch >= epoch) {
        this.#targetEpoch = epoch;
        this.#dispatch("stop");
      }
      const targetEpoch = Math.floor(this.#targetEpoch);
      this.#setSeekTarget(epoch < targetEpoch ? targetEpoch : null);
      if (frame.update && this.#nextPhaseMs && !this.#isViewDirty) {
        this.#animation.play(frame.update, this.#nextPhaseMs);
        this.#nextPhaseMs = 0;
      }
    });
  }

  /** @param {boolean} hasFrame Whether the latest response contained a frame. */
  #updateStallState(hasFrame) {
    this.#stallStartTime = hasFrame ? Infinity : Math.min(this.#stallStartTime, this.#clock.now());
    this.isStalled.value = this.#clock.now() - this.#stallStartTime > STALL_TIMEOUT_MS;
  }

  /** Request a new frame whenever a signal that goes into the request changes. */
  #subscribeToPage() {
    const { view, frame, hoveredInputs, subscriptions, selectedElement, deltaSign } = this.#page;
    for (const input of [
      view,
      hoveredInputs,
      subscriptions,
      selectedElement,
      deltaSign,
      this.#defaultCursor,
    ]) {
      input.subscribe(() => {
        this.#isViewDirty = true;
        queueMicrotask(() => this.#runFrameLoop());
      });
    }
    // When the arithmetic closes, the diagram shows the whole phase instead of one step of it.
    this.#page.isArithmeticOpen.subscribe((isOpen) => {
      const [{ cursor }, { update }] = [view.peek(), frame.peek()];
      if (!isOpen && update && cursor?.step !== undefined)
        this.#page.updateView({ cursor: { row_offset: update.row_offset, phase: update.phase } });
    });
  }
}
