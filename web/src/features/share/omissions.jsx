// Explains why a lesson is omitted from a link, an embed or a published copy.
import { lessonStage } from "../../state/page.js";
import { getShareParams } from "./links.js";

/** @import { UserLessons } from "../lessons/userLessons.js" */

const DRAFT_OMITTED = {
  link: "Your draft has no link until you correct it in the lesson editor.",
  embed: "Your draft cannot be embedded until you correct it in the lesson editor.",
  publish: "Your draft is left out of the published copy until you correct it in the lesson editor.",
};

/** @param {{userLessons: UserLessons, target: keyof typeof DRAFT_OMITTED}} props */
export function DraftOmission({ userLessons: { draftError, isDraftPending }, target }) {
  if (isDraftPending) return <p class="hint">Checking your draft…</p>;
  return draftError ? (
    <p class="error-message" role="note">
      {DRAFT_OMITTED[target]} {draftError}
    </p>
  ) : null;
}

/**
 * Warns that an embed omits a lesson. An embed includes only the open lesson, and only if it fits in a link.
 * @param {{userLessons: UserLessons}} props
 */
export function EmbedOmission({ userLessons }) {
  if (getShareParams().lesson) return null;
  const draftLesson = userLessons.lessons.find(({ origin }) => origin === "draft");
  const lesson = lessonStage.value?.lesson ?? draftLesson;
  if (!lesson) return <DraftOmission userLessons={userLessons} target="embed" />;
  return (
    <p class="error-message" role="note">
      {lesson.packed
        ? `This embeds the experiment without your draft “${lesson.title}”. To embed the draft, press Try the lesson in the lesson editor, and open Share again.`
        : `This embeds the experiment without the lesson “${lesson.title}”, which is too large for a link. Publish a copy that includes the lesson, and embed it from there.`}
    </p>
  );
}
