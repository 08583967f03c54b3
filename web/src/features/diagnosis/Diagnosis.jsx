import { signal } from "@preact/signals";
import { scrollToLab } from "../../components/scrolling.js";
import { Term } from "../../components/Term.jsx";
import { focusUnlessEditing } from "../../lib/focus.js";
import { showError } from "../../rpc/queue.js";
import { beginRun } from "../../state/experiment.js";
import { isLocked, isRegionVisible } from "../../state/options.js";
import { diagnosis, isDiagnosisHidden, runEnding, setup } from "../../state/page.js";
import { play } from "../../state/player.js";
import { MyCodeButton } from "../checker/MyCodeButton.jsx";
import { diagnosisRequestedFor, useDiagnosis } from "./useDiagnosis.js";

const IMPROVEMENT_QUESTION = "Why is it not better?";
/** @type {import("../../rpc/rpc.js").DiagnosisView} */
const PENDING_CARD = {
  findings: [],
  early: false,
  fix: null,
  fix_text: null,
  fix_note: "Looking for a cause…",
};

/** The setup of the run whose diagnosis was dismissed. */
const dismissedFor = signal(/** @type {object | null} */ (null));

function dismissDiagnosis() {
  dismissedFor.value = setup.value;
  document.getElementById("diagnosis-link")?.focus();
}

function openDiagnosis() {
  dismissedFor.value = null;
  diagnosisRequestedFor.value = setup.value;
  requestAnimationFrame(() => document.getElementById("diagnosis")?.focus());
}

/** @param {Record<string, unknown>} fix */
async function applyFix(fix) {
  await beginRun("run.restart_with_settings", { values: fix });
  play();
  // The card has been removed, and the new run is displayed above its position.
  focusUnlessEditing(document.getElementById("train"), { preventScroll: true });
  scrollToLab();
}

export function Diagnosis() {
  useDiagnosis();
  const isInconclusive = runEnding.value === "open";
  if (dismissedFor.value === setup.value || (isInconclusive && diagnosisRequestedFor.value !== setup.value))
    return null;
  // An early diagnosis does not answer a request about the finished run.
  const card = isInconclusive && diagnosis.value?.early !== false ? PENDING_CARD : diagnosis.value;
  if (!card) return null;
  const { findings, early, fix, fix_text, fix_note } = card;
  const isFixLocked = Object.keys(fix ?? {}).some((key) => isLocked(key));
  return (
    <section id="diagnosis" class="diagnosis" aria-labelledby="diagnosis-title" tabindex={-1}>
      <h2 id="diagnosis-title">
        {isInconclusive ? IMPROVEMENT_QUESTION : early ? "It looks stuck. Why?" : "Why didn’t it learn?"}
      </h2>
      <button type="button" class="subtle close" aria-label="Close the diagnosis" onClick={dismissDiagnosis}>
        ×
      </button>
      <section class="findings scrollable" aria-label="Causes" tabindex={0}>
        {findings.map(({ name, title, proved, explanation, evidence }) => (
          <p key={name} data-cause={name}>
            <strong>{title}.</strong>{" "}
            {name !== "unknown" && (
              <span class="badge">
                <Term name={proved ? "proved" : "observed"}>{proved ? "proved" : "observed"}</Term>
              </span>
            )}{" "}
            {explanation} <span class="evidence">{evidence}</span>
          </p>
        ))}
      </section>
      <p class="fix">
        {fix && (
          <button type="button" disabled={isFixLocked} onClick={() => applyFix(fix).catch(showError)}>
            Fix: {fix_text}
          </button>
        )}
        <span aria-live="polite">
          {fix_note} {isFixLocked && "It is locked on this page."}
        </span>
        <MyCodeButton className="link checker-link">Is your own program stuck? Check it</MyCodeButton>
      </p>
    </section>
  );
}

/** Renders a link to the diagnosis beside the status line, which is visible even when the card is not. */
export function DiagnosisLink() {
  const canRequest = runEnding.value === "open" && isRegionVisible("why") && !isDiagnosisHidden.value;
  if (runEnding.value === "open" ? !canRequest : !diagnosis.value) return null;
  return (
    <button type="button" id="diagnosis-link" class="link" onClick={openDiagnosis}>
      {canRequest ? IMPROVEMENT_QUESTION : diagnosis.value?.early ? "Stuck?" : "Why?"}
    </button>
  );
}
