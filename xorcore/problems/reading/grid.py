"""A table's cells as text, before the columns have kinds and roles."""

from collections.abc import Sequence
from typing import NamedTuple

from ...errors import InputError
from ...formatting import format_count, quote_text
from .lines import Row
from .notes import Note

WIDTH_MESSAGE = "line {line} has {cells}, but the table has {width} columns: {text}."


class Grid(NamedTuple):
    format: str
    headers: Sequence[str | None]  # Each is None if the table has no header.
    rows: list[Row]
    notes: list[Note]
    header_line: int = 0
    input_count: int | None = None  # It is set only if the format declares it.
    categorical: Sequence[int] = ()  # The indices of the columns that the format declares as categorical.
    row_noun: str = "line"  # The word for a row's location in messages.
    target_lines: Sequence[int] = ()  # The targets' line numbers, if they are on separate lines.


def check_widths(rows: list[Row], width: int, template: str = WIDTH_MESSAGE) -> None:
    """Raise InputError unless each of `rows` has `width` cells, apart from any empty ones at its end.

    `template` is the error message, with the same fields as `WIDTH_MESSAGE`.
    """
    for row in rows:
        if len(row.cells) != width and not row.width <= width <= len(row.cells):
            cells, text = format_count(row.width, "cell"), quote_text(row.text)
            raise InputError(template.format(line=row.line, cells=cells, width=width, text=text))
