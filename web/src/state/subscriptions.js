import { useEffect } from "preact/hooks";
import { frame, subscriptions } from "./page.js";

/** @import { OperationName, Operations } from "../rpc/connection.js" */

/**
 * Have Python call `op` with every frame while the component is mounted, and return the latest reply.
 * @template {OperationName} Name
 * @param {Name} op It must accept arguments that were chosen for an earlier run.
 * @param {Operations[Name]["request"]} request
 * @returns {{ok?: Operations[Name]["answer"], error?: string}} It is empty until the first reply.
 */
export function useSubscription(op, request) {
  useEffect(() => {
    subscriptions.value = { ...subscriptions.value, [op]: { ...request } };
    return () => {
      const { [op]: _, ...others } = subscriptions.value;
      subscriptions.value = others;
    };
  }, [op, JSON.stringify(request)]);
  return /** @type {{ok?: Operations[Name]["answer"]}} */ (frame.value.subscriptions[op] ?? {});
}
