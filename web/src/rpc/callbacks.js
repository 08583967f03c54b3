// The callbacks through which the RPC layer reaches the UI state, which it must not import.

/**
 * @typedef {object} RpcCallbacks
 * @property {() => boolean} isSuspended Returns true while Python must not start or run jobs. It must read
 *   signals, because the RPC layer waits for its result to change.
 * @property {(text: string) => void} showNotice Shows an error message to the user.
 */

/** @type {RpcCallbacks} */
export const rpcCallbacks = { isSuspended: () => false, showNotice: console.error };

/**
 * Install `callbacks`. Call this before the first request.
 * @param {RpcCallbacks} callbacks
 */
export function configureRpc(callbacks) {
  Object.assign(rpcCallbacks, callbacks);
}
