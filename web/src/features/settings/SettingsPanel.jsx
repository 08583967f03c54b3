import { useState } from "preact/hooks";
import { SettingGroup } from "../../components/SettingControl.jsx";
import { opening } from "../../runtime/opening.js";
import { setup } from "../../state/page.js";

const SETTING_SPECS = opening.settings.filter(({ group, control }) => control && group !== "Data");

/** @param {{advanced: boolean}} props */
function SettingGroups({ advanced }) {
  const specs = SETTING_SPECS.filter((spec) => spec.advanced === advanced);
  return (
    <div class="setting-groups">
      {[...new Set(specs.map(({ group }) => group))].map((group) => (
        <SettingGroup key={group} group={group} specs={specs} />
      ))}
    </div>
  );
}

export function SettingsPanel() {
  const customizedSpecs = SETTING_SPECS.filter(
    ({ key, advanced }) => advanced && setup.value.settings[key].is_explicit,
  );
  const [isInitiallyOpen] = useState(customizedSpecs.length > 0);
  return (
    <>
      <p class="hint">
        The learning rate and momentum can change during a run. The other settings restart it.
      </p>
      <SettingGroups advanced={false} />
      <details class="advanced" open={isInitiallyOpen}>
        <summary>
          Advanced{" "}
          {customizedSpecs.length > 0 && (
            <small>set: {customizedSpecs.map(({ label }) => label).join(", ")}</small>
          )}
        </summary>
        <SettingGroups advanced />
      </details>
    </>
  );
}
