import { closeLessons, isSidebarOpen, showLessonList } from "../../state/lessonSidebar.js";

export const LessonsButton = () => (
  <button
    type="button"
    id="lessons-button"
    aria-expanded={isSidebarOpen}
    onClick={() => (isSidebarOpen.value ? closeLessons() : showLessonList())}
  >
    Lessons
  </button>
);
