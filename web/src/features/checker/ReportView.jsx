import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { scrollToLab } from "../../components/scrolling.js";
import { focusUnlessEditing } from "../../lib/focus.js";
import { formatNumber } from "../../lib/format.js";
import { openExperiment } from "../../state/experiment.js";

/** The icons are decorative: the summary states the verdict in words. */
const VERDICT_ICONS = { right: "✓", wrong: "✗", unsure: "?" };

/**
 * @param {object} props
 * @param {import("./report.js").Report} props.report
 * @param {boolean} [props.isExercise] whether the code is a single function, which makes no updates
 * @param {(line: number) => void} [props.onGoToLine] omitted if the checked source is not in the editor
 */
export function ReportView({ report, isExercise, onGoToLine }) {
  const { verdict, summary, mistakes, error, findings, experiment, differences, output, stopped } = report;
  return (
    <div class="check-report" data-verdict={verdict}>
      <p class="verdict">
        <strong aria-hidden="true">{VERDICT_ICONS[verdict]}</strong> {summary}
      </p>
      {mistakes.map((mistake) => (
        <Mistake key={mistake.name + mistake.line} mistake={mistake} onGoToLine={onGoToLine} />
      ))}
      {error && (
        <p class="mistake">
          <span>
            <LineLink line={error.line} onGoToLine={onGoToLine} />{" "}
            {verdict !== "unsure" && !isExercise && "After those updates, it stopped with "}
            <code>{error.message}</code>
          </span>
        </p>
      )}
      {findings.length > 0 && <h3>Why correct updates would not be enough</h3>}
      {findings.map(({ title, proved, explanation, evidence }) => (
        <p key={title}>
          <strong>{title}.</strong> {proved && <span class="badge">proved</span>} {explanation}{" "}
          <span class="evidence">{evidence}</span>
        </p>
      ))}
      {experiment && <OpenInLab file={experiment} />}
      {differences.length > 0 && <small>{differences.join(" ")}</small>}
      {output && (
        <details open aria-live="off">
          <summary>What your program printed</summary>
          <section class="scrollable" tabindex={0} aria-label="Your program’s output">
            <pre>{output}</pre>
          </section>
          {stopped && <small>The lab had seen enough and stopped it, so it might have printed more.</small>}
        </details>
      )}
    </div>
  );
}

/** Formats two numbers with enough significant digits to distinguish them. */
function formatDistinctPair(/** @type {number[]} */ ...pair) {
  const formatPair = (/** @type {number} */ digits) => pair.map((value) => formatNumber(value, digits));
  const digits = [4, 6, 8, 10].find((count) => new Set(formatPair(count)).size > 1) ?? 4;
  return formatPair(digits);
}

/** @param {{mistake: import("./report.js").Report["mistakes"][number], onGoToLine?: (line: number) => void}} props */
function Mistake({ mistake, onGoToLine }) {
  const { name, line, relatedLines, message, quantity, yours, right, should, cost } = mistake;
  const numbers = yours !== null && right !== null && formatDistinctPair(yours, right);
  return (
    <div class="mistake" data-mistake={name}>
      <p>
        <LineLink line={line} onGoToLine={onGoToLine} /> {message}
      </p>
      {numbers && (
        <div class="numbers">
          <p class="hint">{quantity}</p>
          <dl>
            {["Yours", "Correct"].map((label, index) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{numbers[index]}</dd>
              </div>
            ))}
          </dl>
        </div>
      )}
      {should && <p>{should}</p>}
      {cost && <p class="hint">{cost}</p>}
      {relatedLines.length > 0 && (
        <p class="hint related">
          The fix might go elsewhere:
          {relatedLines.map((relatedLine) => (
            <LineLink key={relatedLine} line={relatedLine} onGoToLine={onGoToLine} />
          ))}
        </p>
      )}
    </div>
  );
}

/** @param {{line: number | null, onGoToLine?: (line: number) => void}} props */
function LineLink({ line, onGoToLine }) {
  if (line === null) return null;
  return onGoToLine ? (
    <button type="button" class="link" onClick={() => onGoToLine(line)}>
      Line {line}
    </button>
  ) : (
    <strong>Line {line}</strong>
  );
}

/** @param {{file: string}} props */
function OpenInLab({ file }) {
  const [errorMessage, runAction] = useInputError();
  async function openInLab() {
    await openExperiment({ file });
    focusUnlessEditing(document.getElementById("train"), { preventScroll: true });
    scrollToLab();
  }
  return (
    <div class="actions">
      <button type="button" onClick={() => runAction(openInLab())}>
        Open it in the lab
      </button>
      <small>Your network, initial weights and settings, with correct updates.</small>
      <ErrorMessage text={errorMessage} />
    </div>
  );
}
