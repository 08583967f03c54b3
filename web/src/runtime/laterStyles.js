// Applies the styles that the first screen does not need. build/split.mjs loads this before any lazy
// component.
const sheet = new CSSStyleSheet();
sheet.replaceSync(LATER_STYLES);
// Unlike a <style> element, this is allowed by a strict Content Security Policy.
document.adoptedStyleSheets = [sheet];
