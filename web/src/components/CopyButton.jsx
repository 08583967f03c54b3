import { useEffect, useRef, useState } from "preact/hooks";
import { focusUnlessEditing } from "../lib/focus.js";
import { ErrorMessage, useInputError } from "./inputError.jsx";

const CONFIRMATION_MS = 2500;

/**
 * Renders a button that copies `text` to the clipboard, or shows it for manual copying if access is blocked.
 * @param {{label: string, text: string | (() => string | Promise<string>)}} props
 */
export function CopyButton({ label, text }) {
  const [isCopied, setCopied] = useState(false);
  const [fallbackText, setFallbackText] = useState(/** @type {string | null} */ (null));
  const [errorMessage, runAction] = useInputError();

  async function copyText() {
    const resolvedText = typeof text === "string" ? text : await text();
    try {
      await navigator.clipboard.writeText(resolvedText);
      setFallbackText(null);
      setCopied(true);
      setTimeout(() => setCopied(false), CONFIRMATION_MS);
    } catch {
      setFallbackText(resolvedText);
    }
  }
  return (
    <>
      <span class="copy">
        <button type="button" onClick={() => runAction(copyText())}>
          {label}
        </button>
        <small aria-live="polite">{isCopied && "Copied"}</small>
      </span>
      <ErrorMessage text={errorMessage} />
      {fallbackText !== null && (
        <ManualCopyField
          instruction="The clipboard is blocked here, so copy this manually."
          text={typeof text === "string" ? text : fallbackText}
        />
      )}
    </>
  );
}

/**
 * Renders `text` in a read-only field, selected so that the user can copy it manually.
 * @param {{instruction: string, text: string}} props
 */
export function ManualCopyField({ instruction, text }) {
  const fieldRef = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useEffect(() => focusUnlessEditing(fieldRef.current), []);
  return (
    <label class="manual-copy">
      <small>{instruction}</small>
      <textarea
        ref={fieldRef}
        readOnly
        rows={4}
        value={text}
        onFocus={(event) => event.currentTarget.select()}
      />
    </label>
  );
}
