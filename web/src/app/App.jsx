import { createLazyComponent } from "../components/lazy.jsx";
import { DefinitionTooltip } from "../components/Term.jsx";
import { UndoBar } from "../components/UndoBar.jsx";
import { LoadingProgress, PlaybackControls } from "../features/training/PlaybackControls.jsx";
import { loadingState, retryConnection } from "../rpc/connection.js";
import { getNoticesUrl, getSiteFormat } from "../runtime/site.js";
import { isSidebarOpen } from "../state/lessonSidebar.js";
import { isRegionVisible } from "../state/options.js";
import { figureOverride, notice } from "../state/page.js";
import { redoStack, undoStack } from "../state/undo.js";
import { ActiveGuide } from "./guides.jsx";
import { ExampleNote, Header } from "./Header.jsx";
import { Stage } from "./Stage.jsx";
import { TaskDescription } from "./TaskDescription.jsx";
import { UrlOptionErrors } from "./UrlOptionErrors.jsx";

const Lessons = createLazyComponent(() => import("./Lessons.jsx"), "Lessons");

export const App = () => (
  <>
    {isRegionVisible("header") && <Header />}
    {(isSidebarOpen.value || getSiteFormat() === "scorm") && <Lessons />}
    <main>
      {!isRegionVisible("header") && <h1 class="visually-hidden">XOR Lab</h1>}
      {/* These describe the run, whose learning rate differs from an exercise's. */}
      {isRegionVisible("aim") && !figureOverride.value && <TaskDescription />}
      {isRegionVisible("header") && !figureOverride.value && <ExampleNote />}
      {isRegionVisible("controls") && !figureOverride.value ? <PlaybackControls /> : <LoadingProgress />}
      {!isRegionVisible("controls") && undoStack.value.length + redoStack.value.length > 0 && <UndoBar />}
      <UrlOptionErrors />
      <Notice />
      <Stage />
    </main>
    <footer>
      Python and numpy, running in your browser.{" "}
      <a href={getNoticesUrl()} target="_blank" rel="noreferrer">
        Third-party notices
      </a>
    </footer>
    <ActiveGuide />
    <DefinitionTooltip />
  </>
);

function Notice() {
  /** @type {typeof notice.value} */
  const currentNotice = loadingState.value?.failed
    ? { text: loadingState.value.label, action: ["Try again", retryConnection] }
    : notice.value;
  if (!currentNotice) return null;
  const [label, onAction] = currentNotice.action ?? ["Dismiss", () => (notice.value = null)];
  return (
    <div class="notice" role="alert">
      <p>{currentNotice.text}</p>
      <button type="button" onClick={onAction}>
        {label}
      </button>
    </div>
  );
}
