// The page's only player: playback/Player.js, connected to the browser's clock and to the RPC layer.
import { requestFrame } from "../rpc/frames.js";
import { canGetFrames, enqueue, showError } from "../rpc/queue.js";
import { isReplaying } from "../rpc/recording.js";
import { isRegionVisible } from "./options.js";
import * as page from "./page.js";
import { Player } from "./playback/Player.js";

const reducedMotionQuery = matchMedia("(prefers-reduced-motion: reduce)");

export const {
  epochProgress,
  flushPendingFrame,
  isPlaying,
  isStalled: isPlayerStalled,
  moveByEpoch,
  moveToPosition,
  pause,
  phaseProgress,
  play,
  refreshFrame,
  seek,
  seekTarget,
  setInitialEpoch,
  showRun,
  speed,
  stopAtCurrentFrame,
} = new Player({
  clock: { now: () => performance.now(), waitForAnimationFrame: () => new Promise(requestAnimationFrame) },
  frameSource: {
    requestFrame,
    enqueue: (task) => enqueue(task, canGetFrames),
    isAvailable: canGetFrames,
    isRecording: () => isReplaying.value,
  },
  page,
  isNetworkVisible: () => isRegionVisible("network"),
  prefersReducedMotion: () => reducedMotionQuery.matches,
  // A timeout that is set in an animation frame callback runs after that frame is painted.
  onTrainingShown: () => requestAnimationFrame(() => setTimeout(() => performance.mark("training-shown"))),
  onError: showError,
});
