import { ClearWork } from "../../components/ClearWork.jsx";
import { isStorageReady } from "../../state/storage/store.js";
import { PrintoutSection } from "./PrintoutCheck.jsx";
import { ProgramCheck } from "./ProgramCheck.jsx";

/** Renders one section for each way of checking the user's own backpropagation code. */
export const MyCodePanel = () =>
  isStorageReady.value && (
    <div class="my-code">
      <ProgramCheck />
      <PrintoutSection />
      <ClearWork />
    </div>
  );
