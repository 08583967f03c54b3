"""Classification and parsing of one cell: a number, a Boolean word, a missing value, or text."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

CellKind = Literal["number", "truth", "text", "empty"]

BOOLEAN_WORD_PAIRS = {"f": "t", "false": "true", "off": "on", "no": "yes"}
BOOLEAN_VALUES = dict.fromkeys(BOOLEAN_WORD_PAIRS, False) | dict.fromkeys(BOOLEAN_WORD_PAIRS.values(), True)
MISSING_PATTERN = re.compile(r"|[-–—?.]+|#?n/?a|<na>|null|nan", re.IGNORECASE)
INVALID_VALUE_PATTERN = re.compile(r"[-+−]?(inf|infinity|∞)|#[a-z/0]+[!?]|##+", re.IGNORECASE)
UNIT_SYMBOL_PATTERN = re.compile(r"\s?[$€£¥₹%]\s?")  # This matches a currency or percent sign.
PLAIN_NUMBER_PATTERN = re.compile(r"[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?")
THOUSANDS_SEPARATORS = {".": ",'’\xa0\u202f", ",": ".'’\xa0\u202f"}  # Keyed by decimal mark.
NUMBER_PATTERNS = {
    decimal_mark: re.compile(
        rf"[-+−–]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{THOUSANDS_SEPARATORS[decimal_mark]}]\d{{3}})+)"
        rf"(?:{decimals})?|\.\d+)"
        r"(?:[eE][-+−–]?\d+)?",
        re.ASCII,
    )
    for decimal_mark, decimals in ((".", r"\.\d*"), (",", r",\d+"))
}


def parse_number_candidates(cell: str) -> dict[str, float]:
    """Return the value of `cell` under each decimal mark that can parse it, keyed by mark, with "." first."""
    symbol = UNIT_SYMBOL_PATTERN.search(cell)
    is_affix = symbol and (symbol.end() == len(cell) or not cell[: symbol.start()].strip("-+−"))
    digits = UNIT_SYMBOL_PATTERN.sub("", cell, count=1) if is_affix else cell
    normalized = {
        decimal_mark: digits.translate(
            str.maketrans(f"−–{decimal_mark}", "--.", THOUSANDS_SEPARATORS[decimal_mark])
        )
        for decimal_mark, pattern in NUMBER_PATTERNS.items()
        if pattern.fullmatch(digits)
    }
    if "%" in cell:  # An exponent is used because 1.1 / 100 is not exactly 0.011.
        return {
            decimal_mark: float(f"{text}e-2")
            for decimal_mark, text in normalized.items()
            if "e" not in text.lower()
        }
    return {decimal_mark: float(text) for decimal_mark, text in normalized.items()}


@lru_cache(maxsize=4096)
def classify_cell(cell: str) -> CellKind:
    if PLAIN_NUMBER_PATTERN.fullmatch(cell) or parse_number_candidates(cell):
        return "number"
    if cell.lower() in BOOLEAN_VALUES:
        return "truth"
    return "empty" if MISSING_PATTERN.fullmatch(cell) else "text"


def is_value(cell: str) -> bool:
    """Return whether `cell` is a number or a Boolean word."""
    return classify_cell(cell) in ("number", "truth")


def count_values(cells: Iterable[str]) -> int:
    return sum(map(is_value, cells))


def split_tokens(text: str) -> list[str]:
    """Return the tokens of `text`, split at every possible separator."""
    return re.findall(r'[^\s,;|"]+', text)


def parse_cell_number(cell: str) -> float | None:
    """Return the most likely numeric value of `cell`, or None if it is not a number."""
    return (
        float(cell)
        if PLAIN_NUMBER_PATTERN.fullmatch(cell)
        else next(iter(parse_number_candidates(cell).values()), None)
    )


def parse_bit(cell: str) -> bool | None:
    """Return the bool that `cell` encodes as 0, 1, −1 or a Boolean word, or else None."""
    number = parse_cell_number(cell)
    return number == 1 if number in (-1, 0, 1) else BOOLEAN_VALUES.get(cell.lower())


def are_bits(cells: Iterable[str]) -> bool:
    return all(parse_bit(cell) is not None for cell in cells)


def is_consecutive(cells: Sequence[str]) -> bool:
    """Return whether `cells` holds at least two consecutive integers that start at 0 or 1."""
    matches = (all(parse_cell_number(cell) == n for n, cell in enumerate(cells, start)) for start in (0, 1))
    return len(cells) > 1 and any(matches)
