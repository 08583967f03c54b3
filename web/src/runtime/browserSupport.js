// Detects whether this browser and this host can run Python.
import { getSiteFormat } from "./site.js";

const EMPTY_MODULE = new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);

export const OLD_BROWSER_MESSAGE = `This browser is too old to run Python. It needs ${OLDEST_BROWSERS}.`;
const FILE_PROTOCOL_MESSAGE =
  "This page was opened from disk, where a browser will not load Python from a folder. Use the single file instead (from Share on a working lab, or xorcore site lab.html --as html), or put the folder on a web server.";
export const WASM_BLOCKED_MESSAGE =
  "This site's Content Security Policy forbids WebAssembly, which Python needs. Its owner should add 'wasm-unsafe-eval' to script-src.";

const UNSUPPORTED_IOS_MESSAGE =
  "Python cannot run on iOS or iPadOS 18.0 to 18.5, in any browser. Update this device to 18.6 or later in Settings > General > Software Update, or use another device.";

/** Return whether the site is a directory opened from disk, where browsers forbid fetching its files. */
export const isFetchBlocked = () => location.protocol === "file:" && getSiteFormat() !== "html";

/**
 * Return whether the device runs iOS 18.0 to 18.5.
 * WebKit on iOS 18.0 to 18.5 passes the feature test for WebAssembly GC, and then crashes the tab in Pyodide,
 * so only the user agent identifies it. Every browser there uses that WebKit.
 */
function isUnsupportedIos() {
  const { userAgent, maxTouchPoints } = navigator;
  // With a desktop user agent, as on an iPad, the OS version is absent and Safari's version equals it.
  const hasDesktopUserAgent = userAgent.includes("Macintosh") && maxTouchPoints > 1;
  const pattern = hasDesktopUserAgent
    ? /Version\/18\.[0-5](?!\d)/
    : /\(iP(hone|ad|od)[^)]* OS 18_[0-5](?!\d)/;
  return pattern.test(userAgent);
}

/** Throw an error with a user-facing message if Python cannot run here. */
export function checkBrowserSupport() {
  if (!browserIsRecent) throw new Error(OLD_BROWSER_MESSAGE);
  if (isUnsupportedIos()) throw new Error(UNSUPPORTED_IOS_MESSAGE);
  if (isFetchBlocked()) throw new Error(FILE_PROTOCOL_MESSAGE);
  try {
    new WebAssembly.Module(EMPTY_MODULE);
  } catch (cause) {
    throw new Error(WASM_BLOCKED_MESSAGE, { cause });
  }
}
