// Lists the instructor's own lessons, for sharing and publishing.
import { queueCall } from "../../rpc/queue.js";
import { useQuery } from "../../rpc/useQuery.js";
import { isAuthoring } from "../../state/lessonSidebar.js";
import { fileLesson, linkLesson } from "./course.js";
import { draft } from "./draft.js";

/** @import { LessonView as Lesson } from "../../rpc/rpc.js" */
/**
 * @typedef {object} UserLesson a valid lesson
 * @property {"link" | "file" | "draft"} origin
 * @property {string} id the id in its file, which another lesson may also have
 * @property {string} title
 * @property {string} source
 * @property {string | null} packed
 */
/**
 * @typedef {object} UserLessons
 * @property {UserLesson[]} lessons in the order link, file, draft. Equal lessons are listed once
 * @property {string | null} draftError why the draft is not among `lessons`
 * @property {boolean} isDraftPending whether Python has yet to validate the draft
 */

/** @type {(document: Record<string, any>) => Promise<{lesson?: Lesson, errorMessage?: string}>} */
const validateDraft = (document) =>
  queueCall("authoring.read_draft", { document }).then(
    (lesson) => ({ lesson }),
    (error) => ({ errorMessage: error.message }),
  );

/** @returns {UserLessons} */
export function useUserLessons() {
  // A draft with no stages only means that the editor was once opened, so it is ignored.
  const document =
    isAuthoring.value || draft.value?.document.stages.length ? draft.value?.document : undefined;
  const validation = useQuery(document ? () => validateDraft(document) : null, [document]);
  const { lesson: draftLesson, errorMessage } = (document && validation) ?? {};

  const byContent = /** @type {Map<string, UserLesson>} */ (new Map());
  for (const [origin, lesson] of /** @type {const} */ ([
    ["link", linkLesson.value],
    ["file", fileLesson.value],
    ["draft", draftLesson],
  ])) {
    if (!lesson) continue;
    const { title, source, packed } = lesson;
    const content = JSON.parse(source);
    const key = JSON.stringify(content);
    byContent.delete(key);
    byContent.set(key, { origin, id: content.id, title, source, packed });
  }
  return {
    lessons: [...byContent.values()],
    draftError: errorMessage ?? null,
    isDraftPending: Boolean(document && !validation),
  };
}
