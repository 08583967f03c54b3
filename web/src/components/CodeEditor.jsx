import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { ErrorMessage } from "./inputError.jsx";

/** @import { Editor, LineMark } from "./editor.js" */

/**
 * Renders a Python editor, whose code is downloaded on first use.
 * @param {object} props
 * @param {string} props.label
 * @param {string} props.placeholderText shown while it is empty
 * @param {string} props.text
 * @param {LineMark[]} props.marks reapplied whenever the array's identity changes
 * @param {(text: string) => void} props.onChange
 * @param {() => void} props.onSubmit
 * @param {{current: Editor | null}} [props.editorRef] receives the editor instance
 */
export function CodeEditor(props) {
  const containerRef = useRef(/** @type {HTMLDivElement | null} */ (null));
  const latestProps = useRef(props);
  latestProps.current = props;
  const [editor, setEditor] = useState(/** @type {Editor | null} */ (null));
  const [loadError, setLoadError] = useState("");

  function loadEditor() {
    setLoadError("");
    import("./editor.js").then(
      ({ createEditor }) => {
        if (!containerRef.current) return;
        setEditor(
          createEditor(containerRef.current, {
            ...latestProps.current,
            onChange: (text) => latestProps.current.onChange(text),
            onSubmit: () => latestProps.current.onSubmit(),
          }),
        );
      },
      (error) => setLoadError(error.message),
    );
  }
  useEffect(loadEditor, []);
  useEffect(() => {
    if (props.editorRef) props.editorRef.current = editor;
    return () => editor?.destroy();
  }, [editor]);
  // A passive effect could run after further typing, and would restore the outdated text.
  useLayoutEffect(() => editor?.setText(props.text), [editor, props.text]);
  useLayoutEffect(() => editor?.setMarks(props.marks), [editor, props.marks]);

  return (
    <div class="code-editor">
      <div ref={containerRef} />
      {!editor && (
        <p>
          {loadError ? (
            <ErrorMessage text={`The editor could not load. ${loadError}`} />
          ) : (
            "Loading the editor…"
          )}
          {loadError && (
            <button type="button" onClick={loadEditor}>
              Try again
            </button>
          )}
        </p>
      )}
    </div>
  );
}
