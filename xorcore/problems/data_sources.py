"""Reading the data that a program passes: a data frame, a pair (X, y) or a file's path.

A data frame is any object that has `columns` and can be indexed by name, so pandas is never imported.
"""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..formatting import format_count
from .reading import MAX_BYTES, Reading, decode, read_table
from .reading.grid import Grid
from .reading.lines import Row
from .reading.reader import read_grid
from .reading.separators import MAX_COLUMNS

READER_OPTIONS = ("targets", "ignore", "categories", "numbers", "separator", "header")
NamedColumns = list[tuple[str | None, Any]]


def is_data_frame(data: object) -> bool:
    return hasattr(data, "columns")


def needs_reading(data: object) -> bool:
    """Return whether `data` is a data frame, a path or a tuple, which `read_data` accepts.

    A string is never a path, because an experiment from someone else must not be able to name a local file.
    """
    return is_data_frame(data) or isinstance(data, PathLike | tuple)


def read_file(path: str | PathLike[str], max_bytes: int = MAX_BYTES) -> str:
    """Return the UTF-8 text at `path`. Raise InputError if it is unreadable or over `max_bytes`."""
    try:
        with Path(path).open("rb") as file:
            return decode(file.read(max_bytes + 1), max_bytes)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_data(data: Any, **options: Any) -> Reading:
    """Return the `Reading` of `data`: a path, a data frame or (X, y). `options` is as in `read_table`."""
    if isinstance(data, PathLike):
        return read_table(read_file(data), **options)
    if options.keys() & {"separator", "header"}:
        raise InputError(
            "separator and header apply only to a file, as in data=Path(…), "
            f"but data is a {type(data).__name__}."
        )
    if is_data_frame(data):
        return read_grid(build_grid(extract_columns(data, "data")), **options)
    if len(data) != 2:
        raise InputError(f"data is a tuple of length {len(data)}, but a tuple must be (X, y).")
    if "targets" in options:
        raise InputError("targets cannot be given when data is (X, y), because y holds the targets.")
    inputs, targets = extract_columns(data[0], "X"), extract_columns(data[1], "y")
    if (row_count := len(inputs[0][1])) != len(targets[0][1]):
        raise InputError(f"X has {format_count(row_count, 'row')}, but y has {len(targets[0][1]):,}.")
    return read_grid(build_grid(inputs + targets, len(inputs)), **options)


def extract_columns(data: Any, argument_name: str) -> NamedColumns:
    """Return the (name, cells) pairs of `data`: a data frame, a series, a list of rows, or one flat column.

    `argument_name` identifies `data` in error messages.
    """
    named_columns: list[tuple[Any, Any]]
    if is_data_frame(data):
        named_columns = (
            [*data.items()] if hasattr(data, "items") else [(name, data[name]) for name in data.columns]
        )
    elif hasattr(data, "name"):
        named_columns = [(data.name, data)]
    else:
        cells = np.array(data, dtype=object)
        is_ragged = any(isinstance(cell, list | tuple | np.ndarray) for cell in cells.flat)
        if cells.ndim not in (1, 2) or is_ragged:
            raise InputError(
                f"{argument_name} must be a frame, a list of rows of one length, or a flat list."
            )
        named_columns = [(None, column) for column in np.atleast_2d(cells.T)]
    if not 1 <= len(named_columns) <= MAX_COLUMNS or not len(named_columns[0][1]):
        raise InputError(f"{argument_name} needs at least one row, and 1 to {MAX_COLUMNS} columns.")
    return [(None if name is None else str(name), column) for name, column in named_columns]


def format_cell(cell: object) -> str:
    """Return `cell` as a file would hold it. A float's text parses back to the same float."""
    return "" if cell is None or str(cell) == "NaT" else str(cell).strip()


def build_grid(columns: NamedColumns, input_count: int | None = None) -> Grid:
    """Return a grid of `columns`. `input_count` is the number of leading input columns, if it is known."""
    cells = zip(*(map(format_cell, column) for _, column in columns), strict=True)
    rows = [Row(number, "", list(row)) for number, row in enumerate(cells, 1)]
    categorical = [
        i for i, (_, column) in enumerate(columns) if str(getattr(column, "dtype", "")) == "category"
    ]
    names = [name for name, _ in columns]
    return Grid("arrays", names, rows, [], input_count=input_count, categorical=categorical, row_noun="row")
