// Parses the checker's report. It comes from the sandbox that ran untrusted code, so only text and numbers
// are kept.

const MAX_ITEMS = 20;
const MAX_TEXT_LENGTH = 2000;
const MAX_OUTPUT_LENGTH = 50_000;

const toText = (/** @type {unknown} */ value, maxLength = MAX_TEXT_LENGTH) =>
  typeof value === "string" ? value.slice(0, maxLength) : "";
const toLineNumber = (/** @type {unknown} */ value) =>
  Number.isInteger(value) && Number(value) > 0 ? Number(value) : null;
/** @returns {Record<string, unknown>} */
const toRecord = (/** @type {unknown} */ value) => (typeof value === "object" ? { ...value } : {});
const toNumber = (/** @type {unknown} */ value) => (typeof value === "number" ? value : null);
/** @returns {unknown[]} */
const toList = (/** @type {unknown} */ value) => (Array.isArray(value) ? value.slice(0, MAX_ITEMS) : []);
const toRecords = (/** @type {unknown} */ value) => toList(value).map(toRecord);

/** @param {unknown} rawReport `as_json()` of xorcore.checking's Report */
export function parseReport(rawReport) {
  const { verdict, summary, mistakes, output, stopped, error, experiment, differences, diagnosis } =
    toRecord(rawReport);
  return {
    verdict: /** @type {"right" | "wrong" | "unsure"} */ (
      verdict === "right" || verdict === "wrong" ? verdict : "unsure"
    ),
    summary: toText(summary),
    mistakes: toRecords(mistakes).map((mistake) => ({
      name: toText(mistake.name),
      line: toLineNumber(mistake.line),
      message: toText(mistake.message),
      title: toText(mistake.title),
      relatedLines: toList(mistake.related_lines).flatMap((value) => toLineNumber(value) ?? []),
      quantity: toText(mistake.quantity),
      yours: toNumber(mistake.yours),
      right: toNumber(mistake.right),
      should: toText(mistake.should),
      cost: toText(mistake.cost),
    })),
    output: toText(output, MAX_OUTPUT_LENGTH),
    stopped: stopped === true,
    error: error
      ? { line: toLineNumber(toRecord(error).line), message: toText(toRecord(error).message) }
      : null,
    /** The experiment as JSON text, which Python validates like any other experiment file. */
    experiment: experiment ? JSON.stringify(experiment) : null,
    differences: toList(differences).map((value) => toText(value)),
    findings: toRecords(toRecord(diagnosis).findings).map((finding) => ({
      title: toText(finding.title),
      explanation: toText(finding.explanation),
      evidence: toText(finding.evidence),
      proved: finding.proved === true,
    })),
  };
}

/** @typedef {ReturnType<typeof parseReport>} Report */

/** @param {string} summary the reason why there is no verdict */
export const createInconclusiveReport = (summary) => parseReport({ summary });

/** @param {Report} report */
export function getLineMarks({ mistakes, error }) {
  const notes = mistakes.map(({ line, title }) => ({ line, note: title }));
  if (error) notes.push({ line: error.line, note: error.message });
  return notes.flatMap(({ line, note }) => (line ? [{ line, note }] : []));
}
