import { useEffect, useState } from "preact/hooks";
import { createTextFile, Downloads, getFileName } from "../../components/Downloads.jsx";
import { formatInteger } from "../../lib/format.js";
import { frame } from "../../state/page.js";
import { findFigureSvg, getFigureTitle, toPng, toSvg } from "./figureExport.js";

/**
 * Returns the exportable figures inside the element that matches `selector`, and updates when they change.
 * @param {string} selector
 */
export function useFigures(selector) {
  const [figures, setFigures] = useState(/** @type {HTMLElement[]} */ ([]));
  useEffect(() => {
    const root = /** @type {HTMLElement} */ (document.querySelector(selector));
    function updateFigures() {
      const current = [...root.querySelectorAll("figure")].filter(
        (figure) => figure.dataset.figure && findFigureSvg(figure),
      );
      setFigures((previous) =>
        previous.length === current.length && previous.every((figure, index) => figure === current[index])
          ? previous
          : current,
      );
    }
    const observer = new MutationObserver(updateFigures);
    observer.observe(root, { childList: true, subtree: true });
    updateFigures();
    return () => observer.disconnect();
  }, [selector]);
  return figures;
}

/** @param {{figures: HTMLElement[]}} props */
export const FigureList = ({ figures }) => (
  <ul class="figure-list">
    {figures.map((figure) => {
      const title = getFigureTitle(figure);
      // The main figures all show one epoch. A panel's figures may show multiple runs, so they have no
      // caption.
      const getCaption = () =>
        figure.closest("#panel")
          ? ""
          : `epoch ${formatInteger(frame.value.epoch)}, E = ${frame.value.error_text}`;
      const getFigureFileName = (/** @type {string} */ extension) =>
        getFileName(`${figure.dataset.figure}.${extension}`);
      const createSvgFile = async () =>
        createTextFile(getFigureFileName("svg"), "image/svg+xml", toSvg(figure, getCaption()));
      const createPngFile = async () => ({
        name: getFigureFileName("png"),
        ...(await toPng(toSvg(figure, getCaption()))),
      });
      return (
        <li key={figure.dataset.figure}>
          <span>{title}</span>
          <Downloads
            downloads={[
              { text: "SVG", label: `${title} as SVG`, createFile: createSvgFile },
              { text: "PNG", label: `${title} as PNG`, createFile: createPngFile },
            ]}
          />
        </li>
      );
    })}
  </ul>
);

/** Renders the download controls at the bottom of the open panel, if it has figures. */
export function PanelFigureDownloads() {
  const figures = useFigures("#panel");
  if (!figures.length) return null;
  return (
    <details class="panel-downloads">
      <summary>Download a picture</summary>
      <FigureList figures={figures} />
    </details>
  );
}
