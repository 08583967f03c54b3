// Starts a worker in an iframe that has an opaque origin, and whose Content Security Policy allows no
// connection. A worker from a data: URL inherits both restrictions. One from a blob: URL would keep fetch and
// IndexedDB.
import { toDataUrl } from "./spawn.js";
import { createWatchdog } from "./watchdog.js";

const SANDBOX_CSP =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob: data:; worker-src data:";
/**
 * A script that the host's policy blocks raises no event, so it is detected by a timeout after the iframe
 * loads.
 */
const HANDSHAKE_TIMEOUT_SECONDS = 3;

/** The host's Content Security Policy, which the iframe inherits, prevents the sandbox from starting. */
export class SandboxBlockedError extends Error {}

/**
 * Relay messages between the page and the worker. This is serialised as the iframe's script, so it must not
 * refer to any outer variable.
 */
function forwardMessages() {
  window.onmessage = ({ source, ports: [pagePort] }) => {
    if (source !== parent) return;
    pagePort.postMessage("hello");
    /** @type {Worker} */
    let worker;
    pagePort.onmessage = ({ data }) => {
      if (!data.url) return worker.postMessage(data);
      const { url, script } = data;
      try {
        worker = new Worker(url, { type: "module" });
        if (script) worker.postMessage(script);
        worker.onmessage = ({ data }) => pagePort.postMessage(data);
        worker.onerror = (event) => {
          event.preventDefault();
          pagePort.postMessage("failed");
        };
      } catch {
        pagePort.postMessage("failed");
      }
    };
  };
}

/**
 * Run the script in the first message. This is serialised as the worker's script, under the same restriction.
 */
function awaitScript() {
  self.onmessage = ({ data }) => {
    self.onmessage = null;
    import(URL.createObjectURL(new Blob([data], { type: "text/javascript" }))).catch(reportError);
  };
}

/** @param {MessagePort} port */
const waitForMessage = (port) => new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));

/**
 * Start a worker in a new sandboxed iframe. Reject with a `SandboxBlockedError` if the host forbids that.
 * @param {() => Promise<ArrayBuffer>} loadScript Returns the worker's script. It is not called if scripts are
 *   forbidden.
 * @param {AbortSignal} signal Aborting it removes the iframe, which terminates the worker.
 * @returns {Promise<MessagePort>} A port whose messages are relayed to and from the worker.
 */
export async function spawnSandboxedWorker(loadScript, signal) {
  signal.throwIfAborted();
  const { port1: workerPort, port2 } = new MessageChannel();
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  frame.hidden = true;
  frame.title = "Sandbox for your program";
  frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${SANDBOX_CSP}"><script>(${forwardMessages})()</script>`;
  signal.addEventListener("abort", () => {
    workerPort.close();
    frame.remove();
  });
  await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));

  frame.contentWindow?.postMessage(null, "*", [port2]);
  await new Promise((resolve, reject) => {
    const handshakeWatchdog = createWatchdog(HANDSHAKE_TIMEOUT_SECONDS, () =>
      reject(new SandboxBlockedError()),
    );
    signal.addEventListener("abort", handshakeWatchdog.stop);
    waitForMessage(workerPort).then(resolve).then(handshakeWatchdog.stop);
  });
  // Send the script as a message first, because Firefox takes several times as long to start with the whole
  // script in the URL. WebKit allows only the URL.
  const bytes = await loadScript();
  workerPort.postMessage({
    url: `data:text/javascript,${encodeURIComponent(`(${awaitScript})()`)}`,
    script: bytes,
  });
  if ((await waitForMessage(workerPort)) === "listening") return workerPort;
  workerPort.postMessage({ url: await toDataUrl(bytes) });
  if ((await waitForMessage(workerPort)) !== "listening") throw new SandboxBlockedError();
  return workerPort;
}
