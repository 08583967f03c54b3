// The player's states, and the events that move it between them.

/**
 * - `paused`: the clock is stopped, and the displayed frame has reached the target epoch.
 * - `seeking`: the clock is stopped, and Python is still training toward the target epoch.
 * - `playing`: the clock advances the target, and the frames keep up with it.
 * - `lagging`: the clock advances the target, and the frames are behind it.
 * @typedef {"paused" | "seeking" | "playing" | "lagging"} PlayerState
 */

/**
 * - `start` and `stop` start and stop the clock, and keep the target.
 * - `fallBehind` and `catchUp` report whether the displayed frame has reached the target epoch.
 * - `hold` stops the clock and abandons the target, so that the displayed frame stays.
 * @typedef {"start" | "stop" | "fallBehind" | "catchUp" | "hold"} PlayerEvent
 */

/** @type {Record<PlayerState, Partial<Record<PlayerEvent, PlayerState>>>} */
const TRANSITIONS = {
  paused: { start: "playing", fallBehind: "seeking" },
  seeking: { start: "lagging", catchUp: "paused", hold: "paused" },
  playing: { stop: "paused", fallBehind: "lagging", hold: "paused" },
  lagging: { stop: "seeking", catchUp: "playing", hold: "paused" },
};

/**
 * Return the state that follows `state` on `event`. An event that `state` does not list leaves it unchanged.
 * @param {PlayerState} state
 * @param {PlayerEvent} event
 */
export const getNextState = (state, event) => TRANSITIONS[state][event] ?? state;
