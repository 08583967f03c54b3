// The Homework panel, which generates sheets, answer keys and a question bank from a class list. The list is
// never stored.

import { useEffect, useState } from "preact/hooks";
import { ClearWork } from "../../components/ClearWork.jsx";
import { createTextFile, Downloads } from "../../components/Downloads.jsx";
import { FileButton } from "../../components/FileButton.jsx";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { InputError } from "../../rpc/connection.js";
import { readFileText } from "../../rpc/files.js";
import { runJob } from "../../rpc/jobs.js";
import { queueCall, showError } from "../../rpc/queue.js";
import { useQuery } from "../../rpc/useQuery.js";
import { opening } from "../../runtime/opening.js";
import { deltaSign, setup } from "../../state/page.js";
import { clearCount, isStorageReady } from "../../state/storage/store.js";
import { findStoredSet, listStoredSets, storeSet } from "./homeworkSets.js";

const DEBOUNCE_MS = 300;
const OUTPUT_FILES = [
  ["sheets.html", "text/html", "Sheets", "Open it and print: one student to a page."],
  ["keys.html", "text/html", "Worked keys", "Every step, for each student."],
  ["answers.csv", "text/csv", "Answers as CSV", "A row for each student."],
  [
    "moodle.xml",
    "application/xml",
    "Moodle questions",
    "Import it as Moodle XML, then add a random question to a quiz.",
  ],
  ["homework.json", "application/json", "JSON", "Each experiment and its answers, for a script."],
];

const createEmptyForm = () => ({ students: "", from_page: false, seed: "", delta: deltaSign.value });
/** The form is module state, so that it persists while the user sets up the network in another panel. */
let lastForm = createEmptyForm();
let hasSeed = false; // True once a seed has been generated, restored or typed.
clearCount.subscribe(() => {
  lastForm = createEmptyForm();
  hasSeed = false;
});

const formatDate = (/** @type {number} */ time) =>
  new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });

/**
 * Returns a description of the set that `form` would generate, an `InputError`, or null if the form is
 * incomplete.
 */
async function describeHomework(/** @type {typeof lastForm} */ form) {
  if (!form.students.trim() || !hasSeed) return null;
  return queueCall("homework.preview_homework", form).catch((error) => {
    if (error instanceof InputError) return error;
    throw error;
  });
}

export const HomeworkPanel = () => isStorageReady.value && <HomeworkForm key={clearCount.value} />;

function HomeworkForm() {
  const [form, setForm] = useState(lastForm);
  const description = useQuery(() => describeHomework(form), [form, setup.value], {
    debounceMs: DEBOUNCE_MS,
  });
  const set = description instanceof Error ? null : description;
  const storedSets = listStoredSets();
  const storedSet = findStoredSet(set?.set_id);
  const [progress, setProgress] = useState(/** @type {number | null} */ (null));
  const [fileError, runAction] = useInputError();

  function updateForm(/** @type {Partial<typeof form>} */ changes) {
    lastForm = { ...lastForm, ...changes };
    hasSeed ||= "seed" in changes;
    setForm(lastForm);
    runAction(Promise.resolve()); // Clear the error from a rejected file.
  }

  const createSeed = () => queueCall("homework.create_seed", {});
  useEffect(() => {
    if (hasSeed) return;
    const [latestSet] = listStoredSets();
    if (latestSet) return updateForm(latestSet.options);
    let isMounted = true;
    createSeed()
      .then((seed) => isMounted && !hasSeed && updateForm({ seed }))
      .catch(showError);
    return () => {
      isMounted = false;
    };
  }, []);

  /** Stores the set's seed before any of its files is downloaded, and returns the set's description. */
  async function registerSet(/** @type {typeof form} */ request) {
    const description = await queueCall("homework.preview_homework", request);
    storeSet(description.set_id, request);
    return description;
  }

  async function makeSeedFile() {
    const { seed_file_name, seed_file_text } = await registerSet(lastForm);
    return createTextFile(seed_file_name, "text/plain", seed_file_text);
  }

  /** @type {(name: string, type: string) => Promise<ReturnType<typeof createTextFile>>} */
  async function generateFile(name, type) {
    let text = "";
    const request = { name, ...lastForm };
    await registerSet(lastForm);
    /** @param {import("../../rpc/rpc.js").ExportProgress} jobReport */
    function onReport(jobReport) {
      setProgress(jobReport.progress);
      text = jobReport.text ?? "";
    }
    await runJob("homework.export_file", () => request, onReport, new AbortController().signal).finally(() =>
      setProgress(null),
    );
    return createTextFile(name, type, text);
  }
  const loadClassList = async (/** @type {File} */ file) =>
    updateForm({ students: await readFileText(file, opening.max_table_bytes) });
  const sizes = setup.value.names.map((layer) => layer.length).join("-");

  return (
    <div class="homework">
      <p>
        For instructors: a different exercise for each student. With the same seed, an id always gets the same
        sheet.
      </p>
      <label class="homework-list">
        Class list
        <textarea
          rows={4}
          spellcheck={false}
          placeholder="One id on each line, or columns from a spreadsheet"
          value={form.students}
          onInput={(event) => updateForm({ students: event.currentTarget.value })}
        />
      </label>
      <div class="homework-options">
        <FileButton label="Pick a class list" onPick={(file) => runAction(loadClassList(file))} />
        <label>
          Network{" "}
          <select
            value={form.from_page ? "page" : "default"}
            onChange={(event) => updateForm({ from_page: event.currentTarget.value === "page" })}
          >
            <option value="default">as in Practice</option>
            <option value="page">this page’s {sizes}</option>
          </select>
        </label>
        <label>
          δ is{" "}
          <select
            value={form.delta}
            onChange={(event) =>
              updateForm({ delta: event.currentTarget.value === "plus" ? "plus" : "minus" })
            }
          >
            <option value="minus">−∂E/∂z</option>
            <option value="plus">∂E/∂z</option>
          </select>
        </label>
      </div>
      <div class="homework-options">
        <label class="homework-seed">
          Seed
          <input
            type="text"
            autocomplete="off"
            spellcheck={false}
            value={form.seed}
            onInput={(event) => updateForm({ seed: event.currentTarget.value })}
          />
        </label>
        <button type="button" onClick={() => runAction(createSeed().then((seed) => updateForm({ seed })))}>
          New set
        </button>
        {storedSets.length > 0 && (
          <select
            aria-label="Earlier sets"
            value=""
            onChange={(event) => updateForm({ ...findStoredSet(event.currentTarget.value)?.options })}
          >
            <option value="">Earlier sets</option>
            {storedSets.map(({ id, firstDownloadedAt }) => (
              <option key={id} value={id}>
                {id}, {formatDate(firstDownloadedAt)}
              </option>
            ))}
          </select>
        )}
      </div>
      <small>
        Anyone who has the seed can make the keys, so keep it private. To add a late student, use the same
        seed, network and δ.
      </small>
      <ErrorMessage text={fileError ?? (description instanceof Error ? description.message : null)} />
      <p aria-live="polite">
        {set && (
          <>
            <strong>Set {set.set_id}.</strong> <strong>{set.roster}</strong> {set.warnings.join(" ")}{" "}
            {storedSet &&
              `You first downloaded this set on ${formatDate(storedSet.firstDownloadedAt)}, so press “New set” for another assignment.`}
          </>
        )}
      </p>
      {set && (
        <>
          <div class="export-section">
            <Downloads
              key={JSON.stringify(form)}
              downloads={[{ text: "Seed file", createFile: makeSeedFile }]}
            />
            <span class="hint">Keep it with the keys: without the seed, this set cannot be made again.</span>
          </div>
          {OUTPUT_FILES.map(([name, type, text, hint]) => (
            <div key={name} class="export-section">
              <Downloads
                key={JSON.stringify(form)}
                downloads={[{ text, createFile: () => generateFile(name, type) }]}
              />
              <span class="hint">{hint}</span>
            </div>
          ))}
          {progress !== null && <progress value={progress} aria-label="Making the file" />}
          <p class="hint">Each sheet says: {set.rules.join(" ")}</p>
        </>
      )}
      <ClearWork />
    </div>
  );
}
