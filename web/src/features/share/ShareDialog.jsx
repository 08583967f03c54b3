import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ErrorMessage } from "../../components/inputError.jsx";
import { formatInteger } from "../../lib/format.js";
import { getSiteFormat } from "../../runtime/site.js";
import { setup } from "../../state/page.js";
import { createStoredText } from "../../state/storage/storedText.js";
import { formatFragment } from "../../state/urlFragment.js";
import { useUserLessons } from "../lessons/userLessons.js";
import { EmbedBuilder } from "./EmbedBuilder.jsx";
import { LessonLinks, LinkField } from "./LinkField.jsx";
import { getShareParams, isLocalPage, PAGE_URL } from "./links.js";
import { Publish } from "./Publish.jsx";

/** The public URL of the lab, for links made from a local copy. */
const publishedUrl = createStoredText("published address");
/** A published copy has the Homework panel, which would give a student the keys. */
const canPublish = getSiteFormat() !== "scorm";

/** @param {{onClose: () => void}} props */
export function ShareDialog({ onClose }) {
  const [isPublishing, setPublishing] = useState(false);
  const userLessons = useUserLessons();
  const dialogRef = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialogRef.current?.showModal(), []);
  return (
    <dialog class="share" ref={dialogRef} aria-labelledby="share-title" onClose={onClose}>
      <div class="share-line">
        <h2 id="share-title">Share</h2>
        <button type="button" onClick={() => dialogRef.current?.close()}>
          Close
        </button>
      </div>
      <LinkAndEmbed userLessons={userLessons} />
      {canPublish && (
        <details class="publish" onToggle={(event) => event.currentTarget.open && setPublishing(true)}>
          <summary>Publish your own copy</summary>
          {isPublishing && <Publish userLessons={userLessons} />}
        </details>
      )}
    </dialog>
  );
}

/** @param {{userLessons: import("../lessons/userLessons.js").UserLessons}} props */
function LinkAndEmbed({ userLessons }) {
  const [isBuilderOpen, setBuilderOpen] = useState(false);
  const typedUrl = isLocalPage && canPublish ? publishedUrl.text.value.trim().split("#")[0] : "";
  const isValidUrl = /^https?:\/\/[^\s/]\S*$/i.test(typedUrl);
  const baseUrl = isValidUrl ? typedUrl : PAGE_URL;
  // An incomplete URL must not silently fall back to the local one.
  const hasUrlError = typedUrl !== "" && !isValidUrl;
  const { link } = setup.value.source;
  return (
    <>
      {isLocalPage && canPublish && (
        <div class="local-warning">
          <p>
            This page is on your own computer, so other people cannot open a link to it. Publish a copy,
            below, put it on a web host, and give its address here.
          </p>
          <label class="share-field">
            Published address
            <input
              type="text"
              inputMode="url"
              placeholder="https://example.edu/lab/"
              value={publishedUrl.text.value}
              onInput={(event) => publishedUrl.write(event.currentTarget.value)}
            />
          </label>
          <ErrorMessage text={hasUrlError ? "Give a whole address, starting with https://." : null} />
        </div>
      )}
      {!link && (
        <p>
          {canPublish
            ? "This experiment is too large for a link. Save it as a file from the Save panel and send that, or publish a copy of the lab that opens on it."
            : "This experiment is too large for a link. Save it as a file from the Save panel and send that."}
        </p>
      )}
      {!hasUrlError && link && <ExperimentLink baseUrl={baseUrl} link={link} />}
      {!hasUrlError && <LessonLinks baseUrl={baseUrl} userLessons={userLessons} />}
      <details
        hidden={hasUrlError || !link}
        onToggle={(event) => event.currentTarget.open && setBuilderOpen(true)}
      >
        <summary>Embed it in a course page</summary>
        {isBuilderOpen && link && <EmbedBuilder baseUrl={baseUrl} userLessons={userLessons} />}
      </details>
    </>
  );
}

/** @param {{baseUrl: string, link: string}} props */
function ExperimentLink({ baseUrl, link }) {
  const urlState = getShareParams();
  const { row, step } = urlState;
  const epoch = formatInteger(Number(urlState.at));
  const position = [`epoch ${epoch}`, row && `row ${row}`, step && "this step"].filter(Boolean).join(", ");
  return (
    <LinkField
      label={`Link to this experiment at ${position}`}
      buttonLabel="Copy link"
      link={baseUrl + formatFragment(link, urlState)}
    />
  );
}
