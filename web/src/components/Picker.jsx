import { useId } from "preact/hooks";

/**
 * Renders a labelled drop-down list of `options`, and passes the selected index to `onSelect`.
 * @param {{label: string, options: string[], selectedIndex: number, onSelect: (index: number) => void}} props
 */
export function Picker({ label, options, selectedIndex, onSelect }) {
  const id = useId();
  return (
    <span class="picker">
      <label for={id}>{label}</label>
      <select id={id} value={selectedIndex} onChange={(event) => onSelect(event.currentTarget.selectedIndex)}>
        {options.map((option, index) => (
          <option key={index} value={index}>
            {option}
          </option>
        ))}
      </select>
    </span>
  );
}

/**
 * Renders a picker for each of two `axes`. Selecting the other axis's option swaps the axes.
 * @param {{options: string[], axes: number[], onSelect: (axes: number[]) => void}} props
 */
export const AxisPickers = ({ options, axes, onSelect }) => (
  <>
    {["Horizontal", "Vertical"].map((label, axis) => (
      <Picker
        key={label}
        label={label}
        options={options}
        selectedIndex={axes[axis]}
        onSelect={(index) => onSelect(index === axes[1 - axis] ? axes.toReversed() : axes.with(axis, index))}
      />
    ))}
  </>
);
