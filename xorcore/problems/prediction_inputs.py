"""Conversion of the rows that `predict` receives, in any form that training accepts, to input cells."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError
from ..formatting import MAX_MAGNITUDE, format_count
from .cells import classify_cell
from .data_sources import extract_columns, format_cell, is_data_frame
from .fields import Field, get_fields
from .reading import Reading
from .reading.roles import deduplicate_names
from .table import Cell, Table, sanitize_name


def parse_input_rows(rows: Any, table: Table, reading: Reading | None) -> list[list[Cell]]:
    """Return `rows` as input cells of `table`, or raise InputError.

    `rows` is a data frame, an array, one mapping, or a list of rows or mappings. A category is given as its
    label or in one-hot form. `reading`, if there is one, gives the roles of the source's columns.
    """
    fields = get_fields(table, "inputs")
    if is_data_frame(rows):
        named_columns = extract_columns(rows, "predict's frame") if len(rows) else []
        names = deduplicate_names(sanitize_name(name or "") for name, _ in named_columns)
        rows = [
            dict(zip(names, row, strict=True)) for row in zip(*(c for _, c in named_columns), strict=True)
        ]
    elif isinstance(rows, Mapping):
        rows = [rows]
    elif hasattr(rows, "tolist"):
        rows = rows.tolist()
    if not isinstance(rows, list | tuple):
        raise make_rows_error(fields)
    preview = reading.preview() if reading else None
    roles = [column["role"] for column in preview["columns"]] if preview else []
    # A row can hold only the inputs, or the inputs and the ignored columns, or every column.
    layouts = [["input"] * len(fields), [role for role in roles if role != "target"], roles]
    is_flat = preview and preview["format"] == "arrays" and len(layouts[1]) == 1
    parsed_rows = []
    for row_number, row in enumerate(rows, 1):
        row = row.tolist() if hasattr(row, "tolist") else row
        row = [row] if is_flat and not isinstance(row, list | tuple | Mapping) else row
        parsed_rows.append(
            parse_row(
                select_input_values(decode_one_hot_row(row, fields), fields, layouts), fields, row_number
            )
        )
    return parsed_rows


def decode_one_hot_row(row: Any, fields: list[Field]) -> Any:
    """Return `row` as a dict keyed by the names of `fields` if it is one-hot encoded, or else unchanged."""
    if not isinstance(row, list | tuple) or not len(fields) < len(row) == fields[-1].columns[-1] + 1:
        return row
    values_by_name = {}
    for field in fields:
        cells = [row[column] for column in field.columns]
        if len(cells) > 1 and (cells.count(1) != 1 or not all(cell in (-1, 0, 1) for cell in cells)):
            return row
        values_by_name[field.name] = field.words[cells.index(1)] if len(cells) > 1 else cells[0]
    return values_by_name


def select_input_values(row: Any, fields: list[Field], layouts: list[list[str]]) -> Sequence[Any]:
    """Return the value in `row` of each of `fields`. `layouts` lists the accepted sequences of roles."""
    if isinstance(row, Mapping):
        if missing_names := [field.name for field in fields if field.name not in row]:
            raise InputError(f"predict needs a column called {missing_names[0]}.")
        return [row[field.name] for field in fields]
    for roles in layouts:
        if isinstance(row, list | tuple) and len(row) == len(roles) > 0:
            return [cell for cell, role in zip(row, roles, strict=True) if role == "input"]
    raise make_rows_error(fields)


def parse_row(row: Sequence[Any], fields: list[Field], row_number: int) -> list[Cell]:
    """Return the cells of `row`, which has one value for each of `fields`. Errors cite `row_number`."""
    cells: list[Cell] = []
    for cell, field in zip(row, fields, strict=True):
        if type(cell) is float and abs(cell) <= MAX_MAGNITUDE and len(field.columns) == 1:
            cells.append(cell)
            continue
        try:
            cells += field.parse(format_cell(cell))
        except (InputError, ValueError) as error:
            is_missing = isinstance(cell, str | float) and classify_cell(str(cell)) == "empty"
            reason = "It is missing." if is_missing else error
            raise InputError(
                f"{make_rows_error(fields)} See {field.name} in row {row_number}. {reason}"
            ) from None
    return cells


def make_rows_error(fields: list[Field]) -> InputError:
    if any(field.words for field in fields):
        count, names = format_count(len(fields), "value"), ", ".join(field.name for field in fields)
        return InputError(f"predict takes a frame or a list of rows, each of {count}: {names}.")
    count = format_count(len(fields), "number")
    return InputError(f"predict takes a frame or a list of rows, each of {count} within ±10¹².")
