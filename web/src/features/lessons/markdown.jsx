// Renders a lesson's Markdown. Tokens are converted directly to nodes, so no HTML is ever parsed. An
// unsupported token is rendered as its source text.
import { Marked } from "marked";
import { Maths } from "./Maths.jsx";

/** @import { Token, TokenizerExtension } from "marked" */

const MAX_DEPTH = 24;
const DISPLAY_MATH = /\$\$((?:\\.|[^\\$])+)\$\$/s;
/** As in Pandoc, there is no space inside the dollar signs, so "$5 or $6" is not maths. */
const INLINE_MATH = /\$(?!\s)((?:\\.|[^\\$])+)(?<!\s)\$(?!\d)|\\\((.+?)\\\)/s;
const ANY_MATH = new RegExp(`${DISPLAY_MATH.source}|${INLINE_MATH.source}`, "gs");

/**
 * @param {string} type the token type
 * @param {RegExp} pattern captures the text between the delimiters
 * @param {"inline" | "block"} level
 * @returns {TokenizerExtension}
 */
function createExtension(type, pattern, level = "inline") {
  const stickyPattern = new RegExp(pattern.source, "sy");
  return {
    name: type,
    level,
    start: level === "inline" ? (source) => source.search(/\$/) : undefined,
    tokenizer(source) {
      stickyPattern.lastIndex = 0;
      const [raw, ...groups] = stickyPattern.exec(source) ?? [];
      if (!raw) return;
      const text = groups.join("");
      return { type, raw, text, tokens: type === "strong" ? this.lexer.inlineTokens(text) : undefined };
    },
  };
}

/** Keeps an assignment such as "η = 3" on one line. */
const insertNonBreakingSpaces = (/** @type {string} */ text) =>
  text.replace(/ = (?=[−\d])/g, "\u00a0=\u00a0");

const skipRule = () => undefined;
/** Returns a rule that defers to marked's own, by returning false, only where the source matches `start`. */
const restrictRule = (/** @type {RegExp} */ start) => (/** @type {string} */ source) =>
  start.test(source) ? false : undefined;

const markdown = new Marked({
  extensions: [
    // These two match in more positions than CommonMark allows, such as `**(a)**b`. Migrated text relies on
    // that.
    createExtension("strong", /\*\*((?:\\.|[^\\*])+)\*\*/),
    createExtension("codespan", /`([^`]+)`/),
    createExtension("maths", INLINE_MATH),
    createExtension("display", DISPLAY_MATH),
    createExtension("display", DISPLAY_MATH, "block"),
  ],
  hooks: { emStrongMask: (source) => source.replace(ANY_MATH, (maths) => "a".repeat(maths.length)) },
  tokenizer: {
    ...Object.fromEntries(
      "blockquote code def del fences heading hr html lheading reflink table tag"
        .split(" ")
        .map((rule) => [rule, skipRule]),
    ),
    autolink: restrictRule(/^<https:\/\//i),
    url: restrictRule(/^https:\/\//i),
  },
});

/** @type {(tokens?: Token[]) => import("preact").ComponentChild[]} */
const renderTokens = (tokens = []) => tokens.map(renderToken);

/**
 * @param {Token} token
 * @returns {import("preact").ComponentChild}
 */
function renderToken(token) {
  switch (token.type) {
    case "paragraph": {
      const isFormula = token.tokens?.length === 1 && token.tokens[0].type === "codespan";
      return <p class={isFormula ? "lesson-formula" : undefined}>{renderTokens(token.tokens)}</p>;
    }
    case "list": {
      const items = token.items.map(renderToken);
      return token.ordered ? <ol start={token.start}>{items}</ol> : <ul>{items}</ul>;
    }
    case "list_item":
      return <li>{renderTokens(token.tokens)}</li>;
    case "strong":
      return <strong>{renderTokens(token.tokens)}</strong>;
    case "em":
      return <em>{renderTokens(token.tokens)}</em>;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      if (!/^https:\/\//i.test(token.href)) return token.raw;
      return (
        <a href={token.href} target="_blank" rel="noopener noreferrer" title={token.href}>
          {renderTokens(token.tokens)}
        </a>
      );
    case "maths":
    case "display":
      return <Maths tex={token.text} raw={token.raw} isDisplay={token.type === "display"} />;
    case "text":
      return token.tokens ? renderTokens(token.tokens) : insertNonBreakingSpaces(token.raw);
    case "escape":
      return token.text;
    case "br":
      return <br />;
    case "space":
      return null;
    default:
      return token.raw;
  }
}

/** @type {(tokens?: Token[]) => number} */
const getDepth = (tokens = []) =>
  Math.max(0, ...tokens.map((/** @type {any} */ token) => 1 + getDepth(token.tokens ?? token.items)));

/**
 * Returns a renderer that falls back to plain text, because very deep nesting could overflow the stack and
 * crash the page.
 * @param {(text: string) => Token[]} lex
 */
const createRenderer = (lex) => (/** @type {string} */ text) => {
  try {
    const tokens = lex(text);
    return getDepth(tokens) > MAX_DEPTH ? text : renderTokens(tokens);
  } catch {
    return text;
  }
};

export const renderInline = createRenderer((text) => markdown.Lexer.lexInline(text, markdown.defaults));
export const renderBlocks = createRenderer((text) => markdown.lexer(text));
