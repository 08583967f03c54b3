// A worksheet for calculating one update by hand. Answers are graded as they are typed.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { formatNumber } from "../../lib/format.js";
import { queueCall } from "../../rpc/queue.js";
import { useQuery } from "../../rpc/useQuery.js";
import { figureOverride } from "../../state/page.js";
import { pause } from "../../state/player.js";
import { readStorage, writeStorage } from "../../state/storage/store.js";
import { AnswerField } from "./AnswerField.jsx";
import { WorksheetFigure } from "./WorksheetFigure.jsx";

/** @import { Grade, SheetView, SheetId } from "../../rpc/rpc.js" */
/** @typedef {{sheetId: SheetId, title: string, storageKey: string, hidesSidePanel?: boolean, onCorrect?: () => void}} WorksheetProps */

/** The delay is long enough that a partly typed number is rarely graded. */
const DEBOUNCE_MS = 450;

/** @param {WorksheetProps} props */
export function Worksheet(props) {
  const sheet = useQuery(() => queueCall("homework.get_sheet", { sheet_id: props.sheetId }), []);
  return sheet ? <WorksheetForm {...props} sheet={sheet} /> : <WorksheetPlaceholder {...props} />;
}

/** @param {WorksheetProps} props */
function WorksheetPlaceholder({ hidesSidePanel }) {
  useLayoutEffect(pause, []);
  useFigureOverride(<figure class="network-figure" />, hidesSidePanel, []);
  return <p class="hint">Generating…</p>;
}

/**
 * Displays `figure` instead of the run's network while the calling component is mounted.
 * @param {import("preact").VNode} figure
 * @param {boolean | undefined} hidesSidePanel
 * @param {unknown[]} dependencies the values that `figure` depends on
 */
function useFigureOverride(figure, hidesSidePanel, dependencies) {
  useLayoutEffect(() => {
    const override = { figure, hidesSidePanel: Boolean(hidesSidePanel) };
    figureOverride.value = override;
    return () => {
      if (figureOverride.value === override) figureOverride.value = null;
    };
  }, dependencies);
}

/**
 * Returns the stored answers for this sheet. They are ignored if its weights differ, as after a lesson is
 * edited.
 * @param {string} key
 * @param {SheetView} sheet
 * @returns {string[]}
 */
function loadAnswers(key, { weights, answer_fields }) {
  const [weightsKey, ...answerTexts] = (readStorage(key) ?? "").split("\n");
  return answer_fields.map((_, index) => (weightsKey === String(weights) && answerTexts[index]) || "");
}

/** @param {WorksheetProps & {sheet: SheetView}} props */
function WorksheetForm({ sheetId, title, storageKey, hidesSidePanel, onCorrect, sheet }) {
  const { names, inputs, targets, rules, answer_fields } = sheet;
  const answerTexts = useMemo(() => loadAnswers(storageKey, sheet), [readStorage(storageKey)]);
  const [isTyping, setTyping] = useState(false);
  const grading = useQuery(
    async () => ({
      answers: answerTexts,
      grades: await queueCall("homework.grade_sheet", { sheet_id: sheetId, answer_texts: answerTexts }),
    }),
    [answerTexts, isTyping],
    {
      debounceMs: isTyping ? DEBOUNCE_MS : 0,
      onResult: ({ grades }) => grades.every(({ verdict }) => verdict === "right") && onCorrect?.(),
    },
  );
  useFigureOverride(
    <WorksheetFigure title={title} sheet={sheet} grades={grading?.grades ?? []} />,
    hidesSidePanel,
    [grading],
  );

  /** @type {(index: number, text: string) => void} */
  function setAnswer(index, text) {
    setTyping(true);
    writeStorage(
      storageKey,
      [String(sheet.weights), ...loadAnswers(storageKey, sheet).with(index, text)].join("\n"),
    );
  }
  // A grade is shown only while the answer is still the text that was graded.
  const grades = answerTexts.map((text, index) =>
    text.trim() && grading?.answers[index] === text ? grading.grades[index] : undefined,
  );
  const countVerdicts = (/** @type {Grade["verdict"]} */ verdict) =>
    grades.filter((grade) => grade?.verdict === verdict).length;
  const [correctCount, followThroughCount] = [countVerdicts("right"), countVerdicts("follows")];

  return (
    <>
      <p>
        Work out one update for <strong translate={false}>{formatAssignments(names[0], inputs)}</strong>, with
        the target <strong translate={false}>{formatAssignments(names[names.length - 1], targets)}</strong>.
      </p>
      <p class="hint">{rules.join(" ")}</p>
      <WeightList {...sheet} />
      {[...new Set(answer_fields.map(({ group }) => group))].map((group) => (
        <fieldset key={group}>
          <legend>{group}</legend>
          {answer_fields.map(
            (blank, index) =>
              blank.group === group && (
                <AnswerField
                  key={index}
                  label={blank.label}
                  text={answerTexts[index]}
                  grade={grades[index]}
                  onInput={(text) => setAnswer(index, text)}
                  onCommit={() => setTyping(false)}
                />
              ),
          )}
        </fieldset>
      ))}
      <p
        aria-live="polite"
        class={correctCount === answer_fields.length ? "worksheet-score done" : "worksheet-score"}
      >
        {describeScore(correctCount, followThroughCount, answer_fields.length)}
      </p>
    </>
  );
}

/** @type {(correctCount: number, followThroughCount: number, total: number) => string} */
function describeScore(correctCount, followThroughCount, total) {
  if (correctCount === total) return `✓ All ${total} are right.`;
  const creditCount = correctCount + followThroughCount;
  return followThroughCount
    ? `Credit for ${creditCount} of ${total}, with ${followThroughCount} following from a mistake.`
    : `Credit for ${creditCount} of ${total}.`;
}

/** @type {(names: string[], values: number[]) => string} */
const formatAssignments = (names, values) =>
  values.map((value, index) => `${names[index]}\u00a0=\u00a0${formatNumber(value)}`).join(", ");

/**
 * Lists the weights as text, because a narrow diagram cannot label all of them.
 * @param {SheetView} props
 */
const WeightList = ({ names, weights, has_bias }) => (
  <ul aria-label="Weights" translate={false}>
    {weights.flatMap((layer, sourceLayer) =>
      layer.map((incoming, unit) => (
        <li key={`${sourceLayer} ${unit}`}>
          {formatAssignments(
            [...names[sourceLayer].map((name) => `${name}→${names[sourceLayer + 1][unit]}`), "bias"],
            has_bias ? incoming : incoming.slice(0, -1),
          )}
        </li>
      )),
    )}
  </ul>
);
