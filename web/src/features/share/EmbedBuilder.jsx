import { useState } from "preact/hooks";
import { CopyButton } from "../../components/CopyButton.jsx";
import { Checkbox, LockCheckboxes, toggleItem } from "../../components/checkboxes.jsx";
import { Picker } from "../../components/Picker.jsx";
import { formatInteger } from "../../lib/format.js";
import { opening } from "../../runtime/opening.js";
import { DEFAULT_REGIONS, locks, THEMES } from "../../state/options.js";
import { activePanel, setup } from "../../state/page.js";
import { formatFragment } from "../../state/urlFragment.js";
import { EmbedPreview } from "./EmbedPreview.jsx";
import { buildIframeHtml, getShareParams } from "./links.js";
import { EmbedOmission } from "./omissions.jsx";

const WIDTHS = [320, 480, 640, 800, 1000, 1200];
const THEME_LABELS = ["As the reader’s device", "Light", "Dark"];

function getDefaultTitle() {
  const example = opening.examples.find(({ name }) => name === setup.value.example);
  return `XOR Lab: ${example && !setup.value.edited ? example.title : "a neural network to train"}`;
}

/**
 * @param {{baseUrl: string, userLessons: import("../lessons/userLessons.js").UserLessons}} props `baseUrl` is the URL
 *   that readers load the page from
 */
export function EmbedBuilder({ baseUrl, userLessons }) {
  const [regions, setRegions] = useState(
    activePanel.value ? [...DEFAULT_REGIONS, activePanel.value] : DEFAULT_REGIONS,
  );
  const [locked, setLocked] = useState(locks.value);
  const [themeIndex, setThemeIndex] = useState(0);
  const [width, setWidth] = useState(800);
  const [fromStart, setFromStart] = useState(false);
  const [title, setTitle] = useState(getDefaultTitle);
  const [height, setHeight] = useState(0);

  const regionEntries = Object.entries({ ...opening.regions, ...opening.panels });
  const urlState = getShareParams();
  const visibleNames = regionEntries
    .map(([name]) => name)
    .filter((name) => urlState.lesson || regions.includes(name));
  const panels = visibleNames.filter((name) => name in opening.panels);
  const displayParams = {
    embed: 1,
    panels: visibleNames.join(),
    theme: themeIndex ? THEMES[themeIndex] : null,
  };
  // A lesson has its own experiments, and each student resumes where they left off.
  const fragment = urlState.lesson
    ? formatFragment(undefined, { lesson: urlState.lesson, ...displayParams })
    : formatFragment(setup.value.source.link, {
        ...urlState,
        ...(fromStart && { at: null }),
        // Open a panel initially, so that the measured height includes one.
        panel: panels.find((name) => name === urlState.panel) ?? panels[0],
        ...displayParams,
        lock: locked.join() || null,
      });
  const embedCode = buildIframeHtml({
    title: title.trim() || getDefaultTitle(),
    src: baseUrl + fragment,
    width,
    height,
  });

  return (
    <div class="builder">
      <div class="builder-options">
        {urlState.lesson && (
          <p class="hint">
            This embeds the open lesson, with the whole lab. Close the lesson to choose what to show and lock.
          </p>
        )}
        <fieldset hidden={Boolean(urlState.lesson)}>
          <legend>Show</legend>
          {regionEntries.map(([name, label]) => (
            <Checkbox
              key={name}
              label={label}
              checked={visibleNames.includes(name)}
              disabled={visibleNames.join() === name}
              onToggle={() => setRegions(toggleItem(visibleNames, name))}
            />
          ))}
        </fieldset>
        {!urlState.lesson && <LockCheckboxes locked={locked} onChange={setLocked} />}
        <Picker label="Theme" options={THEME_LABELS} selectedIndex={themeIndex} onSelect={setThemeIndex} />
        <Picker
          label="Width"
          options={WIDTHS.map((pixels) => `${formatInteger(pixels)} px`)}
          selectedIndex={WIDTHS.indexOf(width)}
          onSelect={(index) => setWidth(WIDTHS[index])}
        />
        {urlState.at && !urlState.lesson && (
          <Checkbox
            label={`Open at epoch ${formatInteger(Number(urlState.at))}`}
            checked={!fromStart}
            onToggle={() => setFromStart(!fromStart)}
          />
        )}
        <label class="share-field">
          Title, for screen readers
          <input type="text" value={title} onInput={(event) => setTitle(event.currentTarget.value)} />
        </label>
      </div>
      <div class="builder-result">
        <EmbedOmission userLessons={userLessons} />
        <div class="share-line">
          <label class="share-field">
            Embed code
            <textarea
              readOnly
              rows={3}
              value={height ? embedCode : ""}
              placeholder="Waiting for the preview, to measure its height. If none appears, this host forbids embedding."
              onFocus={(event) => event.currentTarget.select()}
            />
          </label>
          {height > 0 && <CopyButton label="Copy embed code" text={embedCode} />}
        </div>
        <EmbedPreview fragment={fragment} width={width} onMeasured={setHeight} />
      </div>
    </div>
  );
}
