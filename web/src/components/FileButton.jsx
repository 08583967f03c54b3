import { useRef } from "preact/hooks";

/** @param {{label: string, accept?: string, disabled?: boolean, onPick: (file: File) => void}} props */
export function FileButton({ label, accept, disabled, onPick }) {
  const inputRef = useRef(/** @type {HTMLInputElement | null} */ (null));
  return (
    <>
      <button type="button" disabled={disabled} onClick={() => inputRef.current?.click()}>
        {label}
      </button>
      <input
        ref={inputRef}
        type="file"
        accept={accept}
        hidden
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) onPick(currentTarget.files[0]);
          currentTarget.value = ""; // This lets the user select the same file again after correcting it.
        }}
      />
    </>
  );
}
