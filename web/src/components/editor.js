// A CodeMirror editor for Python, with annotations on individual lines.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder, WidgetType } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** @typedef {{line: number, note: string}} LineMark `line` is 1-based */

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--positive)" },
  { tag: tags.string, color: "var(--success)" },
  { tag: tags.comment, color: "var(--text-muted)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { maxHeight: "24em", fontSize: "var(--font-small)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "ui-monospace, monospace", overflow: "auto" },
  ".cm-content": { minHeight: "10em", caretColor: "var(--text)" },
  ".cm-gutters": { border: "0", background: "var(--background-muted)", color: "var(--text-muted)" },
  ".cm-placeholder": { color: "var(--text-muted)" },
  ".marked, .note": {
    borderLeft: "3px solid var(--danger)",
    paddingLeft: "3px",
    background: "color-mix(in srgb, var(--danger) 6%, var(--background))",
  },
  ".note": {
    color: "var(--danger)",
    font: "600 var(--font-small) / 1.5 system-ui, sans-serif",
    whiteSpace: "pre-wrap",
  },
});

class NoteWidget extends WidgetType {
  /** @param {string} text */
  constructor(text) {
    super();
    this.text = text;
  }

  toDOM() {
    return Object.assign(document.createElement("div"), { className: "note", textContent: `↑ ${this.text}` });
  }
}

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setMarksEffect = StateEffect.define();

/** A mark follows its line through other edits, and is removed when that line is edited. */
const marksField = StateField.define({
  create: () => Decoration.none,
  update(decorations, { changes, effects, startState }) {
    const isLineUnchanged = (/** @type {number} */ position) => {
      const { from, to } = startState.doc.lineAt(position);
      return !changes.touchesRange(from, to);
    };
    return (
      effects.find((effect) => effect.is(setMarksEffect))?.value ??
      decorations.update({ filter: isLineUnchanged }).map(changes)
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * Creates an editor in `container` and returns its methods. Tab is unbound, so keyboard focus is never
 * trapped.
 * @param {HTMLElement} container
 * @param {object} options
 * @param {string} options.text
 * @param {string} options.label
 * @param {string} options.placeholderText shown while it is empty
 * @param {(text: string) => void} options.onChange
 * @param {() => void} options.onSubmit called on Ctrl+Enter
 */
export function createEditor(container, { text, label, placeholderText, onChange, onSubmit }) {
  // In a shadow root CodeMirror needs no <style> element, which a strict Content Security Policy blocks.
  const root = container.attachShadow({ mode: "open" });
  // Outside the shadow root the target is not a text field, so the page's shortcuts would handle these keys.
  container.addEventListener("keydown", (event) => event.stopPropagation());
  const runSubmit = () => {
    onSubmit();
    return true;
  };
  const view = new EditorView({
    doc: text,
    root,
    parent: root,
    extensions: [
      keymap.of([{ key: "Mod-Enter", run: runSubmit }, ...defaultKeymap, ...historyKeymap]),
      history(),
      lineNumbers(),
      placeholder(placeholderText),
      pythonLanguage,
      indentOnInput(),
      indentUnit.of("    "),
      syntaxHighlighting(highlighting),
      theme,
      marksField,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });

  /** @param {number} lineNumber */
  const getLine = (lineNumber) =>
    view.state.doc.line(Math.max(1, Math.min(lineNumber, view.state.doc.lines)));

  return {
    /** @param {string} nextText replaces the whole document, as one undo step */
    setText(nextText) {
      if (nextText === view.state.doc.toString()) return;
      const changes = { from: 0, to: view.state.doc.length, insert: nextText };
      view.dispatch({ changes, annotations: isolateHistory.of("full") });
    },

    /** @param {LineMark[]} lineMarks The editor scrolls to the first mark. */
    setMarks(lineMarks) {
      const ranges = lineMarks.flatMap(({ line, note }) => [
        Decoration.line({ class: "marked" }).range(getLine(line).from),
        Decoration.widget({ widget: new NoteWidget(note), block: true, side: 1 }).range(getLine(line).to),
      ]);
      view.dispatch({ effects: setMarksEffect.of(Decoration.set(ranges, true)) });
      if (!lineMarks.length) return;
      // Scroll only the editor, and keep the page's scroll position.
      const { top } = view.lineBlockAt(getLine(lineMarks[0].line).from);
      view.scrollDOM.scrollTop = top - view.scrollDOM.clientHeight / 3;
    },

    /** @param {number} line */
    goToLine(line) {
      const { from } = getLine(line);
      view.dispatch({
        selection: { anchor: from },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      view.focus();
    },

    destroy: () => view.destroy(),
  };
}

/** @typedef {ReturnType<typeof createEditor>} Editor */
