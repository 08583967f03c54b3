// The lesson sidebar, and the course notices that appear whether or not it is open.

import { Reminders } from "../features/lessons/Reminders.jsx";
import { ungradedReason } from "../features/lessons/scorm/sync.js";
import { isSidebarOpen } from "../state/lessonSidebar.js";
import { isStorageReady } from "../state/storage/store.js";
import { LessonSidebar } from "./LessonSidebar.jsx";

export const Lessons = () => (
  <>
    {ungradedReason.value && (
      <p class="notice lesson-ungraded" role="alert">
        {ungradedReason}
      </p>
    )}
    {isSidebarOpen.value && isStorageReady.value && <LessonSidebar />}
    <Reminders />
  </>
);
