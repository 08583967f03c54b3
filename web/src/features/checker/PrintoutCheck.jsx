import { useEffect, useId, useRef } from "preact/hooks";
import { CopyButton } from "../../components/CopyButton.jsx";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { Picker } from "../../components/Picker.jsx";
import * as state from "./printout.js";
import { ReportView } from "./ReportView.jsx";

/** Renders the collapsible section for checking printed weights. It downloads nothing until it is opened. */
export const PrintoutSection = () => (
  <details
    id="printout-section"
    open={state.isOpen.value}
    onToggle={(event) => {
      state.isOpen.value = event.currentTarget.open;
    }}
  >
    <summary>
      <h2>Any other language</h2> <small>Check it by the weights that it prints.</small>
    </summary>
    {state.isOpen.value && <PrintoutCheck />}
  </details>
);

export function PrintoutLink() {
  function openSection() {
    state.isOpen.value = true;
    const heading = /** @type {HTMLElement} */ (document.querySelector("#printout-section summary"));
    heading.focus();
    requestAnimationFrame(() => heading.scrollIntoView({ block: "center" }));
  }
  return (
    <button type="button" class="link checker-link" onClick={openSection}>
      Check it by its printed weights
    </button>
  );
}

/** @param {{onCorrect?: () => void}} props */
export function PrintoutCheck({ onCorrect }) {
  const id = useId();
  const reportRef = useRef(/** @type {HTMLDivElement | null} */ (null));
  const result = state.checkResult.value;
  async function runCheck() {
    if (await state.checkPrintout()) onCorrect?.();
    requestAnimationFrame(() => reportRef.current?.scrollIntoView({ block: "nearest" }));
  }
  return (
    <div class="printout-check">
      <p>
        <strong>1.</strong> Give your program this starter code.
      </p>
      <StarterCode />
      <p>
        <strong>2.</strong> Train for one epoch: once through the table. Then print every weight and bias, in
        any order, with at least 4 decimals.
      </p>
      <label for={id}>
        <strong>3.</strong> Paste what it printed.
      </label>
      <textarea
        id={id}
        rows={5}
        spellcheck={false}
        value={state.printout.text.value}
        onInput={(event) => state.printout.write(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && runCheck()}
      />
      <div class="actions">
        <button type="button" class="primary" aria-disabled={state.isChecking.value} onClick={runCheck}>
          Check the weights
        </button>
      </div>
      <div ref={reportRef} aria-live="polite" class="check-result">
        {state.isChecking.value && <p>Looking for your weights…</p>}
        {result && result.source !== state.printout.text.value && (
          <p class="hint">This report is for an earlier version of the text. Check it again.</p>
        )}
        {result && <ReportView report={onCorrect ? { ...result.report, experiment: null } : result.report} />}
      </div>
    </div>
  );
}

function StarterCode() {
  const [errorMessage, runAction] = useInputError();
  const loadSnippets = () => void runAction(state.loadStarterSnippets());
  useEffect(loadSnippets, []);
  const snippets = state.starterSnippets.value;
  if (!snippets) {
    return (
      <p>
        {errorMessage ? <ErrorMessage text={errorMessage} /> : "Loading the starter code…"}
        {errorMessage && (
          <button type="button" onClick={loadSnippets}>
            Try again
          </button>
        )}
      </p>
    );
  }
  const languages = Object.keys(snippets);
  const languageIndex = Math.max(0, languages.indexOf(state.language.text.value));
  return (
    <>
      <div class="actions">
        <Picker
          label="Language"
          options={languages}
          selectedIndex={languageIndex}
          onSelect={(index) => state.language.write(languages[index])}
        />
        <CopyButton label="Copy the starter code" text={snippets[languages[languageIndex]]} />
      </div>
      <pre>{snippets[languages[languageIndex]]}</pre>
    </>
  );
}
