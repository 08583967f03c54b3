import { useEffect, useId, useRef, useState } from "preact/hooks";
import { frame, setup } from "../state/page.js";
import { ErrorMessage, useInputError } from "./inputError.jsx";

/** The minimum time for which an input error is shown, even if the same tap started training. */
const ERROR_DISPLAY_MS = 3000;

// On a phone, tapping a button does not blur the field, so its text would be committed late or never.
addEventListener(
  "click",
  ({ target }) => {
    const field = document.activeElement;
    if (field instanceof HTMLInputElement && field.dataset.committed === "false" && field !== target)
      field.blur();
  },
  { capture: true },
);

/**
 * Renders a text input that shows `value` until the user types. Enter or blur commits, and Escape cancels.
 * @param {object} props
 * @param {string} props.value
 * @param {(text: string) => Promise<unknown>} props.onCommit
 * @param {string} [props.id]
 * @param {string} [props.label] the accessible name, if there is no label element
 * @param {string} [props.describedBy]
 * @param {boolean} [props.disabled]
 * @param {() => void} [props.onFocus]
 * @param {() => void} [props.onEdit] called on pointer down and on input, but not on keyboard focus
 */
export function TextField({ value, onCommit, id, label, describedBy, disabled, onFocus, onEdit }) {
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  const [errorMessage, runAction] = useInputError();
  const errorId = useId();

  const inputRef = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [rejection, setRejection] = useState(
    /** @type {{setup: object, epoch: number, time: number} | null} */ (null),
  );

  async function commitText(/** @type {string} */ text) {
    if (await runAction(onCommit(text))) setDraft((latest) => (latest === text ? null : latest));
    else setRejection({ setup: setup.value, epoch: frame.value.epoch, time: performance.now() });
  }
  function discardDraft() {
    setDraft(null);
    setRejection(null);
    runAction(Promise.resolve());
  }
  // Rejected text stays for correction until the setup changes, or the epoch changes while the field is
  // unfocused.
  const isRejectionStale =
    rejection !== null &&
    (rejection.setup !== setup.value ||
      (rejection.epoch !== frame.value.epoch && document.activeElement !== inputRef.current));
  useEffect(() => {
    if (!isRejectionStale) return;
    const timer = setTimeout(discardDraft, rejection.time + ERROR_DISPLAY_MS - performance.now());
    return () => clearTimeout(timer);
  }, [isRejectionStale]);
  const visibleDraft = isRejectionStale ? null : draft;

  return (
    <>
      <input
        type="text"
        id={id}
        ref={inputRef}
        value={visibleDraft ?? value}
        data-committed={visibleDraft === null}
        disabled={disabled}
        autocomplete="off"
        spellcheck={false}
        aria-label={label}
        aria-invalid={errorMessage !== null}
        aria-describedby={errorMessage ? errorId : describedBy}
        onFocus={onFocus}
        onPointerDown={onEdit}
        onInput={(event) => {
          onEdit?.();
          setRejection(null);
          setDraft(event.currentTarget.value);
        }}
        onChange={(event) => commitText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Escape" && discardDraft()}
      />
      <ErrorMessage id={errorId} text={errorMessage} />
    </>
  );
}
