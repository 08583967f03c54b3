// "Clear my work", for a shared computer on which no student id separates one user's work from the next one's.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clearAnonymousWork, studentId } from "../state/storage/store.js";

const MESSAGES = {
  idle: "",
  confirming:
    "Delete the lesson progress, programs, typed answers, homework seeds, lesson draft and lesson file that this browser keeps? You cannot undo this.",
  clearing: "Your work is being cleared.",
  cleared: "Your work is cleared from this browser.",
  failed:
    "Your work is cleared from this page, but the browser’s storage did not respond, so also clear this site’s data in the browser’s settings.",
};

export function ClearWork() {
  const [state, setState] = useState(/** @type {keyof typeof MESSAGES} */ ("idle"));
  const toggle = useRef(/** @type {HTMLButtonElement | null} */ (null));
  const container = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    if (state !== "idle") container.current?.scrollIntoView({ block: "nearest" });
  }, [state]);
  if (studentId.value !== "") return null;

  async function confirmClearing() {
    toggle.current?.focus();
    setState("clearing");
    setState((await clearAnonymousWork()) ? "cleared" : "failed");
  }
  function cancelClearing() {
    toggle.current?.focus();
    setState("idle");
  }
  return (
    <div ref={container} class="clear-work">
      <button
        ref={toggle}
        type="button"
        class="link"
        aria-expanded={state === "confirming"}
        onClick={() => setState("confirming")}
      >
        Clear my work
      </button>
      <p aria-live="polite" class={state === "failed" ? "error-message" : undefined}>
        {MESSAGES[state]}
      </p>
      {state === "confirming" && (
        <div>
          <button type="button" onClick={cancelClearing}>
            Keep it
          </button>
          <button type="button" onClick={confirmClearing}>
            Delete it all
          </button>
        </div>
      )}
    </div>
  );
}
