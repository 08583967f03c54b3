"""Detection of a table's separator, and splitting its lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ...errors import InputError
from ...formatting import quote_text
from ..cells import count_values, is_value, split_tokens
from .lines import Lines, Row

MAX_COLUMNS = 200
# If two separators score equally, the earlier one is preferred.
SEPARATORS = {"tab": "\t", "bars": "|", "semicolon": ";", "comma": ",", "spaces": " "}
# A typed table may put a bar or an arrow between its inputs and its targets.
WHITESPACE_SEPARATOR_PATTERN = re.compile(r"(?<!\S)(?:->|=>|→)(?!\S)|[\s|]")
SPACED_THOUSANDS_PATTERN = re.compile(r"[-+−]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?")
END_COMMENT_PATTERN = re.compile(r"\s(?:#|//)\s")


def compute_mode[T](values: Iterable[T]) -> T:
    """Return the most common of `values`, or the first of them in a tie.

    Importing `statistics.mode` would add 35 kB to every visitor's download.
    """
    return Counter(values).most_common(1)[0][0]


def detect_format(lines: Lines, separator: str | None) -> str:
    """Return the format of `lines`: a key of `SEPARATORS`, or "markdown".

    If `separator` is None, use the one that splits the most rows consistently.
    """
    if separator is None:
        sample = sample_rows(lines.content)
        scores = {name: _score_format(sample, name) for name in SEPARATORS}
        separator = max(scores, key=scores.__getitem__)
        if separator == "comma" and scores["comma"] == scores["spaces"]:
            middle = sample[len(sample) // 2]
            raise InputError(
                f"line {middle.line} can be split at its commas or at its spaces. Choose the separator."
            )
        if separator == "spaces":
            _reject_spaced_thousands(sample)
    elif separator not in SEPARATORS:
        raise InputError(f"separator is {separator!r}, but must be one of: {', '.join(SEPARATORS)}.")
    return "markdown" if separator == "bars" and any("|" in rule.text for rule in lines.rules) else separator


def split_rows(lines: list[Row], format_name: str) -> list[Row]:
    """Return the non-empty rows of `lines`, split as `format_name`. Reject more than `MAX_COLUMNS` cells."""
    rows = [row for row in parse_rows(lines, format_name) if any(row.cells)]
    if oversized_row := next((row for row in rows if any(row.cells[MAX_COLUMNS:])), None):
        raise InputError(f"line {oversized_row.line} has more than the limit of {MAX_COLUMNS} columns.")
    return rows


def sample_rows(rows: list[Row]) -> list[Row]:
    """Return at most 100 of `rows`, evenly spaced."""
    return rows[:: len(rows) // 100 + 1]


def is_mostly_text(cells: Sequence[str]) -> bool:
    """Return whether `cells` has a number among more words, as “Week 3 worksheet” does."""
    return 0 < 2 * count_values(cells) < len(cells) and not is_value(cells[0])


def strip_end_comment(row: Row) -> Row:
    """Return `row` without a trailing comment, as in `0 1 1  # why`.

    A row that has text before the # is unchanged, because the # could be part of a name.
    """
    before, *comment = END_COMMENT_PATTERN.split(row.text, maxsplit=1)
    return (
        Row(row.line, before)
        if comment and all(map(is_value, split_tokens(WHITESPACE_SEPARATOR_PATTERN.sub(" ", before))))
        else row
    )


def _reject_spaced_thousands(rows: list[Row]) -> None:
    """Raise InputError if `rows` has a cell such as `12 500` between tabs or bars.

    Such a cell is read as two numbers only if a header has a name for each.
    """
    header_widths = {len(cells) for row in rows if not count_values(cells := _split_line(row, "spaces"))}
    for row in rows:
        parts = [part.strip() for part in re.split(r"[\t|]", row.text.strip())]
        ambiguous_part = next(filter(SPACED_THOUSANDS_PATTERN.fullmatch, parts), None)
        if ambiguous_part and len(parts) > 1 and len(_split_line(row, "spaces")) not in header_widths:
            advice = "Take the spaces out of it, or give each column a name."
            raise InputError(
                f"line {row.line} has {quote_text(ambiguous_part)}, which could be one number or several. "
                f"{advice}"
            )


def _contains_data_row(cells: Sequence[str]) -> bool:
    """Return whether a quoted cell in `cells` continues over a line that looks like data."""
    later_lines = (split_tokens(line) for cell in cells for line in cell.split("\n")[1:])
    return any(2 * count_values(words) >= len(words) > 1 for words in later_lines)


def parse_rows(
    lines: list[Row],
    format_name: str,
    has_unclosed_quote: Callable[[Sequence[str]], bool] = _contains_data_row,
) -> Iterator[Row]:
    """Yield the rows of `lines` with their cells, split as `format_name`.

    A quoted cell can span several lines. Raise InputError if its quotation mark is not closed, or if
    `has_unclosed_quote(cells)` is true for such a row.
    """
    if format_name == "markdown":
        for number, text, _ in lines:
            cells = re.split(r"(?<!\\)\|", text.strip().removeprefix("|"))
            yield Row(number, text, [cell.strip().strip("*`").replace("\\|", "|") for cell in cells])
        return
    texts = [
        (WHITESPACE_SEPARATOR_PATTERN.sub(" ", line.text).strip() if format_name == "spaces" else line.text)
        + "\n"
        for line in lines
    ]
    create_reader = partial(csv.reader, delimiter=SEPARATORS[format_name], skipinitialspace=True)
    reader, start = create_reader(texts), 0
    with suppress(csv.Error):
        for cells in reader:
            if reader.line_num > start + 1:
                # This raises csv.Error if the closing quotation mark is missing, or does not end its cell.
                next(create_reader(texts[start : reader.line_num], strict=True))
                if has_unclosed_quote(cells):
                    break
            yield Row(*lines[start][:2], [*map(str.strip, cells)])
            start = reader.line_num
    if start < len(lines):
        raise InputError(f"line {lines[start].line} opens a quotation mark and does not close it.")


def _split_line(line: Row, format_name: str) -> list[str]:
    return [
        cell for row in parse_rows([line], format_name) for cell in row.cells[: min(row.width, MAX_COLUMNS)]
    ]


def _score_format(lines: list[Row], format_name: str) -> int:
    """Return a score for how well `format_name` splits `lines`.

    Each row of the most common width scores 1, plus 1 if it has values, plus 1 if every cell is fully split.
    """
    separator_pattern = (
        WHITESPACE_SEPARATOR_PATTERN
        if format_name == "spaces"
        else re.compile(re.escape(SEPARATORS[format_name]))
    )
    split_lines = [
        cells
        for line in lines
        if separator_pattern.search(line.text) and len(cells := _split_line(line, format_name)) > 1
    ]
    # A title also contains spaces, so it must not count in their favour.
    split_lines = [cells for cells in split_lines if not (format_name == "spaces" and is_mostly_text(cells))]
    width = compute_mode([*map(len, reversed([*filter(count_values, split_lines)] or split_lines)), 0])
    typical_rows = [cells for cells in split_lines if len(cells) == width]
    return sum(1 + any(map(is_value, cells)) + (not any(map(_is_unsplit, cells))) for cells in typical_rows)


def _is_unsplit(cell: str) -> bool:
    """Return whether `cell` looks like several cells, as `1;0` and `0 1` do."""
    if not cell or is_value(cell):
        return False
    parts = re.split(r"[,;|\t]", cell)
    return len(parts) > 2 or "" in parts or any(map(is_value, parts)) or all(map(is_value, cell.split()))
