"""Lay out tables and paragraphs as fixed-width text."""

import shutil
import textwrap
from collections.abc import Sequence


def align_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return one line for each of `rows`, with every column right-aligned."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.rjust, row, widths, strict=True)).rstrip() for row in rows]


def wrap_text(text: str) -> str:
    """Return `text` wrapped to the terminal's width, or to 100 columns if that is less."""
    return textwrap.fill(text, min(100, shutil.get_terminal_size().columns), break_on_hyphens=False)
