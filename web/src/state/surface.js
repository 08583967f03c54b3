// The user's selections on the error surface. They are outside the lazily loaded feature because the URL
// holds them.
import { signal } from "@preact/signals";

/** Either "path", or two weight ids separated by a comma. If it is null, Python chooses the slice. */
export const selectedSlice = signal(/** @type {string | null} */ (null));
/** The rotation and tilt of the 3D surface in degrees, or null for the contour plot. */
export const surfaceRotation = signal(/** @type {number[] | null} */ (null));
/** The runs that are overlaid on the current one, as Python serialised them. */
export const pinnedRuns = signal(/** @type {string[]} */ ([]));
