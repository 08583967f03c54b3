import { render } from "preact";
import { ignoreRepeatedClicks } from "../components/repeatedClicks.js";
import { findLesson, initLessons } from "../features/lessons/startup.js";
import { enableTranslation } from "../lib/translation.js";
import { configureRpc } from "../rpc/callbacks.js";
import { showError } from "../rpc/queue.js";
import { isSuspended, notice } from "../state/page.js";
import { startSession } from "../state/startup.js";
import { suspendWhileHidden } from "../state/visibility.js";
import { App } from "./App.jsx";
import { connectToParent } from "./embedMessages.js";
import { listenForFileDrops } from "./fileDrop.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

configureRpc({ isSuspended: () => isSuspended.value, showNotice: (text) => (notice.value = { text }) });
enableTranslation(root);
suspendWhileHidden();
initLessons()
  .then((opensLesson) => startSession(findLesson, opensLesson))
  .catch(showError);
connectToParent();
listenForFileDrops();
ignoreRepeatedClicks();
render(<App />, root);
