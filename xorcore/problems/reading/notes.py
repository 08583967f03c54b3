"""The notes that tell the user how a table was read."""

from itertools import groupby
from typing import NamedTuple

from ...formatting import quote_text
from .lines import Row


class Note(NamedTuple):
    text: str
    is_warning: bool = False  # It reports omitted data or a guessed target, so show it even with no preview.


# For each reason to skip lines, the message for one line and the message for several.
SKIPPED_LINE_MESSAGES = {
    "title": (
        "Line {lines} is skipped as a title: {text}.",
        "Lines {lines} are skipped as titles. The first is {text}.",
    ),
    "comment": (
        "Line {lines} is skipped as a comment: {text}.",
        "Lines {lines} are skipped as comments. The first is {text}.",
    ),
    "rule": (
        "Line {lines} is skipped as a ruled line: {text}.",
        "Lines {lines} are skipped as ruled lines. The first is {text}.",
    ),
    "units": (
        "Line {lines} is skipped as units: {text}.",
        "Lines {lines} are skipped as units. The first is {text}.",
    ),
    "footer": (
        "Line {lines} is skipped as a footer: {text}.",
        "Lines {lines} are skipped as footers. The first is {text}.",
    ),
    "repeated_header": (
        "Line {lines} is skipped as a repeated header: {text}.",
        "Lines {lines} are skipped as repeated headers. The first is {text}.",
    ),
}


def format_line_ranges(rows: list[Row]) -> str:
    """Return the line numbers of `rows` as ranges, such as “2–4, 9”."""
    runs = [
        [row.line for _, row in run]
        for _, run in groupby(enumerate(rows), lambda indexed_row: indexed_row[1].line - indexed_row[0])
    ]
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def describe_skipped_lines(rows: list[Row], reason: str) -> list[Note]:
    """Return a note that `rows` are skipped, or none if it is empty. `reason` selects the message."""
    if not rows:
        return []
    template = SKIPPED_LINE_MESSAGES[reason][len(rows) > 1]
    text = template.format(lines=format_line_ranges(rows), text=quote_text(rows[0].text))
    return [Note(text, is_warning=True)]
