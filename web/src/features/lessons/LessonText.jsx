// Renders a lesson's Markdown text without parsing any HTML.
import { renderBlocks, renderInline } from "./markdown.jsx";

/** @param {{text: string}} props */
export const InlineText = ({ text }) => <>{renderInline(text)}</>;

/** @param {{paragraphs: string[]}} props */
export const Paragraphs = ({ paragraphs }) => <>{paragraphs.map(renderBlocks)}</>;

/** @param {{isChecked: boolean, checkedLabel: string, uncheckedLabel: string}} props */
export const StatusIcon = ({ isChecked, checkedLabel, uncheckedLabel }) => (
  <span
    class={isChecked ? "lesson-checkmark correct" : "lesson-checkmark"}
    role="img"
    aria-label={isChecked ? checkedLabel : uncheckedLabel}
  >
    {isChecked ? "✓" : "○"}
  </span>
);
