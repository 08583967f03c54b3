// The in-page part of the monkey test. It dispatches DOM events, so no action waits for the previous one.

const CONTROLS =
  "button, select, input, textarea, summary, [role=button], [role=application], .code-editor, .graphic";
/** The number of times that each kind of control has been operated. */
const useCounts = new Map();

function getName(node) {
  const label = node.ariaLabel ?? node.labels?.[0]?.textContent ?? node.textContent;
  return `${node.localName} ${label.trim().slice(0, 30)}`;
}
/** Returns the name without numbers, so that controls such as a table's cells share one kind. */
const getKind = (node) => getName(node).replace(/[\d.,−]+/g, "");

function findControls(region) {
  const root = document.querySelector(":modal:not(:fullscreen)") ?? document.querySelector(region);
  return [...(root?.querySelectorAll(CONTROLS) ?? [])].filter(
    (node) => node.checkVisibility({ visibilityProperty: true }) && !node.matches(":disabled, [readonly]"),
  );
}

/** Returns a random control, favouring less used kinds. `sample` is uniform in [0, 1). */
function chooseControl(controls, sample) {
  const kinds = controls.map(getKind);
  const weights = kinds.map(
    (kind) => 1 / kinds.filter((other) => other === kind).length / (1 + (useCounts.get(kind) ?? 0)) ** 2,
  );
  let [remaining, index] = [sample * weights.reduce((sum, each) => sum + each, 0), 0];
  while (remaining > weights[index]) remaining -= weights[index++];
  useCounts.set(kinds[index], 1 + (useCounts.get(kinds[index]) ?? 0));
  return controls[index];
}

function operateControl(node, { x, text, file, isEntered }) {
  const dispatch = (name) => node.dispatchEvent(new Event(name, { bubbles: true }));
  if (node.localName === "select") node.selectedIndex = Math.floor(x * node.length);
  else if (node.type === "range") node.value = Math.round(x * node.max);
  else if (node.type === "text" || node.type === "number") node.value = text;
  else if (node.type === "textarea") node.value = x < 0.7 ? file : text;
  else return node.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  dispatch("input");
  if (isEntered || node.type !== "text") dispatch("change");
}

window.monkey = {
  /** Closes any overlay that would cover the next scenario. */
  closeOverlays() {
    document.querySelector("dialog")?.close();
    const exits = ".presentation-bar [title=Escape], [aria-label='Close lessons']";
    for (const exit of document.querySelectorAll(exits)) exit.click();
  },
  /** Operates one control. For a chart or editor, returns a `point` for the real mouse to click. */
  performAction(action) {
    const inRegion = findControls(action.region);
    const node = chooseControl(inRegion.length ? inRegion : findControls("body"), action.sample);
    const outcome = { name: getName(node) };
    if (node.matches("[role=application], .code-editor, .graphic")) {
      node.scrollIntoView({ block: "center" });
      const { x, y, width, height } = node.getBoundingClientRect();
      const point = [x + action.x * width, y + action.y * height];
      const isHitTarget = node.contains(document.elementFromPoint(...point));
      return { ...outcome, point: isHitTarget && point, isEditor: node.matches(".code-editor") };
    }
    node.focus();
    for (let time = 0; time < action.times && node.isConnected && !node.disabled; time++)
      operateControl(node, action);
    return outcome;
  },
};

// After each DOM mutation, record the displayed error and epoch, and the URL of the run.
// After Back, a link or a reload, the URL is ahead of the page until the page next writes it.
let isUrlAhead = true;
navigation.addEventListener("currententrychange", () => (isUrlAhead = false));
addEventListener("popstate", () => (isUrlAhead = true));

const recorded = new Set();
function recordOnce(...observation) {
  if (recorded.size < recorded.add(JSON.stringify(observation)).size) recordObservation(...observation);
}
function inspectPage() {
  const malformed = document
    .querySelector("#app")
    ?.textContent.match(/.{0,40}(NaN|undefined|\[object ).{0,40}/);
  if (malformed) recordOnce("malformed", malformed[0]);
  const epoch = document.querySelector(".timeline .scrubber")?.ariaValueText.split(" ")[1];
  const error = document.querySelector(".readout > span:last-child")?.textContent;
  // After epoch 10, an unstable run may have diverged from CPython's result.
  if (Number(epoch) <= 10 && !isUrlAhead) recordOnce("error", location.hash, Number(epoch), error);
}
if (parent === window) {
  const options = { subtree: true, childList: true, characterData: true };
  new MutationObserver(() => setTimeout(inspectPage)).observe(document, options);
}
