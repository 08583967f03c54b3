import { opening } from "../runtime/opening.js";
import { locks, THEMES, theme, visibleRegions } from "../state/options.js";

/** Reports unknown values of URL options. Otherwise a typo would silently omit part of the page. */
export function UrlOptionErrors() {
  /** @type {[string, string[], string[]][]} */
  const options = [
    ["panels", visibleRegions.value ?? [], Object.keys({ ...opening.regions, ...opening.panels })],
    ["lock", locks.value, ["all", ...opening.settings.map(({ key }) => key)]],
    ["theme", [theme.value], THEMES],
  ];
  return options.map(([key, values, allowedValues]) => {
    const invalidValue = values.find((name) => !allowedValues.includes(name));
    return (
      invalidValue && (
        <div key={key} class="notice" role="alert">
          <p>
            In this URL, {key} cannot be “{invalidValue.slice(0, 40)}”. Choose from:{" "}
            {allowedValues.join(", ")}.
          </p>
        </div>
      )
    );
  });
}
