// The Error surface panel.

import { useMemo } from "preact/hooks";
import { ErrorMessage, useInputError } from "../../components/inputError.jsx";
import { Term } from "../../components/Term.jsx";
import { getWeightLabel } from "../../lib/elements.js";
import { beginRun } from "../../state/experiment.js";
import { isLocked } from "../../state/options.js";
import { play } from "../../state/player.js";
import { useSubscription } from "../../state/subscriptions.js";
import { pinnedRuns, surfaceRotation } from "../../state/surface.js";
import { createHeightScale } from "./heightScale.js";
import { getAxisNames, Legend, PointReadout, SliceNote, SurfaceTables, summarizeSurface } from "./labels.jsx";
import { ClearPinnedButton, SurfaceControls } from "./SurfaceControls.jsx";
import { SurfacePlot } from "./SurfacePlot.jsx";
import { isTraining, useSurface } from "./useSurface.js";

/** @import { SurfaceResult } from "./useSurface.js" */

export function SurfacePanel() {
  const { result, isStale, progress, errorMessage } = useSurface();
  const progressBar = progress !== null && <progress aria-label="Computing the surface" value={progress} />;
  if (errorMessage) {
    return (
      <p class="hint">
        {errorMessage} {pinnedRuns.value.length > 0 && <ClearPinnedButton />}
      </p>
    );
  }
  return (
    <div class={isStale ? "surface stale" : "surface"}>
      {progressBar}
      {result ? <SurfaceFigure {...result} /> : <p class="hint">Computing the surface…</p>}
      {result && (
        <SurfaceTables surface={result.surface} axes={getAxisNames(result.surface, result.runSetup.names)} />
      )}
    </div>
  );
}

/** @param {SurfaceResult} result */
function SurfaceFigure(result) {
  const { surface, runSetup } = result;
  const [errorMessage, runAction] = useInputError();
  const canStart = !isLocked("weights");
  /** @param {number[]} position */
  async function startRunAt(position) {
    if (await runAction(beginRun("surface.restart_at_point", { view: surface.view, position }))) play();
  }
  return (
    <figure data-figure="error-surface">
      <figcaption>
        <h3>
          <Term name="surface">Error surface</Term>
        </h3>
        <SliceNote surface={surface} />
      </figcaption>
      <LiveSurface {...result} onStart={canStart ? startRunAt : undefined} />
      <div class="surface-controls">
        <SurfaceControls surface={surface} names={runSetup.names} runAction={runAction} />
        <ErrorMessage text={errorMessage} />
      </div>
    </figure>
  );
}

/**
 * Renders the plot and legend, which are the only parts that update on every frame.
 * @param {SurfaceResult & {onStart?: (position: number[]) => void}} props
 */
function LiveSurface({ surface, runSetup, isCoarse, onStart }) {
  const { ok } = useSubscription("surface.get_point", { view: surface.view, playing: isTraining() });
  const point = ok === null || ok?.view === surface.view ? ok : surface.point;
  const staticProps = useMemo(() => {
    const axes = getAxisNames(surface, runSetup.names);
    const shortAxes = surface.pair?.map((element) => getWeightLabel(element, runSetup.names)) ?? axes;
    return { axes, shortAxes, height: createHeightScale(surface), label: summarizeSurface(surface, axes) };
  }, [surface]);
  return (
    <>
      <SurfacePlot
        {...staticProps}
        surface={surface}
        isCoarse={isCoarse}
        point={point}
        rotation={surfaceRotation.value}
        onRotate={(rotation) => (surfaceRotation.value = rotation)}
        onStart={onStart}
      />
      <div class="surface-description">
        <PointReadout point={point} />
        <Legend
          surface={surface}
          height={staticProps.height}
          point={point}
          is3d={surfaceRotation.value !== null}
        />
      </div>
    </>
  );
}
