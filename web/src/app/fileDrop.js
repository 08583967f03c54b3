// Routes a file dropped anywhere on the page to its panel. By default the browser would navigate to the file.
import { showPanel } from "../components/scrolling.js";
import { InputError } from "../rpc/connection.js";
import { showError } from "../rpc/queue.js";
import { isRegionVisible } from "../state/options.js";

/**
 * @param {File[]} files
 * @param {EventTarget | null} target
 */
async function routeDroppedFiles(files, target) {
  const isOverChecker = target instanceof Element && target.closest(".my-code");
  if (
    isRegionVisible("mycode") &&
    (isOverChecker || files.some(({ name }) => /\.(pyw?|ipynb)$/i.test(name)))
  ) {
    showPanel("mycode");
    return (await import("../features/checker/program.js")).openProgram(files);
  }
  if (!isRegionVisible("data")) throw new InputError("This page has no Data panel, so it accepts no files.");
  showPanel("data");
  return (await import("../features/data/dataImport.js")).importFiles(files);
}

export function listenForFileDrops() {
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  // Capture the event before the code editor, which would insert the file's text at the drop position.
  addEventListener(
    "drop",
    (event) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!files.length) return;
      event.preventDefault();
      event.stopPropagation();
      routeDroppedFiles(files, event.target).catch(showError);
    },
    { capture: true },
  );
}
