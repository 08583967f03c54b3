"""Format an update's worked steps as plain text, or as Markdown with LaTeX."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import combining

from ..teaching.steps import Step
from ..teaching.steps.formulas import format_row
from ..teaching.steps.notation import Node, TypesetEquation, as_latex, as_text, typeset_equation
from .plain_text import align_columns, wrap_text


class TypesetStep(NamedTuple):
    """A step with its numbers rounded and its formulas laid out."""

    heading: str
    sentence: str
    lines: list[TypesetEquation]
    cells: list[list[str]]  # This is empty if the step has no table.


def typeset_steps(steps: Sequence[Step], decimal_places: int) -> Iterator[TypesetStep]:
    for number, step in enumerate(steps, 1):
        rows = [step.table.header, *step.table.rows] if step.table else []
        yield TypesetStep(
            f"{number}. {step.title}",
            step.sentence,
            [typeset_equation(line, decimal_places) for line in step.all_lines],
            [[cell.text for cell in format_row(row, decimal_places)] for row in rows],
        )


def format_equation_sides(line: TypesetEquation, render: Callable[[Node], str]) -> list[str]:
    """Return the right-hand sides of `line`, converted by `render`: symbolic, numeric, and the result."""
    return ["".join(map(render, side)) for side in (line.symbols, line.numbers, [line.result]) if side]


def format_step_text(step: TypesetStep) -> str:
    text = ["", step.heading, wrap_text(step.sentence)]
    for line in step.lines:
        name = f"    {as_text(line.name)}"
        # A combining character, such as the circumflex of m̂, has no width.
        indent = "".join(" " for character in name if not combining(character))
        text += [
            f"{indent if index else name} = {side}"
            for index, side in enumerate(format_equation_sides(line, as_text))
        ]
    return "\n".join([*text, *align_columns(step.cells)])


def escape_markdown(text: str) -> str:
    """Return `text` with Markdown's special characters escaped, so that a column name is shown literally."""
    return re.sub(r"([\\`*_\[\]<>|$&#~])", r"\\\1", text)


def format_step_markdown(step: TypesetStep) -> str:
    text = ["", f"## {escape_markdown(step.heading)}", "", escape_markdown(step.sentence)]
    if step.lines:
        rows = [
            as_latex(line.name)
            + r" \\ ".join(f" &= {side}" for side in format_equation_sides(line, as_latex))
            for line in step.lines
        ]
        text += ["", "$$", r"\begin{aligned}", " \\\\\n".join(rows), r"\end{aligned}", "$$"]
    if step.cells:
        header, *body = ([*map(escape_markdown, row)] for row in step.cells)
        text += ["", *(f"| {' | '.join(row)} |" for row in [header, ["--:"] * len(header), *body])]
    return "\n".join(text)
