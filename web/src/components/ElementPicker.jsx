import { getSourceNames, parseElementId, toElementId } from "../lib/elements.js";
import { selectElement, selectedElement, setup } from "../state/page.js";
import { Picker } from "./Picker.jsx";

/** Above this layer count or layer size, diagram elements are unlabelled and too small to click. */
const MAX_SIZE_WITHOUT_PICKER = 4;

/** Renders drop-down lists that select a unit, weight or bias of a large network by name. */
export function ElementPicker() {
  const { names } = setup.value;
  if (Math.max(names.length, ...names.map((layer) => layer.length)) <= MAX_SIZE_WITHOUT_PICKER) return null;

  const unitIds = names.flatMap((layer, layerIndex) => layer.map((_, unit) => toElementId(layerIndex, unit)));
  const [layer, unit, source = -1] = parseElementId(selectedElement.value ?? "");
  const sources = getSourceNames(setup.value, layer);
  return (
    <span class="pickers">
      <Picker
        label="Unit"
        options={["–", ...names.flat()]}
        selectedIndex={1 + unitIds.indexOf(toElementId(layer, unit))}
        onSelect={(index) => selectElement(unitIds[index - 1] ?? null)}
      />
      {sources.length > 0 && (
        <Picker
          label="Weight from"
          options={["–", ...sources]}
          selectedIndex={1 + source}
          onSelect={(index) =>
            selectElement(index ? toElementId(layer, unit, index - 1) : toElementId(layer, unit))
          }
        />
      )}
    </span>
  );
}
