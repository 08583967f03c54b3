import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Table } from "../../components/Table.jsx";
import { Term } from "../../components/Term.jsx";
import { formatInteger } from "../../lib/format.js";
import { hoveredElement } from "../../state/page.js";
import { useSourceListing } from "../../state/sourceListing.js";

/** @import { Node as MathNode, StepView } from "../../rpc/rpc.js" */

/**
 * @param {MathNode} node
 * @param {boolean} isFocusable
 * @returns {import("preact").VNode<any>}
 */
function renderMathNode([tag, content, element = null], isFocusable) {
  const setHover = () => (hoveredElement.value = element);
  const clearHover = () => (hoveredElement.value = null);
  const elementProps = element && {
    "data-element": element,
    class: hoveredElement.value === element ? "quantity hovered" : "quantity",
    tabindex: isFocusable ? 0 : undefined,
    onPointerEnter: setHover,
    onPointerLeave: clearHover,
    onFocus: setHover,
    onBlur: clearHover,
  };
  // Stretchy brackets need a maths font, which some devices lack.
  const attributes = tag === "mo" ? { stretchy: "false" } : elementProps;
  return h(
    tag,
    attributes || null,
    typeof content === "string" ? content : content.map((child) => renderMathNode(child, isFocusable)),
  );
}

/**
 * Renders each of `nodes` as its own `math` element, because browsers do not wrap a formula across lines.
 * @param {{nodes: MathNode[], kind: string}} props
 */
const Expression = ({ nodes, kind }) => (
  <span class={kind} translate={false}>
    {nodes.map((node, index) =>
      h(
        "math",
        { key: index, displaystyle: "true" },
        renderMathNode(node, kind === "symbols" || kind === "name"),
      ),
    )}
  </span>
);

/** @param {{line: StepView["lines"][0]}} props */
const Equation = ({ line: { name, symbols, numbers, result } }) => (
  <div class="line">
    <Expression kind="name" nodes={[name]} />
    <div>
      {symbols.length > 0 && <Expression kind="symbols" nodes={symbols} />}
      {numbers.length > 0 && <Expression kind="numbers" nodes={numbers} />}
      <Expression kind="result" nodes={[result]} />
    </div>
  </div>
);

/**
 * Renders the chain rule, with its factors numbered as in the diagram.
 * @param {{rule: NonNullable<StepView["chain_rule"]>}} props
 */
const ChainRule = ({ rule }) => (
  <div class="chain-rule">
    <p>
      <Term name="chain_rule">Chain rule</Term>. {rule.sentence}
    </p>
    <Equation line={rule.line} />
    <ol>
      {rule.factors.map(({ symbol, description }) => (
        <li key={description}>
          <Expression kind="factor" nodes={[symbol]} /> {description}
        </li>
      ))}
    </ol>
  </div>
);

/**
 * Scrolls the panel so that `article` is below the step controls. The page does not scroll, so the diagram
 * stays visible.
 * @param {HTMLElement} article
 */
function scrollToStep(article) {
  let panel = article.parentElement;
  while (panel && !/auto|scroll/.test(getComputedStyle(panel).overflowY)) panel = panel.parentElement;
  if (!panel || panel.contains(document.querySelector(".network"))) return;
  const [stepRect, panelRect] = [article.getBoundingClientRect(), panel.getBoundingClientRect()];
  const topOffset = stepRect.top - panelRect.top - (panel.querySelector(".stepper")?.clientHeight ?? 0) - 8;
  panel.scrollTop += Math.min(topOffset, Math.max(0, stepRect.bottom - panelRect.bottom));
}

/** @param {{step: StepView, isCurrent: boolean, onSelect?: () => void}} props */
export function WorkedStep({ step, isCurrent, onSelect }) {
  const articleRef = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(
    () => void (isCurrent && articleRef.current && scrollToStep(articleRef.current)),
    [isCurrent, step.title],
  );
  return (
    <article ref={articleRef} class={isCurrent ? "worked-step current" : "worked-step"}>
      <h3>
        {onSelect ? (
          <button type="button" class="link" aria-current={isCurrent} onClick={onSelect}>
            {step.title}
          </button>
        ) : (
          step.title
        )}
      </h3>
      {isCurrent && <p>{step.sentence}</p>}
      {isCurrent && step.chain_rule && <ChainRule rule={step.chain_rule} />}
      {step.lines.map((line, index) => (
        <Equation key={index} line={line} />
      ))}
      {step.table && <StepTable table={step.table} title={step.title} />}
      {isCurrent && <SourceExcerpts citations={step.code} />}
    </article>
  );
}

/** @param {{table: NonNullable<StepView["table"]>, title: string}} props */
const StepTable = ({ table, title }) => (
  <section class="scrollable" tabindex={0} aria-label={`${title}, as a table`}>
    <Table
      headers={table.head}
      rows={table.rows.map((row) =>
        row.map((cell) => (typeof cell === "string" ? cell : <Expression kind="cell" nodes={[cell]} />)),
      )}
    />
    {table.omitted_row_count > 0 && (
      <small>… and {formatInteger(table.omitted_row_count)} more. Choose a unit to see its own.</small>
    )}
  </section>
);

/** Docstrings are removed from excerpts, because the step's sentence gives the same information. */
const DOCSTRING = /\n +""".*?"""/s;

/** @param {{citations: StepView["code"]}} props */
function SourceExcerpts({ citations }) {
  const listing = useSourceListing();
  const excerpts = citations.flatMap(([name, substring]) =>
    listing.flatMap(({ file, functions }) =>
      functions
        .filter((source) => source.name === name)
        .map(({ lines }) => ({
          key: name + substring,
          file,
          lines: substring
            ? lines.filter((line) => line.includes(substring)).map((line) => line.trim())
            : lines,
        })),
    ),
  );
  return (
    <dl class="source" translate={false} aria-label="This step in Python">
      {excerpts.map(({ key, file, lines }, index) => (
        <div key={key}>
          <dt>{file !== excerpts[index - 1]?.file && file}</dt>
          <dd>
            <code>{lines.join("\n").replace(DOCSTRING, "")}</code>
          </dd>
        </div>
      ))}
    </dl>
  );
}
