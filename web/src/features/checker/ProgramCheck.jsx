import { signal } from "@preact/signals";
import { FileButton } from "../../components/FileButton.jsx";
import { ErrorMessage } from "../../components/inputError.jsx";
import { clearCount } from "../../state/storage/store.js";
import { CodeCheck } from "./CodeCheck.jsx";
import { PrintoutLink } from "./PrintoutCheck.jsx";
import { fileError, openProgram, program } from "./program.js";
import { sandboxStatus } from "./sandboxChecks.js";

/** The result is module state, so that it persists when the user switches panels. */
const checkResult = signal(/** @type {import("./sandboxChecks.js").CheckResult} */ (null));
clearCount.subscribe(() => (checkResult.value = null));

export function ProgramCheck() {
  const isSandboxBlocked = sandboxStatus.value.state === "forbidden";
  const isInconclusive =
    checkResult.value?.report.verdict === "unsure" && checkResult.value.source.trim() !== "";
  return (
    <section class="program-check" aria-labelledby="program-title">
      <h2 id="program-title">Check your own Python</h2>
      <p class="hint">
        Bring a program that trains a small network, unchanged. The lab runs it here in your browser, compares
        its updates with the true gradient, and marks the line that is wrong.
      </p>
      <CodeCheck
        label="Your program"
        placeholderText="Paste your program here, or drop its file."
        draft={program}
        checkResult={checkResult}
        errorMessage={<ErrorMessage text={fileError.value} />}
      >
        <FileButton label="Open a file" accept=".py,.pyw,.txt" onPick={(file) => openProgram([file])} />
      </CodeCheck>
      {isSandboxBlocked && (
        <p class="error-message" role="alert">
          This site’s Content Security Policy forbids the sandbox that a program needs, so the lab will not
          run one here. On your own computer, run <code>xorcore check PROGRAM.py</code>.
        </p>
      )}
      {(isSandboxBlocked || isInconclusive) && <PrintoutLink />}
    </section>
  );
}
