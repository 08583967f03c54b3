import { useState } from "preact/hooks";
import { createTextFile, Downloads } from "../../components/Downloads.jsx";
import { Picker } from "../../components/Picker.jsx";
import { queueCall } from "../../rpc/queue.js";
import { useQuery } from "../../rpc/useQuery.js";
import { setup } from "../../state/page.js";
import { useSourceListing } from "../../state/sourceListing.js";

const createProgramFile = async (/** @type {string} */ file) =>
  createTextFile(file, "text/x-python", await queueCall("code.get_program", { is_complete: true }));

export function CodePanel() {
  const [fileIndex, setFileIndex] = useState(0);
  const listing = useSourceListing();
  const program = useQuery(() => queueCall("code.get_program", { is_complete: false }), [setup.value]);
  if (!listing.length) return <p class="hint">Loading the code…</p>;
  const { file, description, functions } = listing[fileIndex];
  const isProgram = fileIndex === 0;
  const source = (isProgram && program) || functions.map(({ lines }) => lines.join("\n")).join("\n\n\n");
  return (
    <div class="code-panel">
      <div class="pickers">
        <Picker
          label="File"
          options={listing.map(({ file }) => file)}
          selectedIndex={fileIndex}
          onSelect={setFileIndex}
        />
        {isProgram ? (
          <Downloads
            downloads={[{ text: "Download the program", createFile: () => createProgramFile(file) }]}
          />
        ) : (
          <small>The functions that run on this page, from xorcore/{file}.</small>
        )}
      </div>
      <p class="module-description">
        {!isProgram
          ? description
          : program
            ? "A complete program in plain numpy, with this run's table and initial weights."
            : "The program's functions. This run's table and initial weights are waiting for Python."}
      </p>
      <section class="scrollable" tabindex={0} aria-label={`Source of ${file}`}>
        <pre>{source}</pre>
      </section>
    </div>
  );
}
