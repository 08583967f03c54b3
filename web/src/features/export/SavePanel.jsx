import { CopyButton } from "../../components/CopyButton.jsx";
import { createTextFile, Downloads, getFileName } from "../../components/Downloads.jsx";
import { FileButton } from "../../components/FileButton.jsx";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { formatInteger } from "../../lib/format.js";
import { callPython } from "../../rpc/connection.js";
import { enqueue, queueCall } from "../../rpc/queue.js";
import { locks } from "../../state/options.js";
import { frame } from "../../state/page.js";
import { flushPendingFrame } from "../../state/player.js";
import { useSubscription } from "../../state/subscriptions.js";
import { openExperimentFile } from "../data/dataImport.js";
import { FigureList, useFigures } from "./FigureDownloads.jsx";

/** Without a byte order mark, Excel decodes non-ASCII names incorrectly. */
const BYTE_ORDER_MARK = "\ufeff";

async function createExperimentFile() {
  const text = await enqueue(() =>
    flushPendingFrame().then(() => callPython("exports.export_experiment", {})),
  );
  return createTextFile(getFileName("experiment.json"), "application/json", text);
}

const createHistoryFile = async () =>
  createTextFile(
    getFileName("history.csv"),
    "text/csv",
    BYTE_ORDER_MARK + (await queueCall("exports.export_history", {})),
  );

export function SavePanel() {
  const [errorMessage, runAction] = useInputError();
  const historySummary = useSubscription("exports.describe_history", {});
  const figures = useFigures("main");
  return (
    <div class="two-columns save-panel">
      <div class="export-sections">
        <div class="export-section">
          <h2>Experiment</h2>
          <small>
            The settings, the data and the point reached: epoch {formatInteger(frame.value.epoch)}.
          </small>
          <FileButton
            label="Open a saved one"
            accept=".json"
            disabled={locks.value.includes("all")}
            onPick={(file) => runAction(openExperimentFile(file))}
          />
          <Downloads downloads={[{ text: "Save as JSON", createFile: createExperimentFile }]} />
          <ErrorMessage text={errorMessage} />
        </div>
        <div class="export-section">
          <h2>History</h2>
          <small>{historySummary.ok ?? "The error and the weights, by epoch."}</small>
          <Downloads downloads={[{ text: "Download as CSV", createFile: createHistoryFile }]} />
        </div>
        <div class="export-section">
          <h2>Python</h2>
          <small>
            A short program that gives this network, and trains it again, with the xorcore library.
          </small>
          <CopyButton label="Copy as Python" text={() => queueCall("exports.export_python", {})} />
        </div>
      </div>
      <div class="export-section">
        <h2>Pictures</h2>
        <small>As they are now. The pictures in another panel are offered at the foot of that panel.</small>
        <FigureList figures={figures} />
      </div>
    </div>
  );
}
