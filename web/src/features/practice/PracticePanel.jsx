// The Practice panel: an endless series of worksheets, each with one update to calculate by hand.
import { useRef } from "preact/hooks";
import { ClearWork } from "../../components/ClearWork.jsx";
import { showError } from "../../rpc/queue.js";
import { beginRun } from "../../state/experiment.js";
import { isRegionVisible } from "../../state/options.js";
import { activePanel, deltaSign } from "../../state/page.js";
import { isStorageReady, readStorage, writeStorage } from "../../state/storage/store.js";
import { Worksheet } from "../homework/Worksheet.jsx";

const EXERCISE_NUMBER = "practice: number";

export const PracticePanel = () => isStorageReady.value && <Practice />;

function Practice() {
  const exerciseNumber = Number(readStorage(EXERCISE_NUMBER)) || 1;
  const headingRef = useRef(/** @type {HTMLHeadingElement | null} */ (null));
  const sheetId = { student: `practice ${exerciseNumber}`, delta: deltaSign.value };

  function goToExercise(/** @type {number} */ nextNumber) {
    writeStorage(EXERCISE_NUMBER, String(nextNumber));
    headingRef.current?.focus();
  }
  const showSolution = () =>
    beginRun(
      "homework.open_sheet",
      { sheet_id: sheetId },
      {
        statusMessage: `This is exercise ${exerciseNumber}.`,
        onApply: () => (activePanel.value = "arithmetic"),
      },
    ).catch(showError);

  return (
    <div class="worksheet">
      <h2 ref={headingRef} tabindex={-1}>
        Exercise {exerciseNumber}
      </h2>
      <Worksheet
        key={`${exerciseNumber} ${sheetId.delta}`}
        sheetId={sheetId}
        title={`Exercise ${exerciseNumber}`}
        storageKey={`practice: ${exerciseNumber}`}
      />
      <div class="worksheet-buttons">
        <button type="button" class="primary" onClick={() => goToExercise(exerciseNumber + 1)}>
          Next exercise
        </button>
        {exerciseNumber > 1 && (
          <button type="button" onClick={() => goToExercise(exerciseNumber - 1)}>
            Previous
          </button>
        )}
        {isRegionVisible("arithmetic") && (
          <button type="button" class="link" onClick={showSolution}>
            Show the working
          </button>
        )}
      </div>
      <ClearWork />
    </div>
  );
}
