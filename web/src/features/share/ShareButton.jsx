import { useState } from "preact/hooks";
import { createLazyComponent } from "../../components/lazy.jsx";
import { isRunLoaded } from "../../state/page.js";
import { pause } from "../../state/player.js";

const ShareDialog = createLazyComponent(() => import("./ShareDialog.jsx"), "ShareDialog");

export function ShareButton() {
  const [isOpen, setOpen] = useState(false);
  function openDialog() {
    pause();
    setOpen(true);
  }
  return (
    <>
      <button type="button" aria-haspopup="dialog" disabled={!isRunLoaded.value} onClick={openDialog}>
        Share
      </button>
      {isOpen && <ShareDialog onClose={() => setOpen(false)} />}
    </>
  );
}
