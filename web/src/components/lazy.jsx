import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { notice } from "../state/page.js";

/**
 * Loads a module outside any component. On failure, shows a notice with a retry button.
 * @template Module
 * @param {() => Promise<Module>} load calls `import()`
 * @returns {Promise<Module>}
 */
export const loadWithRetry = (load) =>
  load().catch(async ({ message }) => {
    await new Promise(
      (retry) => (notice.value = { text: message, action: ["Try again", () => retry(null)] }),
    );
    notice.value = null;
    return loadWithRetry(load);
  });

/**
 * Returns a component whose module is loaded on first render.
 * @template {string} Name
 * @template {object} Props
 * @param {() => Promise<Record<Name, import("preact").FunctionComponent<Props>>>} load calls `import()`
 * @param {Name} exportName the component's name in the module
 * @returns {import("preact").FunctionComponent<Props>}
 */
export function createLazyComponent(load, exportName) {
  const loadResult = signal(
    /** @type {Record<Name, import("preact").FunctionComponent<Props>> | Error | null} */ (null),
  );
  async function tryLoad() {
    loadResult.value = await load().catch((/** @type {Error} */ error) => error);
  }

  return (props) => {
    useLayoutEffect(() => void tryLoad(), []);
    const module = loadResult.value;
    if (module instanceof Error) {
      return (
        <p class="error-message" role="alert">
          {module.message}{" "}
          <button type="button" class="link" onClick={tryLoad}>
            Try again
          </button>
        </p>
      );
    }
    const Content = /** @type {import("preact").FunctionComponent<Props> | undefined} */ (
      module?.[exportName]
    );
    return Content ? <Content {...props} /> : null;
  };
}
