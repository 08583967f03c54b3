// The postMessage interface between a framed page and its parent. docs/teaching.md lists the messages.

import { computed } from "@preact/signals";
import { waitUntil } from "../lib/signals.js";
import { InputError, loadingState } from "../rpc/connection.js";
import { showError } from "../rpc/queue.js";
import { openExperiment } from "../state/experiment.js";
import { lastCompletedLessonId } from "../state/lessonSidebar.js";
import { frame, setup } from "../state/page.js";
import { pause, play, stopAtCurrentFrame } from "../state/player.js";

/**
 * Posts a message to the parent. Any site may embed the page and no message is private, so any origin is
 * allowed. Messages omit `subject`: Canvas replies to those, and the two sides would exchange error replies
 * indefinitely.
 * @param {string} xorlab the message type
 * @param {object} [details]
 */
const postToParent = (xorlab, details) => parent.postMessage({ xorlab, ...details }, "*");

/**
 * Returns `experiment` as JSON. Throws an `InputError` for values such as NaN or a Map, which
 * `JSON.stringify` would silently replace.
 * @param {unknown} experiment
 */
function serializeExperiment(experiment) {
  const assertJsonValue = (/** @type {string} */ _, /** @type {unknown} */ value) => {
    const typeTag = Object.prototype.toString.call(value);
    if (!Number.isFinite(value) && !/ (Object|Array|String|Boolean|Null)]/.test(typeTag))
      throw new TypeError();
    return value;
  };
  try {
    return JSON.stringify(experiment, assertJsonValue);
  } catch {
    throw new InputError('load needs an experiment that is plain JSON, such as {"hidden": [2]}.');
  }
}

/** @param {{xorlab: unknown, experiment?: unknown}} message */
async function handleMessage({ xorlab, experiment }) {
  if (xorlab === "train") play();
  else if (xorlab === "pause") pause();
  else if (xorlab === "load") {
    // The parent sets the locks, so they do not apply to its messages.
    await openExperiment(
      { file: serializeExperiment(experiment) },
      { locks: [], onApply: stopAtCurrentFrame },
    );
    postToParent("loaded");
  } else {
    const received = typeof xorlab === "string" ? `“${xorlab}”` : `a value of type ${typeof xorlab}`;
    throw new InputError(`xorlab must be load, train or pause, not ${received}.`);
  }
}

function postHeight() {
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  if (!height) return;
  postToParent("height", { height });
  parent.postMessage({ subject: "lti.frameResize", height }, "*");
}

export function connectToParent() {
  if (parent === window) return;
  new ResizeObserver(postHeight).observe(document.documentElement);

  loadingState.subscribe((state) => state?.failed && postToParent("error", { message: state.label }));
  lastCompletedLessonId.subscribe((lesson) => lesson && postToParent("lesson-complete", { lesson }));

  // Messages are queued until Python is ready and handled in order, so "load" and "train" can be sent
  // together.
  let messageQueue = waitUntil(() => !loadingState.value).then(() => {
    postHeight(); // Repeat it, in case the parent's script loaded late.
    postToParent("ready");
    const solvedRun = computed(() => frame.value.verdict?.outcome === "solved" && setup.value);
    solvedRun.subscribe(
      (run) => run && postToParent("solved", { epochs: frame.value.epoch, error: frame.value.error }),
    );
  });
  addEventListener("message", ({ source, data }) => {
    // Hosts send messages of their own to every frame.
    if (source !== parent || data?.xorlab === undefined) return;
    messageQueue = messageQueue
      .then(() => handleMessage(data))
      .catch((error) => {
        postToParent("error", { message: error.message });
        if (!(error instanceof InputError)) showError(error);
      });
  });
}
