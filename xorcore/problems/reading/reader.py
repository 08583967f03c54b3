"""The entry points of the table reader, which run its stages in order."""

from collections.abc import Sequence
from typing import Any

from ...errors import InputError
from ..inferred_settings import infer_settings
from ..table import MAX_ROWS
from .columns import Column
from .grid import Grid
from .header_detection import find_grid
from .lines import check_size
from .notes import Note
from .preview import ColumnError, Reading, build_preview
from .roles import ROLES, find_columns, get_column_names, infer_roles
from .table_builder import build_table

KINDS = ("number", "truth", "text")
ColumnSelector = str | Sequence[str] | None  # It lists columns by name, or by number from 1.


def read_table(
    text: str, *, separator: str | None = None, header: int | None = None, **grid_options: Any
) -> Reading:
    """Read `text` as delimited text, Markdown, ARFF or FANN, and return a `Reading`, or raise InputError.

    `separator` is a key of `SEPARATORS`, and `header` is a line number or 0 for none. Each is detected if it
    is None. `grid_options` is passed to `read_grid`.
    """
    check_size(len(text.encode(errors="replace")))
    try:
        grid = find_grid(text, separator, header)
    except InputError as error:
        raise InputError(f"Cannot read the table: {error}") from None
    return read_grid(grid, **grid_options)


def read_grid(
    grid: Grid,
    *,
    targets: ColumnSelector = None,
    ignore: ColumnSelector = None,
    categories: ColumnSelector = None,
    numbers: ColumnSelector = None,
    roles: Sequence[str] | None = None,
    kinds: Sequence[str | None] | None = None,
) -> Reading:
    """Assign a role and a kind to each column of `grid`, and return a `Reading`, or raise InputError.

    `targets` and `ignore` select columns for those roles, and `categories` and `numbers` for those kinds.
    `roles` and `kinds` have an entry for every column, and override the selectors. An empty kind is inferred.
    The error is a `ColumnError` if other roles or kinds might succeed.
    """
    if (row_count := len(grid.rows)) > MAX_ROWS:
        raise InputError(f"Cannot read the table: it has {row_count:,} rows, and the limit is {MAX_ROWS:,}.")
    columns = [Column(grid, i) for i in range(len(grid.headers))]
    resolved_roles, notes = infer_roles(columns, [], [])
    try:
        names, column_count = get_column_names(columns, resolved_roles), len(columns)
        if kinds is not None and (
            len(kinds) != column_count or any(kind and kind not in KINDS for kind in kinds)
        ):
            raise InputError(
                f"kinds is {kinds!r}, but each of its {column_count} columns needs a kind: "
                f"{', '.join(KINDS)} or None."
            )
        if roles is not None and (len(roles) != column_count or any(role not in ROLES for role in roles)):
            raise InputError(
                f"roles is {roles!r}, but each of its {column_count} columns needs a role: "
                "input, target or ignored."
            )
        kind_overrides: dict[int, Any] = dict.fromkeys(find_columns(categories, names), "text")
        kind_overrides |= dict.fromkeys(find_columns(numbers, names), "number")
        kind_overrides |= {i: kind for i, kind in enumerate(kinds or ()) if kind}
        columns = [
            Column(grid, i, kind_overrides[i]) if i in kind_overrides else c for i, c in enumerate(columns)
        ]
        if roles is not None:
            resolved_roles, notes = list(roles), [Note("The roles are as chosen.")]
        elif targets is not None or ignore or kind_overrides:
            resolved_roles, notes = infer_roles(
                columns, find_columns(targets, names), find_columns(ignore, names)
            )
        table = build_table(columns, resolved_roles, notes)
    except InputError as error:
        raise ColumnError(
            f"Cannot use the table: {error}", build_preview(columns, resolved_roles, row_count, notes)
        ) from None
    settings, reasons = infer_settings(table)
    notes += map(Note, reasons)
    warnings = [note.text for note in grid.notes + notes if note.is_warning]
    preview = build_preview(columns, resolved_roles, len(table["inputs"]), notes)
    return Reading(table, settings, warnings, preview)
