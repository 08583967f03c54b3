"""The result of reading a table, with a preview for the page and the terminal."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, TypedDict

from ...errors import InputError
from ...formatting import format_count
from ..table import Table
from .columns import Column
from .notes import Note
from .roles import get_column_names
from .separators import SEPARATORS
from .table_builder import get_effective_kind

PREVIEW_ROWS = 8
FORMAT_NAMES = {format_name: f"{format_name.removesuffix('s')}-separated text" for format_name in SEPARATORS}
FORMAT_NAMES.update(markdown="a Markdown table", fann="FANN training data", arff="ARFF", arrays="columns")


class ColumnPreview(TypedDict):
    name: str
    role: str
    kind: str


class Preview(TypedDict):
    format: str
    header_line: int  # It is 0 if there is no header.
    summary: str
    columns: list[ColumnPreview]
    rows: list[list[str]]
    row_count: int  # It excludes dropped rows.
    notes: list[str]


def build_preview(columns: list[Column], roles: list[str], row_count: int, notes: list[Note]) -> Preview:
    """Return the preview of `columns` in `roles`, with the grid's notes followed by `notes`."""
    grid, named_columns = columns[0].grid, zip(get_column_names(columns, roles), roles, columns, strict=True)
    return Preview(
        format=grid.format,
        header_line=grid.header_line,
        summary=f"Read {format_count(row_count, 'row')} as {FORMAT_NAMES[grid.format]}.",
        columns=[
            ColumnPreview(name=name, role=role, kind=get_effective_kind(c, role))
            for name, role, c in named_columns
        ],
        rows=[[*row.cells[: len(columns)]] for row in grid.rows[:PREVIEW_ROWS]],
        row_count=row_count,
        notes=[note.text for note in grid.notes + notes],
    )


@dataclass(frozen=True)
class Reading:
    """A table that has been read, with the settings that it implies and a report of how it was read."""

    table: Table
    settings: dict[str, Any]
    warnings: list[str]  # The notes that report omitted data or a guessed target.
    _preview: Preview

    def preview(self) -> Preview:
        """Return a copy of the preview: the format, the columns, the first rows and the notes."""
        return deepcopy(self._preview)

    def describe(self) -> str:
        """Return the preview as text, with aligned columns."""
        preview = self._preview
        heading = zip(*((c["name"], c["role"], c["kind"]) for c in preview["columns"]), strict=True)
        rows = [[" ".join(cell.split()) for cell in row] for row in [*heading, *preview["rows"]]]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
        lines += ["…"] * (preview["row_count"] > len(preview["rows"]))
        return "\n".join([preview["summary"], *(f"  {line}" for line in lines), *preview["notes"]])


class ColumnError(InputError):
    """The columns were found, but cannot be used in their roles. `preview` lets the user choose others."""

    def __init__(self, message: str, preview: Preview) -> None:
        super().__init__(message)
        self._preview = preview

    def preview(self) -> Preview:
        return self._preview
