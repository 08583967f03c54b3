// The user's own program. It comes only from the editor or a file, never from a link or a message.
import { signal } from "@preact/signals";
import { waitUntil } from "../../lib/signals.js";
import { isStorageReady } from "../../state/storage/store.js";
import { createStoredText } from "../../state/storage/storedText.js";

export const MAX_PROGRAM_SIZE = 200_000;

export const program = createStoredText("my code");
/** The reason why the last file was rejected. It is cleared when the program changes. */
export const fileError = signal("");
program.text.subscribe(() => {
  fileError.value = "";
});

/** @param {File} file */
async function readProgram(file) {
  if (/\.ipynb$/i.test(file.name))
    throw new Error("This is a notebook. Export it as a .py file, or paste its cells.");
  if (file.size > MAX_PROGRAM_SIZE)
    throw new Error(`It is larger than the limit of ${MAX_PROGRAM_SIZE / 1000} kB.`);
  const text = await file.text().catch(() => {
    throw new Error("This is not a file that can be read.");
  });
  if (text.includes("\0")) throw new Error("This is not UTF-8 text. Save the program again as UTF-8.");
  if (!text.trim()) throw new Error("It is empty.");
  // Normalise line endings as the editor does, so that loading the text does not count as an edit.
  return text.replace(/\r\n?/g, "\n");
}

/** @param {File[]} files */
export async function openProgram([file, ...others]) {
  try {
    if (others.length) throw new Error("Open one file, with the whole program in it.");
    await waitUntil(() => isStorageReady.value);
    program.write(await readProgram(file));
    fileError.value = "";
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    fileError.value = others.length ? message : `${file.name}: ${message}`;
  }
}
