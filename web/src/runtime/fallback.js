// Shows the <noscript> content in a browser that is too old. This file is not bundled and uses no recent
// syntax, so it runs even where the app cannot be parsed.

/** Whether the browser has the newest features that the page uses. build/browsers.py lists the versions. */
var browserIsRecent =
  ["WebAssembly", "DecompressionStream", "Worker", "CSS"].every((name) => name in window) &&
  "with" in Array.prototype &&
  CSS.supports("selector(:has(a))") &&
  CSS.supports("color", "color-mix(in srgb, red, blue)");

document.addEventListener("DOMContentLoaded", () => {
  const app = document.getElementById("app");
  const fallback = document.getElementById("fallback");
  if (app && fallback && !(browserIsRecent && app.hasChildNodes())) {
    app.style.display = "none";
    // With scripts enabled, the content of <noscript> is unparsed text, so its image has not been fetched.
    app.insertAdjacentHTML("afterend", fallback.textContent);
  }
});
