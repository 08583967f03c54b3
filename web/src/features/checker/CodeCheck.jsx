import { useEffect, useMemo, useRef } from "preact/hooks";
import { CodeEditor } from "../../components/CodeEditor.jsx";
import { ErrorMessage } from "../../components/inputError.jsx";
import { clearCount } from "../../state/storage/store.js";
import { ReportView } from "./ReportView.jsx";
import { getLineMarks } from "./report.js";
import { activeSandbox, retainSandbox, runInSandbox, sandboxStatus } from "./sandboxChecks.js";

/**
 * Renders a code editor, a button that checks its code in the sandbox, and the resulting report.
 * @param {object} props
 * @param {string} props.label
 * @param {string} props.placeholderText shown while the editor is empty
 * @param {import("../../state/storage/storedText.js").StoredText} props.draft
 * @param {import("@preact/signals").Signal<import("./sandboxChecks.js").CheckResult>} props.checkResult holds
 *   the latest result
 * @param {string} [props.exercise] the exercise's name; omitted for a whole program
 * @param {() => void} [props.onCorrect] called instead of scrolling to a correct verdict
 * @param {import("preact").ComponentChildren} [props.errorMessage]
 * @param {import("preact").ComponentChildren} [props.children] additional buttons
 */
export function CodeCheck({
  label,
  placeholderText,
  draft,
  checkResult,
  exercise,
  onCorrect,
  errorMessage,
  children,
}) {
  const editorRef = useRef(/** @type {import("../../components/editor.js").Editor | null} */ (null));
  const reportRef = useRef(/** @type {HTMLDivElement | null} */ (null));
  const result = checkResult.value;
  const isCurrent = result?.source === draft.text.value;
  const { state, detail } = sandboxStatus.value;
  // Marks are not recomputed on each edit: the editor keeps a mark until its line is edited.
  const marks = useMemo(() => (result && isCurrent ? getLineMarks(result.report) : []), [result]);
  useEffect(retainSandbox, []);

  async function checkCode() {
    if (activeSandbox.value) return;
    checkResult.value = null;
    const newResult = await runInSandbox(draft.text.value, exercise);
    checkResult.value = newResult;
    if (onCorrect && newResult?.report.verdict === "right") return onCorrect();
    requestAnimationFrame(() =>
      reportRef.current?.querySelector(".verdict")?.scrollIntoView({ block: "nearest" }),
    );
  }
  return (
    <>
      <CodeEditor
        key={clearCount.value} // a new editor has no undo history
        label={label}
        placeholderText={placeholderText}
        text={draft.text.value}
        marks={marks}
        onChange={(text) => draft.write(text)}
        onSubmit={checkCode}
        editorRef={editorRef}
      />
      <div class="actions">
        <button
          type="button"
          class="primary"
          aria-disabled={activeSandbox.value !== null}
          onClick={checkCode}
        >
          Check
        </button>
        {children}
        {activeSandbox.value ? (
          <button type="button" onClick={activeSandbox.value.stop}>
            Stop
          </button>
        ) : (
          <small class="shortcuts">Ctrl+Enter checks. Ctrl+] and Ctrl+[ indent.</small>
        )}
      </div>
      {errorMessage}
      {!draft.isPersisted.value && (
        <small>This browser is not storing your code, so keep a copy of your own.</small>
      )}
      <ErrorMessage text={state === "failed" ? `${detail} Press Check to try again.` : null} />
      <div ref={reportRef} aria-live="polite" class="check-result">
        {activeSandbox.value && (
          <p>{state === "starting" ? "Starting a fresh Python…" : "Running your code…"}</p>
        )}
        {result && !isCurrent && (
          <p class="hint">This report is for an earlier version of the code. Press Check again.</p>
        )}
        {result && (
          <ReportView
            report={result.report}
            isExercise={Boolean(exercise)}
            onGoToLine={isCurrent ? (line) => editorRef.current?.goToLine(line) : undefined}
          />
        )}
      </div>
    </>
  );
}
