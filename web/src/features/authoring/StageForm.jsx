// The form for one stage of the draft: its text, goal and initial state.

import { Checkbox, toggleItem } from "../../components/checkboxes.jsx";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { TextField } from "../../components/TextField.jsx";
import { formatInteger } from "../../lib/format.js";
import { callPython } from "../../rpc/connection.js";
import { enqueue } from "../../rpc/queue.js";
import { opening } from "../../runtime/opening.js";
import { beginRun } from "../../state/experiment.js";
import { frame } from "../../state/page.js";
import { Paragraphs } from "../lessons/LessonText.jsx";
import { applyChanges, captureStageStart, editStage, getDraft } from "./edits.js";
import { Field, ParagraphsField } from "./fields.jsx";

/** @import { DraftReview } from "../../rpc/rpc.js" */
/** @import { JsonObject } from "./edits.js" */
/** @typedef {{stage: JsonObject, review: (DraftReview & {document: JsonObject}) | null, conditions?: Record<string, string>, index: number}} Props */

const EDITABLE_KEYS = ["title", "text", "task", "goal", "controls", "hint", "after", "panel", "start", "at"];

/** @param {Props & {children: import("preact").ComponentChildren}} props */
export function StageForm(props) {
  const { stage, index, review, children } = props;
  const createSetter = (/** @type {string} */ key) => (/** @type {unknown} */ value) =>
    editStage(index, { [key]: value });
  const controls = stage.controls ?? [];
  const otherKeys = Object.keys(stage).filter((key) => !EDITABLE_KEYS.includes(key));
  return (
    <div class="author-stage">
      <Field label="Stage title" value={stage.title} onEdit={createSetter("title")} />
      <ParagraphsField label="Text" rows={5} value={stage.text} onEdit={createSetter("text")} />
      <small>{"**bold**, - a list, [a link](https://…), $w_1x_1$"}</small>
      {stage.text && (
        <section class="author-preview" aria-label="Preview of the text">
          <Paragraphs paragraphs={[stage.text].flat()} />
        </section>
      )}
      <ParagraphsField
        label="Task"
        value={stage.task}
        onEdit={(lines) => createSetter("task")(lines?.join("\n\n") ?? null)}
      />
      <GoalFields {...props} />
      <details>
        <summary>What the student may change ({controls.length})</summary>
        {opening.settings
          .filter(({ key }) => review?.controllable_keys.includes(key))
          .map(({ key, label }) => (
            <Checkbox
              key={key}
              label={label}
              checked={controls.includes(key)}
              onToggle={() => createSetter("controls")(toggleItem(controls, key))}
            />
          ))}
      </details>
      <StartFields {...props} />
      <details>
        <summary>Hint, closing words and panel</summary>
        <ParagraphsField label="Hint" value={stage.hint} onEdit={createSetter("hint")} />
        <ParagraphsField label="Once the goal is met" value={stage.after} onEdit={createSetter("after")} />
        <label class="author-field">
          A button that shows
          <select
            value={stage.panel ?? ""}
            onChange={(event) => createSetter("panel")(event.currentTarget.value || null)}
          >
            {Object.entries({ "": "No panel", ...opening.panels }).map(([name, title]) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        </label>
      </details>
      {otherKeys.length > 0 && <small>Kept as the file has them: {otherKeys.join(", ")}.</small>}
      <div class="lesson-buttons">{children}</div>
    </div>
  );
}

/** @param {Props} props */
function GoalFields({ stage, index, review, conditions }) {
  const goal = stage.goal ?? {};
  const keys = Object.keys(goal);
  const reviewedStage = review?.document.stages[index];
  // Each suggestion is a complete goal, so a suggestion computed for an earlier goal would revert the latest change.
  const isCurrent =
    review && reviewedStage?.goal === stage.goal && reviewedStage?.controls === stage.controls;
  const suggestions = isCurrent ? review.suggestions : [];
  const missingControls = isCurrent && keys.length ? review.missing_controls : [];
  const missingLabels = opening.settings
    .filter(({ key }) => missingControls.includes(key))
    .map(({ label }) => label);

  /** @param {string} key */
  function removeCondition(key) {
    const nextGoal = applyChanges(goal, { [key]: null });
    editStage(index, { goal: Object.keys(nextGoal).length ? nextGoal : null });
  }
  /** @type {(key: string, boundName: string, text: string) => Promise<void>} */
  const setBound = (key, boundName, text) =>
    enqueue(async () => {
      const bound = await callPython("authoring.parse_bound", { text });
      const latestGoal = getDraft().document.stages[index]?.goal;
      if (latestGoal?.[key] === goal[key])
        editStage(index, { goal: { ...latestGoal, [key]: { ...goal[key], [boundName]: bound } } });
    });
  function addCondition(/** @type {HTMLSelectElement} */ select) {
    const suggestion = suggestions[select.selectedIndex - 1];
    select.value = "";
    if (suggestion)
      editStage(index, {
        goal: suggestion.goal,
        controls: suggestion.controls.length ? suggestion.controls : null,
      });
  }
  return (
    <fieldset class="author-goal">
      <legend>Goal</legend>
      {keys.map((key) => (
        <div key={key}>
          <span>{conditions?.[key] ?? "…"}</span>
          {["at_least", "at_most"]
            .filter((boundName) => typeof goal[key]?.[boundName] === "number")
            .map((boundName) => (
              <TextField
                key={boundName}
                label={`${key} ${boundName}`.replaceAll("_", " ")}
                value={String(goal[key][boundName])}
                onCommit={(text) => setBound(key, boundName, text)}
              />
            ))}
          <button
            type="button"
            class="lesson-close"
            aria-label={`Remove: ${conditions?.[key] ?? key}`}
            onClick={() => removeCondition(key)}
          >
            ×
          </button>
        </div>
      ))}
      <select aria-label="Add a condition" onChange={(event) => addCondition(event.currentTarget)}>
        <option value="">Add a condition from this run…</option>
        {suggestions.map(({ text }) => (
          <option key={text}>{text}</option>
        ))}
      </select>
      {missingControls.length > 0 && (
        <small>
          {`This run changes what a student of this stage cannot: ${missingLabels.join(", ")}.`}{" "}
          <button
            type="button"
            class="link"
            onClick={() => editStage(index, { controls: [...(stage.controls ?? []), ...missingControls] })}
          >
            Add to the controls
          </button>
        </small>
      )}
      {review?.mismatched_settings.length ? (
        <small class="error-message">
          The lab differs from this stage in: {review.mismatched_settings.join(", ")}. To choose a goal, see
          “Where it starts”.
        </small>
      ) : (
        <small>
          {!frame.value.verdict && "Do the task and train to the end, for more to choose from. "}
          {!keys.length && "With no task and no goal, the stage is reading only."}
        </small>
      )}
    </fieldset>
  );
}

/** @param {Props} props */
function StartFields({ stage, index }) {
  const [errorMessage, runAction] = useInputError();
  const epoch = stage.at || frame.value.at;
  const showStart = () =>
    beginRun("authoring.open_stage_start", { document: getDraft().document, stage: index });
  return (
    <details>
      <summary>Where it starts</summary>
      <div class="lesson-buttons">
        <button type="button" onClick={() => runAction(showStart())}>
          Show its start in the lab
        </button>
        <button type="button" onClick={() => runAction(captureStageStart(index))}>
          Start it from the lab as it is now
        </button>
      </div>
      {epoch > 0 && (
        <Checkbox
          label={`Open at epoch ${formatInteger(epoch)}`}
          checked={Boolean(stage.at)}
          onToggle={() => editStage(index, { at: stage.at ? null : epoch })}
        />
      )}
      <ErrorMessage text={errorMessage} />
    </details>
  );
}
