// The container that all charts share.
import { toEm, useChartSize } from "./useChartSize.js";

/** @import { ComponentChildren } from "preact" */

/**
 * Measures a chart, and returns its size and the x and y ranges of its plot area.
 * @param {number} defaultHeight applies unless CSS sets the container's height
 */
export function useChart(defaultHeight) {
  const size = useChartSize();
  return {
    ...size,
    defaultHeight,
    xRange: [56, size.width - 24],
    yRange: [size.height - 36, 8],
  };
}

/**
 * @param {object} props
 * @param {ReturnType<typeof useChart>} props.chart
 * @param {string} props.label the accessible description, which says where to find the values
 * @param {ComponentChildren} props.children
 * @param {ComponentChildren} [props.overlay] a control positioned over the chart
 */
export const Chart = ({
  chart: { containerRef, width, height, defaultHeight },
  label,
  children,
  overlay,
}) => (
  <div class="graphic chart" ref={containerRef} style={{ "--default-height": toEm(defaultHeight) }}>
    <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
      {children}
    </svg>
    {overlay}
  </div>
);
