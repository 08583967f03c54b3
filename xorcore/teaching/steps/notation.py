"""Layout of an equation as a MathML tree, and its conversion to plain text and LaTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .formulas import (
    Apply,
    Equation,
    Formula,
    Partial,
    Term,
    count_extra_decimals,
    format_decimal,
    format_operand,
)


class Node(NamedTuple):
    tag: str
    content: str | list[Node]
    element: str | None = None


@dataclass(frozen=True)
class TypesetEquation:
    """`symbols` and `numbers` are lists of nodes, between which a long line may break."""

    name: Node
    symbols: list[Node]
    numbers: list[Node]
    result: Node


def make_row(*nodes: Node, element: str | None = None) -> Node:
    return Node("mrow", list(nodes), element)


def make_operator(text: str) -> Node:
    return Node("mo", text)


def parenthesize(*nodes: Node) -> Node:
    return make_row(make_operator("("), *nodes, make_operator(")"))


def make_number(text: str, element: str | None = None) -> Node:
    mantissa, _, power = text.replace("-", "−").partition("e")
    if not power:
        return Node("mn", mantissa, element)
    exponent = Node("mn", re.sub(r"^\+?(−?)0*", r"\1", power))
    return make_row(
        Node("mn", mantissa), make_operator("×"), Node("msup", [Node("mn", "10"), exponent]), element=element
    )


def make_symbol(term: Term) -> Node:
    if isinstance(term, Partial):
        fraction_parts = [
            make_row(Node("mi", "∂"), make_symbol(part)._replace(element=None))
            for part in (term.numerator, term.denominator)
        ]
        return Node("mfrac", fraction_parts, term.element)
    base = Node("mtext" if term.is_column_name else "mn" if term.symbol[0].isdigit() else "mi", term.symbol)
    if not term.subscript:
        return base._replace(element=term.element)
    return Node("msub", [base, Node("mtext", term.subscript)], term.element)


def layout_formula(formula: Formula, render_term: Callable[[Term], Node], times_sign: str) -> list[Node]:
    """Return one node for each term of the outermost sum of `formula`, or each factor of a chain rule."""

    def layout_group(inner: Formula) -> Node:
        pieces = layout_formula(inner, render_term, times_sign)
        return pieces[0] if len(pieces) == 1 else make_row(*pieces)

    def layout_operand(inner: Formula) -> Node:
        """Lay out `inner`, in parentheses if it is signed or is a sum."""
        node = layout_group(inner)
        if isinstance(inner, Apply):
            return parenthesize(node) if inner.function in (np.add, np.subtract, np.negative) else node
        return parenthesize(node) if node.tag == "mrow" or str(node.content)[0] == "−" else node

    if isinstance(formula, Term):
        return [render_term(formula)]
    first, *rest = formula.arguments
    match name := formula.function.__name__:
        case "add" | "subtract":
            return [
                *layout_formula(first, render_term, times_sign),
                make_row(make_operator("+" if name == "add" else "−"), layout_operand(rest[0])),
            ]
        case "multiply" if isinstance(rest[0], Partial):  # A chain rule may break between its factors.
            before = (
                layout_formula(first, render_term, times_sign)
                if isinstance(first, Apply)
                else [layout_operand(first)]
            )
            return [*before, make_row(make_operator(times_sign), layout_operand(rest[0]))]
        case "multiply":
            return [make_row(layout_operand(first), make_operator(times_sign), layout_operand(rest[0]))]
        case "divide":
            return [Node("mfrac", [layout_group(first), layout_group(rest[0])])]
        case "negative":  # The sign is part of the number, so it has none of an operator's spacing.
            return [make_row(Node("mn", "−"), layout_operand(first))]
        case "exp":
            return [Node("msup", [Node("mi", "e"), layout_group(first)])]
        case "square":
            return [Node("msup", [layout_operand(first), Node("mn", "2")])]
        case "heaviside":
            return [make_row(Node("mi", "step"), parenthesize(layout_group(first)))]
        case "sqrt":
            return [Node("msqrt", [layout_group(first)])]
    argument_nodes = [
        node for argument in formula.arguments for node in (make_operator(","), layout_group(argument))
    ][1:]
    return [make_row(Node("mi", name.removesuffix("imum")), parenthesize(*argument_nodes))]


def typeset_equation(equation: Equation, decimal_places: int) -> TypesetEquation:
    result = make_number(format_decimal(equation.result.value, decimal_places), equation.result.element)
    if equation.formula is None:
        return TypesetEquation(make_symbol(equation.result), [], [], result)
    extra = count_extra_decimals(equation, decimal_places)
    numbers = layout_formula(
        equation.formula,
        lambda term: make_number(format_operand(term, decimal_places, extra), term.element),
        "×",
    )
    return TypesetEquation(
        make_symbol(equation.result), layout_formula(equation.formula, make_symbol, "·"), numbers, result
    )


SPACED_OPERATORS = {"+": " + ", "−": " − ", "×": " × ", ",": ", "}


def parenthesize_compound(text: str) -> str:
    """Return `text` in parentheses, unless it is a single symbol or is already in parentheses."""
    return text if re.fullmatch(r"∂?[\w.̂]+(\[[^\]]*\])?|\([^()]*\)", text) else f"({text})"


def as_text(node: Node) -> str:
    tag, content, _ = node
    if isinstance(content, str):
        return SPACED_OPERATORS.get(content, content) if tag == "mo" else content
    texts = [as_text(child) for child in content]
    match tag:
        case "msub":
            return f"{texts[0]}[{texts[1]}]"
        case "msup":
            return f"{parenthesize_compound(texts[0])}^{parenthesize_compound(texts[1])}"
        case "mfrac":
            return (
                "½"
                if texts == ["1", "2"]
                else f"{parenthesize_compound(texts[0])} / {parenthesize_compound(texts[1])}"
            )
        case "msqrt":
            return f"√{parenthesize_compound(texts[0])}"
    return "".join(texts)


LATEX_SYMBOLS = {
    "−": "-",
    "×": r"\times ",
    "·": r"\cdot ",
    "′": "'",
    "m̂": r"\hat m",
    "v̂": r"\hat v",
    "ᵗ": "^t",
    "∂": r"\partial ",
    "δ": r"\delta ",
    "η": r"\eta ",
    "α": r"\alpha ",
    "β": r"\beta ",
    "λ": r"\lambda ",
    "μ": r"\mu ",
    "ε": r"\varepsilon ",
    "Δ": r"\Delta ",
}
# These characters go outside \text, where every renderer supports them.
LATEX_IN_NAMES = {
    **{character: f"\\{character}" for character in "{}$&#_%"},
    "→": r"\to ",
    "²": "{}^2",
    "·": r"\cdot ",
    "\\": r"\backslash ",
    "^": r"\wedge ",
    "~": r"\sim ",
    "<": r"\lt ",
    ">": r"\gt ",
    "|": r"\vert ",
    "`": "'",
}


def escape_latex_name(name: str) -> str:
    pieces = re.split(f"([{re.escape(''.join(LATEX_IN_NAMES))}])", name)
    return "".join(LATEX_IN_NAMES.get(piece) or rf"\text{{{piece}}}" for piece in pieces if piece)


def as_latex(node: Node) -> str:
    tag, content, _ = node
    if isinstance(content, str):
        if tag == "mtext" or (content.isascii() and content.isalpha() and len(content) > 1):
            return escape_latex_name(content)
        return re.sub("|".join(LATEX_SYMBOLS), lambda match: LATEX_SYMBOLS[match[0]], content)
    templates = {
        "msub": "{{{}}}_{{{}}}",
        "msup": "{{{}}}^{{{}}}",
        "mfrac": r"\frac{{{}}}{{{}}}",
        "msqrt": r"\sqrt{{{}}}",
    }
    texts = [as_latex(child) for child in content]
    return templates[tag].format(*texts) if tag in templates else "".join(texts)
