import { useId } from "preact/hooks";

/** @import { Grade } from "../../rpc/rpc.js" */

const VERDICT_LABELS = {
  right: ["✓", "Right"],
  follows: ["↳", "Credit"],
  explained: ["✗", "Wrong"],
  wrong: ["✗", "Wrong"],
  unread: ["?", "Not read"],
};

/** @param {{label: string, text: string, grade?: Grade, onInput: (text: string) => void, onCommit: () => void}} props */
export function AnswerField({ label, text, grade, onInput, onCommit }) {
  const id = useId();
  const isIncorrect = Boolean(grade && grade.verdict !== "right" && grade.verdict !== "follows");

  /** @param {KeyboardEvent & {currentTarget: HTMLInputElement}} event */
  function onKeyDown({ key, currentTarget }) {
    if (key !== "Enter") return;
    onCommit();
    const fields = [...(currentTarget.closest(".worksheet")?.querySelectorAll("input") ?? [])];
    fields[fields.indexOf(currentTarget) + 1]?.focus();
  }
  return (
    <div class="worksheet-answer" data-verdict={grade?.verdict}>
      <label for={id}>{label}</label>
      <input
        type="text"
        id={id}
        value={text}
        autocomplete="off"
        spellcheck={false}
        enterkeyhint="next"
        aria-invalid={isIncorrect}
        aria-describedby={`${id}-grade`}
        onInput={(event) => onInput(event.currentTarget.value)}
        onBlur={onCommit}
        onKeyDown={onKeyDown}
      />
      <span class="sign" aria-hidden="true">
        {grade && VERDICT_LABELS[grade.verdict][0]}
      </span>
      <small id={`${id}-grade`} aria-live="polite">
        {grade && <span class="visually-hidden">{`${label}: ${VERDICT_LABELS[grade.verdict][1]}. `}</span>}
        {grade?.note}
      </small>
    </div>
  );
}
