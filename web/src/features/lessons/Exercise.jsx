// A stage in which the student writes one function. The lesson only names it, and never supplies code to run.

import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { queueCall } from "../../rpc/queue.js";
import { useQuery } from "../../rpc/useQuery.js";
import { createStoredText } from "../../state/storage/storedText.js";
import { CodeCheck } from "../checker/CodeCheck.jsx";
import { PrintoutCheck } from "../checker/PrintoutCheck.jsx";
import { sandboxStatus } from "../checker/sandboxChecks.js";
import { scopeToAttempt } from "./attempt.js";
import { passStage } from "./progress.js";

/** @import { ExerciseView, LessonView as Lesson } from "../../rpc/rpc.js" */

/**
 * Renders the stage's coding exercise, if it has one.
 * @param {{lesson: Lesson, stage: number}} props
 */
export function Exercise({ lesson, stage }) {
  const exercise = useQuery(() => queueCall("exercises.get_exercise", { source: lesson.source, stage }), []);
  return exercise && <ExerciseEditor {...exercise} onCorrect={() => passStage(lesson, stage)} />;
}

/** @param {ExerciseView & {onCorrect: () => void}} props */
function ExerciseEditor({ name, form, onCorrect }) {
  const draft = useMemo(() => createStoredText(scopeToAttempt(`exercise ${name}`), form), [name, form]);
  const checkResult = useSignal(/** @type {import("../checker/sandboxChecks.js").CheckResult} */ (null));
  const code = draft.text.value;
  if (sandboxStatus.value.state === "forbidden") {
    return (
      <div class="exercise my-code">
        <p class="error-message" role="alert">
          This site forbids the sandbox that your code needs, so the lab cannot run it here. You can still
          pass each stage of this lesson: write the whole program on your own computer, and have its weights
          checked below. Tell your instructor, too.
        </p>
        <pre>{code}</pre>
        <PrintoutCheck onCorrect={onCorrect} />
      </div>
    );
  }
  return (
    <div class="exercise my-code">
      <CodeCheck
        label="Your function"
        placeholderText="Write the function here."
        draft={draft}
        checkResult={checkResult}
        exercise={name}
        onCorrect={onCorrect}
      />
      {code !== form && (
        <details>
          <summary>The starter code</summary>
          <pre>{form}</pre>
        </details>
      )}
    </div>
  );
}
