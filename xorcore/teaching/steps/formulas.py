"""Formulas over the engine's values, rounded so that the displayed operands give the displayed result."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ...errors import InputError


class Symbolic(NDArrayOperatorsMixin):
    """Base class whose operators and ufuncs build a formula, so that an engine function can be traced."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *arguments: Any, **_: Any) -> Formula:
        if ufunc is np.multiply and arguments[0] is arguments[1]:
            return Apply(np.square, arguments[:1])
        return Apply(
            ufunc,
            tuple(
                argument if isinstance(argument, Formula) else make_constant(argument)
                for argument in arguments
            ),
        )


@dataclass(frozen=True)
class Term(Symbolic):
    symbol: str
    value: float
    subscript: str = ""
    element: str | None = None  # The id of its element in the network diagram.
    is_exact: bool = False  # True for a setting or a table cell, which is shown unrounded if it is short.
    is_column_name: bool = False  # True if `symbol` is a column name, which is typeset as text.

    def __post_init__(self) -> None:
        if not math.isfinite(self.value):
            raise InputError("The numbers overflow in this update, so there is no arithmetic to show.")


@dataclass(frozen=True, kw_only=True)
class Partial(Term):
    """The partial derivative ∂`numerator`/∂`denominator`."""

    numerator: Term
    denominator: Term


@dataclass(frozen=True)
class Apply(Symbolic):
    function: np.ufunc
    arguments: tuple[Formula, ...]


Formula = Term | Apply


def make_constant(value: float) -> Formula:
    return make_constant(1) / 2 if value == 0.5 else Term(f"{value:g}", float(value), is_exact=True)


def trace_formula(function: Callable[..., Any], *arguments: Formula | float) -> Formula:
    """Return the formula that the array function `function` builds from symbolic `arguments`."""
    formula = function(*arguments)
    return formula if isinstance(formula, Formula) else make_constant(float(formula))


def sum_terms(terms: Iterable[Formula]) -> Formula:
    return reduce(operator.add, terms)


@np.errstate(all="ignore")
def evaluate(formula: Formula, get_value: Callable[[Term], float]) -> float:
    if isinstance(formula, Term):
        return get_value(formula)
    return float(formula.function(*(evaluate(argument, get_value) for argument in formula.arguments)))


def iter_terms(formula: Formula | None) -> Iterator[Term]:
    if isinstance(formula, Term):
        yield formula
    elif isinstance(formula, Apply):
        for argument in formula.arguments:
            yield from iter_terms(argument)


class Equation(NamedTuple):
    """`result` is the engine's value. `formula` shows how it is derived, and is never used to compute it."""

    result: Term
    formula: Formula | None = None


def choose_number_format(value: float, decimal_places: int) -> tuple[int, str]:
    """Return the precision and the format type ("e" or "f") for `value`.

    They give at least `decimal_places` decimals and three significant figures, so only 0 is shown as 0.
    """
    magnitude = abs(value)
    if magnitude and not 1e-9 <= magnitude < 1e9:
        return decimal_places - 1, "e"
    return max(decimal_places, 2 - math.floor(math.log10(magnitude))) if magnitude else decimal_places, "f"


def format_decimal(value: float, decimal_places: int, extra: int = 0) -> str:
    digits, style = choose_number_format(value, decimal_places)
    return f"{value + 0.0:.{digits + extra}{style}}"


def format_operand(term: Term, decimal_places: int, extra: int) -> str:
    short = repr(float(term.value) + 0.0).removesuffix(".0")
    if term.is_exact and len(short) <= 8:
        return short
    texts = (format_decimal(term.value, decimal_places, extra_digits) for extra_digits in range(extra + 1))
    # No decimals are added to a value that is already exact.
    return next(
        (text for text in texts if float(text) == term.value),
        format_decimal(term.value, decimal_places, extra),
    )


def count_extra_decimals(equation: Equation, decimal_places: int) -> int:
    """Return how many decimals beyond `decimal_places` the operands need to give the displayed result."""
    if equation.formula is None:
        return 0
    digits, style = choose_number_format(equation.result.value, decimal_places)
    displayed = float(format_decimal(equation.result.value, decimal_places))

    def matches_result(formula: Formula, extra: int) -> bool:
        recomputed = evaluate(formula, lambda term: float(format_operand(term, decimal_places, extra)))
        # Calculators round a tie in different directions, so both directions must match.
        return all(
            float(f"{recomputed * factor:.{digits}{style}}") == displayed for factor in (1 - 1e-14, 1 + 1e-14)
        )

    max_extra = 17 - decimal_places
    return next((extra for extra in range(max_extra) if matches_result(equation.formula, extra)), max_extra)


class Cell(NamedTuple):
    text: str
    term: Term | None = None  # None unless `text` is a number


def format_row(row: Iterable[str | Equation], decimal_places: int) -> Iterator[Cell]:
    """Yield a table row's cells. A line's operands have the decimals that `count_extra_decimals` requires."""
    for content in row:
        if isinstance(content, str):
            yield Cell(content)
            continue
        extra = count_extra_decimals(content, decimal_places)
        yield from (
            Cell(format_operand(term, decimal_places, extra), term) for term in iter_terms(content.formula)
        )
        yield Cell(format_decimal(content.result.value, decimal_places), content.result)
