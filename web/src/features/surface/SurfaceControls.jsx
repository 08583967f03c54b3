// The controls for the error surface's view, slice and pinned runs.

import { useEffect, useId, useRef } from "preact/hooks";
import { AxisPickers, Picker } from "../../components/Picker.jsx";
import {
  describeElement,
  getSourceNames,
  getWeightLabel,
  parseElementId,
  toElementId,
} from "../../lib/elements.js";
import { queueCall } from "../../rpc/queue.js";
import { beginRun, changeSettings } from "../../state/experiment.js";
import { isLocked, isRegionVisible } from "../../state/options.js";
import { selectElement, selectedElement, setup } from "../../state/page.js";
import { pinnedRuns, selectedSlice, surfaceRotation } from "../../state/surface.js";

/** @import { Surface } from "../../rpc/rpc.js" */

/** @type {Record<string, number[] | null>} */
const VIEW_ROTATIONS = { Contours: null, "3D": [330, 35] };
/**
 * Above this weight count, the lists include only the selected units' weights. Others are selected in the
 * diagram.
 */
const MAX_WEIGHT_OPTIONS = 250;

/** @param {string[]} pair */
function getWeightOptions(pair) {
  const allWeights = setup.value.names.flatMap((units, layer) =>
    units.flatMap((_, unit) =>
      getSourceNames(setup.value, layer).map((_, source) => toElementId(layer, unit, source)),
    ),
  );
  const getUnitKey = (/** @type {string} */ element) => parseElementId(element).slice(0, 2).join();
  return allWeights.length > MAX_WEIGHT_OPTIONS
    ? allWeights.filter((element) => pair.map(getUnitKey).includes(getUnitKey(element)))
    : allWeights;
}

/**
 * Replaces the older weight of `pair` with a weight that the user selects in the diagram.
 * @param {string[]} pair
 */
function useAxisSelection(pair) {
  const [element, run] = [selectedElement.value, setup.value];
  const previous = useRef({ element, run });
  useEffect(() => {
    // A link or an undo changes both the run and the selection, which is not a user's selection.
    const isPicked = previous.current.run === run && previous.current.element !== element;
    previous.current = { element, run };
    if (!isPicked || !element || parseElementId(element).length < 3) return;
    selectedSlice.value = `${pair[1] === element ? pair[0] : pair[1]},${element}`;
  }, [element, run]);
}

export const ClearPinnedButton = () => (
  <button type="button" class="link" onClick={() => (pinnedRuns.value = [])}>
    Clear the kept runs
  </button>
);

/** @param {{surface: Surface, names: string[][], runAction: (action: Promise<unknown>) => void}} props */
export function SurfaceControls({ surface, names, runAction }) {
  const id = useId();
  const { view, paths } = surface;
  // The computed surface lags behind the selection.
  const selectedPair = selectedSlice.value?.split(",") ?? [];
  const isSelectionValid =
    selectedPair.length === 2 && selectedPair.every((element) => describeElement(element, names));
  const isWeightPlane = isSelectionValid || (surface.moves_only_pair && selectedSlice.value !== "path");
  const pair = isWeightPlane && surface.pair ? (isSelectionValid ? selectedPair : surface.pair) : null;
  const weights = getWeightOptions(pair ?? []);
  const fallbackPair =
    (isSelectionValid ? selectedPair : surface.pair) ?? getWeightOptions(["1.0", "2.0"]).slice(0, 2);
  useAxisSelection(fallbackPair);

  function selectPlane(/** @type {number} */ index) {
    selectedSlice.value = index ? fallbackPair.join() : "path";
    selectElement(null);
  }
  /** @param {boolean} isEnabled */
  function setMoveOnly(isEnabled) {
    selectedSlice.value = fallbackPair.join();
    const statusMessage = paths[0].is_on_slice
      ? undefined
      : "The other weights now start as the slice has them.";
    runAction(
      isEnabled
        ? beginRun("surface.restrict_to_pair", { view }, { statusMessage })
        : changeSettings({ move_only: "default" }),
    );
  }
  async function pinRun() {
    const text = await queueCall("surface.pin_run", {});
    pinnedRuns.value = [...new Set([...paths.flatMap((path) => path.pinned_text ?? []), text])];
  }
  return (
    <>
      <fieldset class="switch" aria-label="View">
        {Object.entries(VIEW_ROTATIONS).map(([name, rotation]) => (
          <label key={name}>
            <input
              type="radio"
              name={id}
              checked={!rotation === !surfaceRotation.value}
              onChange={() => (surfaceRotation.value = rotation)}
            />
            <span>{name}</span>
          </label>
        ))}
      </fieldset>
      {surface.is_slice && (
        <Picker
          label="Plane"
          options={["The path’s own", "Two weights"]}
          selectedIndex={Number(isWeightPlane)}
          onSelect={selectPlane}
        />
      )}
      {pair && (
        <div class="surface-pair">
          <AxisPickers
            options={weights.map((element) => getWeightLabel(element, setup.value.names))}
            axes={pair.map((element) => weights.indexOf(element))}
            onSelect={(axes) => (selectedSlice.value = axes.map((index) => weights[index]).join())}
          />
        </div>
      )}
      {pair && surface.is_slice && (
        <label class="surface-restriction">
          <input
            type="checkbox"
            checked={surface.moves_only_pair}
            disabled={isLocked("move_only")}
            onChange={(event) => setMoveOnly(event.currentTarget.checked)}
          />{" "}
          Move only these two weights
        </label>
      )}
      <div class="surface-pinning">
        <button
          type="button"
          disabled={!surface.can_pin_run || paths[0].explained_variance === null}
          onClick={() => runAction(pinRun())}
        >
          Keep this run
        </button>
        {paths.length > 1 ? <ClearPinnedButton /> : <span class="hint">to compare</span>}
      </div>
      <p class="hint">
        {!isLocked("weights") && <span>Click the surface to start a run there. </span>}
        {surface.is_slice && isRegionVisible("network") && (
          <span>Pick two weights on the network for a plane.</span>
        )}
      </p>
    </>
  );
}
