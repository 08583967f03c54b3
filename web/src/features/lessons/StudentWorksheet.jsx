// A stage's worksheet, which is different for each student.
import { useLayoutEffect } from "preact/hooks";
import { readStorage, studentId, writeStorage } from "../../state/storage/store.js";
import { Worksheet } from "../homework/Worksheet.jsx";
import { scopeToAttempt } from "./attempt.js";
import { passStage } from "./progress.js";

/** The storage name of a random id, which selects the anonymous user's sheets. */
const SHEET_ID = "sheet id";

/** @param {{lesson: import("../../rpc/rpc.js").LessonView, stage: number}} props */
export function StudentWorksheet({ lesson, stage }) {
  const id = studentId.value || readStorage(SHEET_ID);
  useLayoutEffect(() => {
    if (!id) writeStorage(SHEET_ID, Math.random().toString(36).slice(2, 10));
  }, [id]);
  if (!id) return null;
  return (
    <div class="worksheet">
      <Worksheet
        key={id}
        sheetId={{ student: id, delta: lesson.delta, source: lesson.source, stage }}
        title="Your own sheet"
        storageKey={scopeToAttempt(`sheet ${lesson.id} ${stage}`)}
        hidesSidePanel
        onCorrect={() => passStage(lesson, stage)}
      />
    </div>
  );
}
