// A Player with a fake clock and a fake frame source, so that a test controls time and the order of responses.
import { setImmediate } from "node:timers/promises";
import { computed, signal } from "../../web/node_modules/@preact/signals/dist/signals.mjs";
import { waitUntil } from "../../web/src/lib/signals.js";
import { Player } from "../../web/src/state/playback/Player.js";

const FRAME_INTERVAL_MS = 20;
const ROW_COUNT = 4;
const PHASE_KINDS = ["input", "forward", "forward", "error", "backward", "gradient", "update"];

export const SETUP = {
  max_epochs: 1000,
  names: [["x1", "x2"], ["h1", "h2"], ["y"]],
  is_perceptron: false,
  table: { inputs: Array(ROW_COUNT).fill([0, 0]), test_mask: Array(ROW_COUNT).fill(false) },
};

/** Resolve when every pending promise callback has run. */
export const flushMicrotasks = () => setImmediate();

class FakeClock {
  #time = 0;
  #frameCallbacks = [];
  now = () => this.#time;
  waitForAnimationFrame = () => new Promise((resolve) => this.#frameCallbacks.push(resolve));

  /** Advance the time by `durationMs`, with an animation frame every `intervalMs`. */
  async advance(durationMs, intervalMs = FRAME_INTERVAL_MS) {
    await flushMicrotasks();
    for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += intervalMs) {
      this.#time += intervalMs;
      for (const callback of this.#frameCallbacks.splice(0)) callback();
      await flushMicrotasks();
    }
  }
}

/** Return the frame at the end of `epoch`, or at `cursor` in the next, of a run that is solved at `finalEpoch`. */
export function createFrame(epoch, cursor, finalEpoch = Infinity) {
  if (epoch >= finalEpoch) return { epoch: finalEpoch, update: null, verdict: { outcome: "solved" } };
  if (!cursor) return { epoch, update: null, verdict: null };
  const rowOffset = (cursor.row_offset + ROW_COUNT) % ROW_COUNT;
  const update = {
    epoch: epoch + 1,
    is_default: cursor.is_default ?? false,
    row_offset: rowOffset,
    next_row_offset: rowOffset + 1,
    row_count: ROW_COUNT,
    updates_before: epoch * ROW_COUNT + rowOffset,
    phase: ((cursor.phase ?? 0) + PHASE_KINDS.length) % PHASE_KINDS.length,
    last_phase: PHASE_KINDS.length - 1,
    phase_kinds: PHASE_KINDS,
  };
  return { epoch, update, verdict: null };
}

class FakeFrameSource {
  requests = [];
  /** While this is true, a request gets no response until `respond` is called. */
  isManual = false;
  available = signal(true);
  #pendingRequests = [];
  #queueTail = Promise.resolve();

  constructor(finalEpoch) {
    this.finalEpoch = finalEpoch;
  }

  isAvailable = () => this.available.value;
  isRecording = () => false;

  enqueue = (task) => {
    const result = this.#queueTail.then(() => waitUntil(this.isAvailable)).then(task);
    this.#queueTail = result.catch(() => {});
    return result;
  };

  requestFrame = async (request) => {
    this.requests.push(request);
    const frame = createFrame(request.epoch, request.view.cursor, this.finalEpoch);
    if (!this.isManual) return frame;
    const { promise, resolve } = Promise.withResolvers();
    this.#pendingRequests.push(resolve);
    return (await promise) ?? frame;
  };

  /** Answer the oldest pending request with `response`, which defaults to the requested frame. */
  async respond(response) {
    await flushMicrotasks();
    this.#pendingRequests.shift()(response);
    await flushMicrotasks();
  }
}

function createPageState() {
  const run = signal({ setup: SETUP, frame: createFrame(0) });
  const view = signal({});
  return {
    run,
    view,
    setup: computed(() => run.value.setup),
    frame: computed(() => run.value.frame),
    updateView: (changes) => (view.value = { ...view.value, ...changes }),
    hoveredInputs: signal(null),
    subscriptions: signal({}),
    selectedElement: signal(null),
    deltaSign: signal("minus"),
    isArithmeticOpen: signal(false),
    isSuspended: signal(false),
  };
}

/** Return a paused player at epoch 0, with its fakes. `options` override those passed to its constructor. */
export async function createHarness({ speed = "epochs10", finalEpoch = Infinity, ...options } = {}) {
  const [clock, frameSource, page] = [new FakeClock(), new FakeFrameSource(finalEpoch), createPageState()];
  const errors = [];
  const player = new Player({
    clock,
    frameSource,
    page,
    isNetworkVisible: () => true,
    prefersReducedMotion: () => false,
    onTrainingShown() {},
    onError: (error) => errors.push(error),
    ...options,
  });
  player.speed.value = speed;
  await flushMicrotasks();
  frameSource.requests.length = 0;
  return { player, clock, frameSource, page, errors, getEpoch: () => page.frame.value.epoch };
}
