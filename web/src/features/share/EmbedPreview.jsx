import { useEffect, useRef, useState } from "preact/hooks";
import { PREVIEW_FRAME_NAME } from "../../state/visibility.js";
import { PAGE_URL } from "./links.js";

/**
 * Renders the embed in an iframe that is sized by its height messages, as on a course page.
 * @param {{fragment: string, width: number, onMeasured: (height: number) => void}} props
 */
export function EmbedPreview({ fragment, width, onMeasured }) {
  const iframeRef = useRef(/** @type {HTMLIFrameElement | null} */ (null));
  const [initialFragment] = useState(fragment);
  const [height, setHeight] = useState(400);
  const [isReady, setReady] = useState(false);

  useEffect(() => {
    function onMessage(/** @type {MessageEvent} */ { source, data }) {
      if (source !== iframeRef.current?.contentWindow) return;
      if (data.xorlab === "height") setHeight(data.height);
      if (data.xorlab === "ready") setReady(true);
    }
    addEventListener("message", onMessage);
    return () => removeEventListener("message", onMessage);
  }, []);
  // Until it is ready, the iframe shows a different experiment with a different height.
  useEffect(() => onMeasured(isReady ? height : 0), [isReady, height]);
  // Only the fragment changes, so Python is not restarted. Setting `src` would add a history entry.
  useEffect(() => {
    if (isReady) iframeRef.current?.contentWindow?.location.replace(PAGE_URL + fragment);
  }, [isReady, fragment]);

  return (
    <div class="embed-preview scrollable">
      <iframe
        ref={iframeRef}
        title="Preview of the embed"
        name={PREVIEW_FRAME_NAME}
        src={PAGE_URL + initialFragment}
        width={width}
        height={height}
      />
    </div>
  );
}
