import { isAtEnd, isAtStart, stepBack, stepForward, stepSize } from "../../state/stepping.js";

const STEP_SIZES = /** @type {const} */ (["epoch", "row", "phase"]);

/** Renders the buttons that step backward and forward, and the step size selector. */
export const StepControl = () => (
  <span class="step-control">
    <button
      type="button"
      data-repeatable
      aria-label="Step back"
      title={`Go back one ${stepSize.value}`}
      aria-disabled={isAtStart}
      onClick={stepBack}
    >
      <svg viewBox="0 0 12 12" aria-hidden="true">
        <path d="M2 2h1.5v8H2zM10 2v8L4 6z" />
      </svg>
    </button>
    <button
      type="button"
      data-repeatable
      title={`Train for one ${stepSize.value}`}
      aria-disabled={isAtEnd}
      onClick={stepForward}
    >
      Step
    </button>
    <select
      aria-label="Size of a step"
      value={stepSize.value}
      onChange={(event) => (stepSize.value = STEP_SIZES[event.currentTarget.selectedIndex])}
    >
      {STEP_SIZES.map((size) => (
        <option key={size} value={size}>
          {size}
        </option>
      ))}
    </select>
  </span>
);
