// Builds the URLs and iframe code that reproduce the current view.

import { opening } from "../../runtime/opening.js";
import { optionValues } from "../../state/options.js";
import { lessonStage } from "../../state/page.js";
import { LINK_LESSON_PREFIX } from "../../state/urlFragment.js";
import { getUrlState } from "../../state/urlState.js";

/** This page's URL, without its fragment. */
export const PAGE_URL = location.href.split("#")[0];

export const isLocalPage =
  !/^https?:$/.test(location.protocol) ||
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

/** @returns {import("../../state/urlKeys.js").UrlParams} */
export function getShareParams() {
  const params = { ...optionValues.value, ...getUrlState() };
  const lesson = lessonStage.value?.lesson;
  if (!lesson || opening.lessons.some(({ id }) => id === lesson.id)) return params;
  // Recipients do not have the instructor's own lesson, so it is encoded in the link if it fits.
  return {
    ...params,
    ...(lesson.packed ? { lesson: LINK_LESSON_PREFIX + lesson.packed } : { lesson: null, stage: null }),
  };
}

/** @param {{title: string, src: string, width: number, height: number}} attributes */
export function buildIframeHtml(attributes) {
  const element = document.createElement("iframe");
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.setAttribute("loading", "lazy");
  Object.assign(element.style, { maxWidth: "100%", borderStyle: "none" });
  return element.outerHTML;
}
