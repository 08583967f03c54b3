"""Print progress, tables and paragraphs in a terminal."""

import sys
from collections.abc import Sequence

from ..exporting.plain_text import align_columns, wrap_text


def show_progress(line: str = "") -> None:
    """Overwrite the progress line with `line`, or clear it. Print nothing unless stderr is a terminal."""
    if sys.stderr.isatty():
        print(f"\r{line}\033[K", end="", file=sys.stderr, flush=True)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    print(*align_columns(rows), sep="\n")


def print_paragraph(text: str) -> None:
    print(wrap_text(text))
