"""Parse numbers that the user types, and format numbers, lists and values for display."""

import re
import reprlib
from collections.abc import Sequence
from math import floor, isfinite, log10

from .errors import InputError

INDENT = "    "
MAX_MAGNITUDE = 1e12
MAX_FIGURES = 15  # Any decimal with this many figures survives a round trip through a float.
THOUSANDS_PATTERN = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")
NUMBER_PATTERN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


class AmbiguousNumberError(InputError):
    """The comma in a number could be either a thousands separator or a decimal point."""


def parse_number(text: str, *, integer: bool = False, max_magnitude: float = MAX_MAGNITUDE) -> float:
    """Parse `text` as a number. It may use a decimal comma or a typographic minus, or be a fraction.

    If `integer` is true, "1,000" means 1000; otherwise it raises `AmbiguousNumberError`. Any other invalid
    text, or a magnitude above `max_magnitude`, raises `InputError`.
    """
    text = text.strip().replace("−", "-").replace("–", "-")
    if THOUSANDS_PATTERN.fullmatch(text):
        if not integer:
            raise AmbiguousNumberError(
                f"Write {text.replace(',', '')} or {text.replace(',', '.', 1)}: a comma could mean either."
            )
        text = text.replace(",", "")
    parts = [part.strip() for part in text.split("/")]
    if len(text) > 100 or len(parts) > 2 or not all(NUMBER_PATTERN.fullmatch(part) for part in parts):
        raise InputError("Type a number, such as 0.5 or −1.")
    numerator, denominator = (float(part.replace(",", ".")) for part in [*parts, "1"][:2])
    if denominator == 0 or not isfinite(numerator) or abs(numerator / denominator) > max_magnitude:
        raise InputError(f"Type a number between −{max_magnitude:,.0f} and {max_magnitude:,.0f}.")
    return numerator / denominator


def quote_text(text: str) -> str:
    """Return the user's `text` in quotation marks, truncated to 40 characters for use in a message."""
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= 40 else f"“{text[:39]}…”"


def format_value(value: object) -> str:
    """Return a short, printable representation of any `value`."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "so large"
    return reprlib.repr(value)


def join_with_and(words: Sequence[str]) -> str:
    """Join the non-empty sequence `words` in the form “a, b and c”."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def use_unicode_minus(text: str) -> str:
    return text.replace("-", "−")


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, adding an "s" unless `count` is 1."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_loss(error: float) -> str:
    return f"{error:.4f}" if error == 0 or 0.001 <= error < 1e6 else f"{error:.2e}"


def format_quantity(value: float, figures: int = 4) -> str:
    """Round `value` to `figures` significant figures, but keep every digit before the decimal point."""
    if not 1 <= abs(value) < 1e15:
        return use_unicode_minus(f"{value:z.{figures}g}")
    rounded = round(value, max(0, figures - 1 - floor(log10(abs(value)))))
    separator = "," if abs(rounded) >= 10_000 else ""  # A year gets no separator.
    return use_unicode_minus(f"{rounded:{separator}.{MAX_FIGURES}g}")


def format_distinct(values: Sequence[float]) -> list[str]:
    """Format `values` with the fewest significant figures, from 4, at which unequal values differ."""
    for figures in range(4, MAX_FIGURES + 1):
        texts = [format_quantity(value, figures) for value in values]
        if len(set(texts)) == len(set(values)):
            break
    return texts


def count_decimals(width: float) -> int:
    """Return the decimal places, up to 12, that give four significant figures of a range of `width`."""
    return min(12, max(0, 3 - floor(log10(width))))


def format_python_literal(value: object, indent: str = "") -> str:
    """Return `value` as Python source, with its continuation lines indented by `indent`.

    A short value or a flat list takes one line. Any other list or dictionary has one item on each line.
    """
    inner_indent = indent + INDENT
    if len(indent + repr(value)) > 88:
        if isinstance(value, dict):
            items = "".join(
                f"{inner_indent}{key!r}: {format_python_literal(item, inner_indent)},\n"
                for key, item in value.items()
            )
            return f"{{\n{items}{indent}}}"
        if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
            items = "".join(f"{inner_indent}{format_python_literal(item, inner_indent)},\n" for item in value)
            return f"[\n{items}{indent}]"
    return repr(value)
