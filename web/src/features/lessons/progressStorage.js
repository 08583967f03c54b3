// Saves progress in the browser's storage, shared between tabs, when there is no LMS.
import { effect } from "@preact/signals";
import { readStorage, writeStorage } from "../../state/storage/store.js";
import { parseProgress, progressByLesson, serializeProgress } from "./progress.js";

const STORAGE_NAME = "progress";

export function syncProgressWithStorage() {
  let storedProgress = progressByLesson.peek();
  effect(() => {
    storedProgress = parseProgress(readStorage(STORAGE_NAME));
    progressByLesson.value = storedProgress;
  });
  progressByLesson.subscribe(
    (current) => current !== storedProgress && writeStorage(STORAGE_NAME, serializeProgress([...current])),
  );
}
