// Renders TeX in a lesson's text. Temml is large, so it is loaded only for a lesson that contains maths.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { notice } from "../../state/page.js";

const temmlModule = signal(/** @type {typeof import("temml").default | null} */ (null));

/** Loads Temml. Until it has loaded, each formula shows its TeX source. */
async function loadTemml() {
  try {
    temmlModule.value = (await import("temml")).default;
    if (notice.value?.action?.[1] === loadTemml) notice.value = null;
  } catch (error) {
    notice.value = { text: /** @type {Error} */ (error).message, action: ["Try again", loadTemml] };
  }
}

/** @param {{tex: string, raw: string, isDisplay: boolean}} props */
export function Maths({ tex, raw, isDisplay }) {
  const containerRef = useRef(/** @type {HTMLElement | null} */ (null));
  const temml = temmlModule.value;
  useLayoutEffect(() => {
    const node = /** @type {HTMLElement} */ (containerRef.current);
    if (!temml) {
      node.textContent = raw;
      return void loadTemml();
    }
    try {
      // \pmb would set a style attribute, which a strict Content Security Policy blocks.
      const macros = { "\\pmb": "\\boldsymbol" };
      temml.render(tex, node, {
        displayMode: isDisplay,
        throwOnError: true,
        trust: false,
        maxSize: [5, 50],
        macros,
      });
      // \label and \ref work without `trust`, but would add element ids and links that change the page's URL.
      for (const name of ["id", "href"])
        for (const element of node.querySelectorAll(`[${name}]`)) element.removeAttribute(name);
    } catch (error) {
      const title = /** @type {Error} */ (error).message;
      node.replaceChildren(
        Object.assign(document.createElement("code"), { className: "parse-error", textContent: raw, title }),
      );
    }
    // A scrollable element must be focusable, so that the keyboard can scroll it.
    if (isDisplay && node.scrollWidth > node.clientWidth) node.tabIndex = 0;
  }, [raw, temml]);
  return (
    <span
      ref={containerRef}
      class={isDisplay ? "lesson-maths lesson-formula" : "lesson-maths"}
      translate={false}
    />
  );
}
