import { statusMessage } from "../state/page.js";
import { redo, redoStack, undo, undoStack } from "../state/undo.js";

/** @param {{label: string, shortcut: string, stepCount: number, onClick: () => void}} props */
const HistoryButton = ({ label, shortcut, stepCount, onClick }) => (
  <button
    type="button"
    data-repeatable
    class="subtle"
    title={shortcut}
    aria-disabled={!stepCount}
    onClick={onClick}
  >
    {label}
  </button>
);

/** Renders the side effects of the last change, and the Undo and Redo buttons. */
export const UndoBar = () => (
  <div class="undo-bar">
    <small id="status-message" aria-live="polite">
      {statusMessage}
    </small>
    <HistoryButton label="Undo" shortcut="Ctrl+Z" stepCount={undoStack.value.length} onClick={undo} />
    <HistoryButton label="Redo" shortcut="Ctrl+Shift+Z" stepCount={redoStack.value.length} onClick={redo} />
  </div>
);
