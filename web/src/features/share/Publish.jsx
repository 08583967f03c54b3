// The publishing form: the copy's initial view, its lessons, and the file format.

import { useEffect, useRef, useState } from "preact/hooks";
import { Checkbox } from "../../components/checkboxes.jsx";
import { downloadFile } from "../../components/Downloads.jsx";
import { ErrorMessage } from "../../components/inputError.jsx";
import { Picker } from "../../components/Picker.jsx";
import { formatInteger } from "../../lib/format.js";
import { enqueue, queueCall } from "../../rpc/queue.js";
import { useQuery } from "../../rpc/useQuery.js";
import { isFramed } from "../../state/location.js";
import { frame, setup } from "../../state/page.js";
import { flushPendingFrame } from "../../state/player.js";
import { findIdConflicts, listLessonOptions } from "./lessonOptions.js";
import { DraftOmission } from "./omissions.jsx";
import { usePublishing } from "./usePublishing.js";

/** @import { UserLessons } from "../lessons/userLessons.js" */
/** @import { LessonSummary } from "../../rpc/rpc.js" */

const PUBLISH_FORMATS = [
  {
    form: "html",
    name: "xor-lab.html",
    type: "text/html",
    label: "Single HTML file",
    description: "Opens with a double-click, offline too. Hand it out, or upload it as a file.",
  },
  {
    form: "scorm",
    name: "xor-lab-scorm.zip",
    type: "application/zip",
    label: "SCORM package",
    description: "For grades. Upload it, still zipped, as a SCORM activity.",
  },
  {
    form: "folder-zip",
    name: "xor-lab-folder.zip",
    type: "application/zip",
    label: "Folder for a web host",
    description: "For links and embeds. Unzip it, and upload the folder. It is not a SCORM package.",
  },
];

const BLOCKED_DOWNLOAD_HINT = isFramed
  ? "A course page can block downloads in its frames, and the lab cannot detect that. If nothing came, open the lab in a tab of its own and publish there."
  : "If nothing came, your browser blocked the download: allow downloads for this page, and save it again.";

/** @param {{userLessons: UserLessons}} props */
export function Publish({ userLessons }) {
  const builtInLessons = useQuery(() => queueCall("publishing.list_built_in_lessons", {}), []);
  return builtInLessons ? (
    <PublishForm builtInLessons={builtInLessons} userLessons={userLessons} />
  ) : (
    <p class="hint">Waiting for Python…</p>
  );
}

/** @param {{builtInLessons: LessonSummary[], userLessons: UserLessons}} props */
function PublishForm({ builtInLessons, userLessons }) {
  const [checkedByKey, setCheckedByKey] = useState(/** @type {Record<string, boolean>} */ ({}));
  const [prefersLesson, setPrefersLesson] = useState(false);
  const { progress, errorMessage, publishedFile, publishFile, cancel, reset } = usePublishing();

  const lessonOptions = listLessonOptions(builtInLessons, userLessons.lessons, checkedByKey);
  const conflicts = findIdConflicts(lessonOptions);
  const isBlocked =
    userLessons.isDraftPending || conflicts.some((pair) => pair.every(({ isChecked }) => isChecked));
  const checkedLessons = lessonOptions.filter(({ isChecked }) => isChecked).map(({ lesson }) => lesson);
  const opensOnLesson = prefersLesson && checkedLessons.length > 0;
  const gradingNote = checkedLessons.length
    ? "Each ticked lesson counts equally."
    : "It needs a lesson to grade: tick at least one.";

  /** @param {Record<string, boolean>} changes */
  function updateChecked(changes) {
    setCheckedByKey({ ...checkedByKey, ...changes });
    reset();
  }
  const setAllChecked = (/** @type {boolean} */ isChecked) =>
    updateChecked(Object.fromEntries(lessonOptions.map(({ key }) => [key, isChecked])));
  async function getPublishOptions() {
    await enqueue(flushPendingFrame);
    const startingPoint = opensOnLesson
      ? { source: null, at: 0 }
      : { source: setup.value.source, at: frame.value.at };
    return { ...startingPoint, lessons: checkedLessons };
  }

  return (
    <div class="publish-options">
      <fieldset disabled={Boolean(progress)}>
        <legend>Lessons to include</legend>
        <div class="publish-lessons">
          {lessonOptions.map(({ key, label, isChecked }) => (
            <Checkbox
              key={key}
              label={label}
              checked={isChecked}
              onToggle={() => updateChecked({ [key]: !isChecked })}
            />
          ))}
        </div>
        <DraftOmission userLessons={userLessons} target="publish" />
        {conflicts.map(([first, second]) => (
          <p key={first.key + second.key} class="error-message" role="note">
            {`“${first.label}” and “${second.label}” both have the id ${first.lesson.id}, so only one can be included, and it takes over the progress stored under that id. To include both, change one id in the lesson editor.`}
          </p>
        ))}
        <div class="share-line">
          <button type="button" onClick={() => setAllChecked(!checkedLessons.length)}>
            {checkedLessons.length ? "Untick all" : "Tick all"}
          </button>
          <Picker
            label="Opens on"
            options={[
              `This experiment, at epoch ${formatInteger(frame.value.epoch)}`,
              ...(checkedLessons.length ? ["The first ticked lesson"] : []),
            ]}
            selectedIndex={Number(opensOnLesson)}
            onSelect={(index) => {
              setPrefersLesson(index === 1);
              reset();
            }}
          />
        </div>
      </fieldset>
      <strong>Download it as</strong>
      {PUBLISH_FORMATS.map((file) => (
        <div key={file.form} class="publish-file">
          <button
            type="button"
            aria-describedby={`publish-${file.form}`}
            aria-disabled={Boolean(progress)}
            disabled={isBlocked || (file.form === "scorm" && !checkedLessons.length)}
            onClick={() => progress || publishFile(file, getPublishOptions)}
          >
            {file.label}
          </button>
          <small id={`publish-${file.form}`}>
            {file.description} {file.form === "scorm" && gradingNote}
          </small>
        </div>
      ))}
      <PublishStatus
        progress={progress}
        errorMessage={errorMessage}
        publishedFile={publishedFile}
        cancel={cancel}
      />
    </div>
  );
}

/** @param {Omit<ReturnType<typeof usePublishing>, "publishFile" | "reset">} props */
function PublishStatus({ progress, errorMessage, publishedFile, cancel }) {
  const containerRef = useRef(/** @type {HTMLDivElement | null} */ (null));
  useEffect(() => {
    if (progress || errorMessage || publishedFile) containerRef.current?.scrollIntoView({ block: "nearest" });
  }, [Boolean(progress), errorMessage, publishedFile]);
  return (
    <div ref={containerRef} class="publish-outcome">
      {progress && (
        <div class="share-line">
          <label class="share-field">
            {progress.label}
            <progress value={progress.fraction} />
          </label>
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        </div>
      )}
      <ErrorMessage text={errorMessage} />
      <p aria-live="polite">
        {publishedFile && (
          <>
            <strong>{publishedFile.name}</strong> is ready ({(publishedFile.blob.size / 1e6).toFixed(1)} MB).{" "}
            {BLOCKED_DOWNLOAD_HINT}{" "}
            <button type="button" class="link" onClick={() => downloadFile(publishedFile)}>
              Save it again
            </button>
          </>
        )}
      </p>
    </div>
  );
}
