// Finds the lesson that the URL refers to. The lesson code is loaded only if there is one.
import { computed } from "@preact/signals";
import { loadWithRetry } from "../../components/lazy.jsx";
import { deleteTabStorage, readTabStorage, writeTabStorage } from "../../lib/tabStorage.js";
import { InputError } from "../../rpc/connection.js";
import { opening } from "../../runtime/opening.js";
import { getSiteFormat } from "../../runtime/site.js";
import { closeLessons, isAuthoring, isSidebarOpen, setLessonSidebar } from "../../state/lessonSidebar.js";
import { INITIAL_FRAGMENT, isFramed, parseSiteFragment } from "../../state/location.js";
import { lessonStage } from "../../state/page.js";

const AUTHORING_KEY = "xor-lab writing";

const loadCourse = () => import("./course.js");

/** The lesson that the site or the LMS opens on, if the initial URL names none. */
let initialLessonId = /** @type {string | null} */ (null);

/** @type {import("../../state/navigation.js").LessonFinder} */
export async function findLesson(parsed) {
  const id = parsed.values.lesson ?? initialLessonId;
  if (!id) return { show: () => lessonStage.value && closeLessons() };
  const { findStage } = await loadCourse().catch(({ message }) => Promise.reject(new InputError(message)));
  const result = await findStage(id, parsed);
  initialLessonId = null;
  return result;
}

/** @returns {Promise<boolean>} whether the initial URL opens a lesson */
export async function initLessons() {
  const { values, hasRun } = parseSiteFragment(INITIAL_FRAGMENT);
  const isScorm = getSiteFormat() === "scorm";
  // A reload returns to the editor, except in an iframe, which shares its storage with the parent page.
  isAuthoring.value = !isFramed && values.lesson === null && readTabStorage(AUTHORING_KEY) !== null;
  if (isScorm || opening.opens_on_lesson) {
    const { getLessonToResume } = await loadWithRetry(loadCourse);
    if (!hasRun && !isAuthoring.value) initialLessonId = await getLessonToResume();
  }
  const id = values.lesson ?? initialLessonId;
  setLessonSidebar(id !== null || isAuthoring.value || isScorm, id);
  if (!isFramed) {
    computed(() => isSidebarOpen.value && isAuthoring.value).subscribe((isEditorOpen) =>
      isEditorOpen ? writeTabStorage(AUTHORING_KEY, "") : deleteTabStorage(AUTHORING_KEY),
    );
  }
  return id !== null;
}
