// The lesson sidebar, which is beside the lab in a wide window and above it in a narrow one.
import { useEffect, useMemo, useRef } from "preact/hooks";
import { createLazyComponent } from "../components/lazy.jsx";
import { goToStage } from "../features/lessons/course.js";
import { LessonList } from "../features/lessons/LessonList.jsx";
import { getProgress } from "../features/lessons/progress.js";
import { StageView } from "../features/lessons/StageView.jsx";
import { focusUnlessEditing } from "../lib/focus.js";
import { showError } from "../rpc/queue.js";
import { opening } from "../runtime/opening.js";
import { closeLessons, isAuthoring, openLessonId, showLessonList } from "../state/lessonSidebar.js";
import { lessonStage } from "../state/page.js";

/** @import { LessonView as Lesson } from "../rpc/rpc.js" */

function closeSidebar() {
  closeLessons();
  document.getElementById("lessons-button")?.focus();
}

const LessonEditor = createLazyComponent(
  () => import("../features/authoring/LessonEditor.jsx"),
  "LessonEditor",
);

const closeEditor = () => (isAuthoring.value = false);

let visitCount = 0;

export function LessonSidebar() {
  const sidebarRef = useRef(/** @type {HTMLElement | null} */ (null));
  const currentStage = lessonStage.value;
  const visitKey = useMemo(() => ++visitCount, [currentStage]);
  const title =
    currentStage?.lesson.title ??
    opening.lessons.find(({ id }) => id === openLessonId.value)?.title ??
    (isAuthoring.value ? "Write a lesson" : "Lessons");
  const isEditorVisible = isAuthoring.value && !openLessonId.value;

  // The activating button has been removed, so focus the sidebar. An embed without focus must not take it.
  useEffect(() => {
    sidebarRef.current?.scrollTo(0, 0);
    if (!document.hasFocus()) return;
    focusUnlessEditing(sidebarRef.current, { preventScroll: true });
    scrollTo(0, 0);
    // This also scrolls the parent page of an iframe.
    sidebarRef.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [currentStage, openLessonId.value, isEditorVisible]);

  return (
    <aside ref={sidebarRef} class="lessons" aria-labelledby="lessons-title" tabindex={0}>
      <div class="lesson-top">
        {(openLessonId.value || isEditorVisible) && (
          <button type="button" class="link" onClick={isEditorVisible ? closeEditor : showLessonList}>
            {isAuthoring.value && !isEditorVisible ? "Editor" : "All lessons"}
          </button>
        )}
        {currentStage && <StageButtons {...currentStage} />}
        {!openLessonId.value && <h2 id="lessons-title">{title}</h2>}
        <button type="button" class="lesson-close" aria-label="Close lessons" onClick={closeSidebar}>
          ×
        </button>
      </div>
      {openLessonId.value && <h2 id="lessons-title">{title}</h2>}
      {!openLessonId.value && (isEditorVisible ? <LessonEditor /> : <LessonList />)}
      {openLessonId.value && !currentStage && <p class="hint">Opening…</p>}
      {currentStage && <StageView key={visitKey} {...currentStage} />}
    </aside>
  );
}

/** @param {{lesson: Lesson, stage: number}} props */
function StageButtons({ lesson, stage }) {
  const { passed } = getProgress(lesson.id);
  if (lesson.stages.length === 1) return null;
  return (
    <nav class="lesson-stages" aria-label="Stages">
      {lesson.stages.map(({ title }, index) => (
        <button
          key={index}
          type="button"
          class={index < passed ? "correct" : undefined}
          aria-label={index < passed ? `Stage ${index + 1}: ${title} (done)` : `Stage ${index + 1}: ${title}`}
          aria-current={index === stage ? "step" : undefined}
          disabled={index > Math.max(passed, stage)}
          onClick={() => goToStage(lesson, index).catch(showError)}
        >
          {index + 1}
        </button>
      ))}
    </nav>
  );
}
