import { useState } from "preact/hooks";

/** @param {{label: string, value?: string, onEdit: (text: string | null) => void}} props */
export const Field = ({ label, value, onEdit }) => (
  <label class="author-field">
    {label}
    <input type="text" value={value ?? ""} onInput={(event) => onEdit(event.currentTarget.value || null)} />
  </label>
);

/** @param {string} text */
const splitParagraphs = (text) => text.split(/\n\s*\n/).filter((paragraph) => paragraph.trim());

/**
 * Renders a text area in which blank lines separate paragraphs.
 * @param {{label: string, value?: string | string[], rows?: number, onEdit: (paragraphs: string[] | null) => void}} props
 */
export function ParagraphsField({ label, value, rows = 2, onEdit }) {
  const [inputText, setInputText] = useState("");
  const storedText = [value ?? []].flat().join("\n\n");
  function updateText(/** @type {string} */ text) {
    setInputText(text);
    onEdit(text.trim() ? splitParagraphs(text) : null);
  }
  return (
    <label class="author-field">
      {label}
      <textarea
        rows={rows}
        value={splitParagraphs(inputText).join("\n\n") === storedText ? inputText : storedText}
        onInput={(event) => updateText(event.currentTarget.value)}
      />
    </label>
  );
}
