// The data that is published with the page, so that it can render before Python has loaded.
import { applyPlaneChanges } from "./planeChanges.js";
import { getSiteFormat } from "./site.js";

/** @type {Omit<import("../rpc/rpc.js").InitialPageData, "code">} */
export const opening = xorLab.opening;
Object.assign(opening.frame.plane, applyPlaneChanges({}, xorLab.plane));
// The homework panel generates answer keys, so a SCORM package omits it. No tab, link, lesson or embed can
// open it.
if (getSiteFormat() === "scorm") Reflect.deleteProperty(opening.panels, "homework");
