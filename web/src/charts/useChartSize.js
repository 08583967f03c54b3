import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Charts are laid out for this font size in pixels, and then scaled to the surrounding font size. */
export const CHART_EM = 14;

/** @param {number} length in chart units */
export const toEm = (length) => `${length / CHART_EM}em`;

/** Returns a ref for the container, its size in chart units, and `zoom`, the number of pixels per unit. */
export function useChartSize() {
  const containerRef = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [size, setSize] = useState({ width: 300, height: 200, zoom: 1 });
  useLayoutEffect(() => {
    const element = /** @type {HTMLDivElement} */ (containerRef.current);
    function measureSize() {
      const { clientWidth, clientHeight } = element;
      const zoom = Number.parseFloat(getComputedStyle(element).fontSize) / CHART_EM;
      if (clientWidth) setSize({ width: clientWidth / zoom, height: clientHeight / zoom, zoom });
    }
    const observer = new ResizeObserver(measureSize);
    measureSize();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return { containerRef, ...size };
}
