// Shows an `InputError` beside the control that caused it.
import { useState } from "preact/hooks";
import { InputError } from "../rpc/connection.js";
import { showError } from "../rpc/queue.js";
import { setup } from "../state/page.js";

/**
 * Returns the current error message and a function that awaits an action and resolves to whether it
 * succeeded. The message of an `InputError` is kept until the setup changes.
 * @returns {[string | null, (action: Promise<unknown>) => Promise<boolean>]}
 */
export function useInputError() {
  // The state is an object, so that a repeated error still re-renders the control and resets its value.
  const [inputError, setInputError] = useState(/** @type {{text: string, setup: object} | null} */ (null));
  const runAction = (/** @type {Promise<unknown>} */ action) =>
    action.then(
      () => {
        setInputError(null);
        return true;
      },
      (error) => {
        if (error instanceof InputError) setInputError({ text: error.message, setup: setup.value });
        else showError(error);
        return false;
      },
    );
  return [inputError && inputError.setup === setup.value ? inputError.text : null, runAction];
}

/** @param {{id?: string, text?: string | null}} props */
export const ErrorMessage = ({ id, text }) =>
  text ? (
    <span id={id} class="error-message" role="alert">
      {text}
    </span>
  ) : null;
