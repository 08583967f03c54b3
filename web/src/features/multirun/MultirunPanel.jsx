import { useId } from "preact/hooks";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { Picker } from "../../components/Picker.jsx";
import { formatInteger } from "../../lib/format.js";
import { queueCall } from "../../rpc/queue.js";
import { useQuery } from "../../rpc/useQuery.js";
import { opening } from "../../runtime/opening.js";
import { setup } from "../../state/page.js";
import { Comparison } from "./Comparison.jsx";
import { MultirunResults } from "./MultirunResults.jsx";
import {
  activeJob,
  formState,
  isRunning,
  multiruns,
  selectedMultirun,
  startMultirun,
  stopMultirun,
  updateForm,
} from "./store.js";

/** @import { MultirunDefaults } from "../../rpc/rpc.js" */

const RUN_COUNT_OPTIONS = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000];

export function MultirunPanel() {
  const defaults = useQuery(() => queueCall("multirun.get_defaults", {}), [setup.value]);
  const [errorMessage, runAction] = useInputError();
  const runs = formState.value.runs ?? defaults?.runs ?? 1000;
  const multirun = selectedMultirun.value;

  return (
    <div class="multirun">
      <p>
        Was that run lucky? Train this experiment again from many random weight initialisations, and see.{" "}
        <span class="hint">{Object.values(defaults?.setting_labels ?? {}).join(" · ")}</span>
      </p>
      {defaults?.ignores_weights && (
        <p class="hint">Each run draws its own weights, so given or typed ones are not used.</p>
      )}
      <div class="pickers">
        <button
          type="button"
          class="primary"
          disabled={!defaults}
          onClick={() => (activeJob.value ? stopMultirun() : runAction(startMultirun({ runs })))}
        >
          {activeJob.value ? "Stop" : `Start ${formatInteger(runs)} runs`}
        </button>
        <Picker
          label="Runs"
          options={RUN_COUNT_OPTIONS.map(formatInteger)}
          selectedIndex={RUN_COUNT_OPTIONS.indexOf(runs)}
          onSelect={(index) => updateForm({ runs: RUN_COUNT_OPTIONS[index] })}
        />
        <MultirunProgress />
      </div>
      <ErrorMessage text={errorMessage} />
      {defaults && <SweepForm defaults={defaults} runs={runs} />}
      {multiruns.value.length > 1 && <Comparison />}
      {multirun && (
        <MultirunResults
          key={multirun.id}
          multirun={multirun}
          isCurrent={!defaults || defaults.identity === multirun.identity}
        />
      )}
    </div>
  );
}

function MultirunProgress() {
  const activeMultiruns = multiruns.value.filter(isRunning);
  const remainingCount = activeMultiruns.flatMap(({ unfinished }) => unfinished).length;
  const fractionDone = activeMultiruns.reduce(
    (sum, { progress }) => sum + progress / activeMultiruns.length,
    0,
  );
  const latestSweep = multiruns.value.filter(({ sweepId }) => sweepId === multiruns.value.at(-1)?.sweepId);
  return (
    <>
      {activeJob.value && (
        <span class="picker hint">
          <progress aria-label="Progress of the runs" value={fractionDone} />
          {remainingCount > 0 && `${formatInteger(remainingCount)} still to finish`}
        </span>
      )}
      <span class="visually-hidden" aria-live="polite">
        {!activeJob.value && latestSweep.map(({ message }) => message).join(". ")}
      </span>
    </>
  );
}

/** @param {{defaults: MultirunDefaults, runs: number}} props */
function SweepForm({ defaults, runs }) {
  const id = useId();
  const [errorMessage, runAction] = useInputError();
  const settings = opening.settings.filter(({ key }) => key in defaults.values);
  const key = formState.value.key in defaults.values ? formState.value.key : "hidden";
  const values = formState.value.values[key] ?? defaults.values[key];

  // There is no <form>, because a sandboxed iframe may not submit one.
  function startSweep() {
    if (!activeJob.value) runAction(startMultirun({ runs, key, values }));
  }
  return (
    <details open={formState.value.open} onToggle={(event) => updateForm({ open: event.currentTarget.open })}>
      <summary>Compare settings</summary>
      <div class="pickers">
        <Picker
          label="Vary"
          options={settings.map(({ label }) => label)}
          selectedIndex={settings.findIndex((setting) => setting.key === key)}
          onSelect={(index) => updateForm({ key: settings[index].key })}
        />
        <span class="picker values">
          <label for={id}>Values</label>
          <input
            id={id}
            type="text"
            value={values}
            autocomplete="off"
            spellcheck={false}
            aria-describedby={`${id}-help`}
            onKeyDown={(event) => event.key === "Enter" && startSweep()}
            onInput={(event) =>
              updateForm({ values: { ...formState.value.values, [key]: event.currentTarget.value } })
            }
          />
        </span>
        <button type="button" onClick={startSweep} aria-disabled={activeJob.value !== null}>
          Compare
        </button>
      </div>
      <ErrorMessage text={errorMessage} />
      <p id={`${id}-help`} class="hint">
        Put spaces between the values. Each gets the same {formatInteger(runs)} seeds. To compare anything
        else, change the experiment and start again: earlier results stay, side by side.
      </p>
    </details>
  );
}
