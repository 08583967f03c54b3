import { showPanel } from "../../components/scrolling.js";
import { isRegionVisible } from "../../state/options.js";

/**
 * Renders a button that opens the My code panel, if the page has that panel.
 * @param {{children: string, className?: string}} props
 */
export const MyCodeButton = ({ children, className }) =>
  isRegionVisible("mycode") ? (
    <button type="button" class={className} onClick={() => showPanel("mycode")}>
      {children}
    </button>
  ) : null;
