// The lessons that a published copy can include. Progress is stored by id, so a copy has one lesson for each id.
import { opening } from "../../runtime/opening.js";

/** @import { UserLesson } from "../lessons/userLessons.js" */
/** @import { LessonSummary } from "../../rpc/rpc.js" */
/** @typedef {{key: string, label: string, lesson: LessonSummary, isChecked: boolean}} LessonOption */

/** @type {Record<UserLesson["origin"], (title: string) => string>} */
const USER_LESSON_LABELS = {
  draft: (title) => `Your draft: ${title}`,
  file: (title) => `Your file: ${title}`,
  link: (title) => `From a link: ${title}`,
};

/**
 * Lists the site's lessons, the other built-in ones, and the instructor's own.
 * By default the site's and the instructor's lessons are checked. Among those with the same id, only the last
 * is.
 * @param {LessonSummary[]} builtIn
 * @param {UserLesson[]} userLessons
 * @param {Record<string, boolean>} checkedByKey the instructor's choices, by `key`
 * @returns {LessonOption[]}
 */
export function listLessonOptions(builtIn, userLessons, checkedByKey) {
  const inSite = opening.lessons.filter(
    ({ source }) => !userLessons.some((lesson) => lesson.source === source),
  );
  const others = builtIn.filter(({ id }) => !inSite.some((lesson) => lesson.id === id && !lesson.source));
  const isLastOfId = (/** @type {{id: string}} */ lesson) =>
    [...inSite, ...userLessons].findLast(({ id }) => id === lesson.id) === lesson;
  /** @type {(group: string, label: string, lesson: LessonSummary, isDefault: boolean) => LessonOption} */
  function createOption(group, label, lesson, isDefault) {
    const key = `${group} ${lesson.id}`;
    return { key, label, lesson, isChecked: checkedByKey[key] ?? isDefault };
  }
  return [
    ...inSite.map((lesson) => createOption("site", lesson.title, lesson, isLastOfId(lesson))),
    ...others.map((lesson) => createOption("built-in", lesson.title, lesson, false)),
    ...userLessons.map((lesson) => {
      const { origin, id, title, source } = lesson;
      return createOption(
        origin,
        USER_LESSON_LABELS[origin](title),
        { id, title, summary: "", source },
        isLastOfId(lesson),
      );
    }),
  ];
}

/**
 * Returns each pair of `options` that share an id and of which at least one is checked.
 * @param {LessonOption[]} options
 * @returns {[LessonOption, LessonOption][]}
 */
export const findIdConflicts = (options) =>
  options.flatMap((first, index) =>
    options
      .slice(index + 1)
      .filter((second) => second.lesson.id === first.lesson.id && (first.isChecked || second.isChecked))
      .map((second) => /** @type {[LessonOption, LessonOption]} */ ([first, second])),
  );
