import { useEffect, useRef, useState } from "preact/hooks";
import { downloadFile } from "../../components/Downloads.jsx";
import { publishSite } from "./publishing.js";

/** Returns the state and actions for publishing one file at a time. Unmounting cancels the job. */
export function usePublishing() {
  const [state, setState] = useState(
    /** @type {{progress?: {fraction: number, label: string}, errorMessage?: string, publishedFile?: {name: string, blob: Blob}}} */ ({}),
  );
  const controllerRef = useRef(new AbortController());
  useEffect(() => () => controllerRef.current.abort(), []);

  /**
   * @param {{form: string, name: string, type: string}} file
   * @param {() => Promise<Omit<Parameters<typeof publishSite>[0], "form">>} getOptions
   */
  async function publishFile({ form, name, type }, getOptions) {
    controllerRef.current.abort();
    controllerRef.current = new AbortController();
    const { signal } = controllerRef.current;
    const updateState = (/** @type {typeof state} */ nextState) => signal.aborted || setState(nextState);
    const onProgress = (/** @type {number} */ fraction, /** @type {string} */ label) =>
      updateState({ progress: { fraction, label } });
    onProgress(0, "Starting Python");
    try {
      const publishedFile = {
        name,
        blob: new Blob([await publishSite({ form, ...(await getOptions()) }, onProgress, signal)], { type }),
      };
      signal.throwIfAborted();
      downloadFile(publishedFile);
      updateState({ publishedFile });
    } catch (error) {
      updateState({ errorMessage: /** @type {Error} */ (error).message.trim().split("\n").at(-1) });
    }
  }
  const reset = () => setState({});
  function cancel() {
    controllerRef.current.abort();
    reset();
  }
  return { ...state, publishFile, cancel, reset };
}
