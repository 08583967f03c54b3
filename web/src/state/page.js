// The signals that describe what the page shows. Only the player writes `run`.
import { batch, computed, signal } from "@preact/signals";
import { toElementId } from "../lib/elements.js";
import { opening } from "../runtime/opening.js";
import { INITIAL_FRAGMENT, parseSiteFragment } from "./location.js";

/** @import { DiagnosisView, LessonView, Setup, FrameOptions } from "../rpc/rpc.js" */

const initialFragment = parseSiteFragment(INITIAL_FRAGMENT);

/**
 * @typedef {object} RunSnapshot
 * @property {Setup} setup
 * @property {import("../rpc/recording.js").RecordedFrame} frame
 * @property {{view: FrameOptions, hovered: string[] | null}} [request] The request that produced `frame`. The
 *   opening frame has none.
 */

/** A setup and one of its frames. They change together, so a chart never mixes two runs. */
export const run = signal(/** @type {RunSnapshot} */ ({ setup: opening.setup, frame: opening.frame }));
export const setup = computed(() => run.value.setup);
export const frame = computed(() => run.value.frame);
export const runEnding = computed(() => frame.value.end_severity);

/** False while the page still holds the opening experiment instead of the one that its URL specifies. */
export const isRunLoaded = signal(initialFragment.isInitialRun);

/** The options for frame requests, such as the selected row and the position within an epoch. */
export const view = signal(/** @type {FrameOptions} */ ({}));

/** @param {FrameOptions} changes */
export function updateView(changes) {
  view.value = { ...view.value, ...changes };
}

/**
 * The inputs under the pointer on the input plane. They override the typed inputs while the pointer is there.
 */
export const hoveredInputs = signal(/** @type {string[] | null} */ (null));

/** The additional operations that open panels need with each frame, and their arguments. */
export const subscriptions = signal(/** @type {Record<string, Record<string, unknown>>} */ ({}));

// These hold the id of a unit or a weight, as lib/elements.js defines it.
export const selectedElement = signal(/** @type {string | null} */ (null));
export const hoveredElement = signal(/** @type {string | null} */ (null));

/**
 * Select `element`. If the arithmetic is open, go to the last step of the element's chain.
 * @param {string | null} element
 */
export function selectElement(element) {
  if (element === selectedElement.value) return;
  const { update } = frame.value;
  batch(() => {
    selectedElement.value = element;
    if (!isArithmeticOpen.value || !view.value.cursor || !update) return;
    updateView({
      cursor: {
        row_offset: update.row_offset,
        ...(element ? { step: -1, chain: element } : { step: update.last_step_index }),
      },
    });
  });
}

/** The latest diagnosis, and the setup of the run that it describes. */
export const latestDiagnosis = signal(
  /** @type {{setup: Setup, card: DiagnosisView | null} | null} */ (null),
);
export const diagnosis = computed(() =>
  latestDiagnosis.value?.setup === setup.value && runEnding.value !== "fine"
    ? latestDiagnosis.value.card
    : null,
);
/** The units and table rows that the diagnosis gives as evidence. */
export const diagnosisEvidence = computed(() => {
  const findings = diagnosis.value?.findings ?? [];
  return {
    elements: findings.flatMap(({ units = [] }) => units.map((indices) => toElementId(...indices))),
    rows: findings.flatMap(({ rows = [] }) => rows),
  };
});

export const activePanel = signal(initialFragment.values.panel);
/** The page's only panel, if it has exactly one. It is open regardless of the URL. options.js sets this. */
export const solePanel = signal(/** @type {string | null} */ (null));

/** Whether the arithmetic panel is open. It always shows an update while the run is paused. */
export const isArithmeticOpen = computed(() => (solePanel.value ?? activePanel.value) === "arithmetic");

/**
 * An exercise's network diagram, which replaces the run's. If `hidesSidePanel` is true, it is shown alone.
 */
export const figureOverride = signal(
  /** @type {{figure: import("preact").VNode, hidesSidePanel: boolean} | null} */ (null),
);

/**
 * The id prefix of a lesson opened from a file. It prevents that lesson from earning credit for one of the
 * site's.
 */
export const FILE_LESSON_PREFIX = "file:";
/** The lesson stage that the run belongs to. Assigning a new object resets the stage's controls. */
export const lessonStage = signal(/** @type {{lesson: LessonView, stage: number} | null} */ (null));
/** Whether the stage hides the diagnosis, which would reveal what most stages ask the student to find. */
export const isDiagnosisHidden = computed(
  () => lessonStage.value?.lesson.stages[lessonStage.value.stage].diagnosis === false,
);

/** Whether δ is −∂E/∂z or +∂E/∂z. A lesson overrides this, because its text and answers assume one sign. */
export const preferredDeltaSign = signal(/** @type {LessonView["delta"]} */ ("minus"));
export const deltaSign = computed(() => lessonStage.value?.lesson.delta ?? preferredDeltaSign.value);

/** A description of the last change, if its effect is not otherwise visible. */
export const statusMessage = signal("");

/** An error that belongs to no particular control, with an optional button label and handler. */
export const notice = signal(/** @type {{text: string, action?: [string, () => void]} | null} */ (null));

/** While this is true, Python is not started and receives no work. */
export const isSuspended = signal(false);
