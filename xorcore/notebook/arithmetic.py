"""Render one update's arithmetic as MathML, which a browser displays without a script."""

from ..experiment.setting_types import Integer
from ..experiment.settings import Setting
from ..experiment.structured_types import MAX_EPOCHS
from ..exporting.step_formatting import TypesetStep, format_step_text, typeset_steps
from ..history import History
from ..markup import render_markup
from ..problems.table import MAX_ROWS
from ..teaching.steps.notation import Node, TypesetEquation
from ..teaching.steps.selection import build_worked_steps
from .markup import CellOutput, render_block, render_element, render_table

EPOCH = Setting("epoch", "Epoch", Integer(1, MAX_EPOCHS), 1, "The epoch, counted from 1.")
ROW = Setting("row", "Row", Integer(1, MAX_ROWS), None, "The table row, counted from 1.")
DECIMALS = Setting("decimals", "Decimals", Integer(4, 12), 4, "The number of decimal places.")
LINE_STYLE = "margin:.4em 0 .4em 3em;text-indent:-1.5em;line-height:2;font-size:1.1em"


def explain_update(history: History, epoch: int, row: int | None, decimals: int) -> CellOutput:
    """Return the worked steps of the update at `epoch` and `row`, rounded to `decimals` places.

    Both count from 1, and a `row` of None selects the epoch's first update.
    """
    decimal_places = DECIMALS.validate(decimals)
    title, steps = build_worked_steps(
        history, EPOCH.validate(epoch), None if row is None else ROW.validate(row)
    )
    html, text = [render_element("h3", title)], [title]
    for step in typeset_steps(steps, decimal_places):
        html.append(render_step(step))
        text.append(format_step_text(step))
    return CellOutput(render_block(html), "\n".join(text) + "\n")


def render_step(step: TypesetStep) -> str:
    heading_html = render_element("h4", step.heading) + render_element("p", step.sentence)
    return (
        heading_html
        + "".join(map(render_equation, step.lines))
        + (render_table(step.cells) if step.cells else "")
    )


def render_equation(equation: TypesetEquation) -> str:
    """Return `equation` as HTML, with one formula per piece, because browsers do not wrap a formula."""
    pieces = [equation.name]
    for side in filter(None, (equation.symbols, equation.numbers, [equation.result])):
        pieces += [Node("mo", "="), side[0], *map(as_continuation, side[1:])]
    formulas = " ".join(f'<math displaystyle="true">{to_mathml(piece)}</math>' for piece in pieces)
    return f'<div style="{LINE_STYLE}">{formulas}</div>'


def as_continuation(piece: Node) -> Node:
    """Return `piece` with an empty operand before it, so that a leading + or − is spaced as a binary
    operator.
    """
    if piece.tag != "mrow" or isinstance(piece.content, str):
        return piece
    return Node("mrow", [Node("mi", ""), *piece.content])


def to_mathml(node: Node) -> str:
    content = (
        render_markup(t"{node.content}")
        if isinstance(node.content, str)
        else "".join(map(to_mathml, node.content))
    )
    # Brackets that stretch need a maths font, which not every device has.
    attributes = ' stretchy="false"' * (node.tag == "mo")
    return f"<{node.tag}{attributes}>{content}</{node.tag}>"
