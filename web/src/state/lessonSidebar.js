// The state of the lesson sidebar. The first screen needs only this and features/lessons/startup.js, and the
// rest of the feature loads on demand.
import { batch, signal } from "@preact/signals";
import { lessonStage } from "./page.js";

/** The id of the lesson that is being authored. No lesson file can have this id. */
export const DRAFT_LESSON_ID = "draft:";

/** Whether the sidebar is shown. */
export const isSidebarOpen = signal(false);
/** The id of the requested lesson. If it is null, the sidebar shows the list of lessons. */
export const openLessonId = signal(/** @type {string | null} */ (null));
/** Whether the sidebar shows the lesson editor instead of the list. */
export const isAuthoring = signal(false);
/** The id of the lesson last completed in this visit. */
export const lastCompletedLessonId = signal(/** @type {string | null} */ (null));

isSidebarOpen.subscribe((isOpen) => document.documentElement.classList.toggle("with-lessons", isOpen));

/**
 * Open or close the sidebar, on the lesson `id` if there is one, and leave the current stage.
 * @param {boolean} isOpen
 * @param {string | null} [id]
 */
export function setLessonSidebar(isOpen, id = null) {
  batch(() => {
    isSidebarOpen.value = isOpen;
    openLessonId.value = id;
    lessonStage.value = null;
    if (id) isAuthoring.value = id === DRAFT_LESSON_ID;
  });
}

export const showLessonList = () => setLessonSidebar(true);
export const closeLessons = () => setLessonSidebar(false);
