"""Conversion of columns with kinds and roles into a `Table`."""

from itertools import compress

from ...errors import InputError
from ...formatting import format_count, quote_text
from ..cells import CellKind
from ..table import MAX_INPUTS, MAX_OUTPUTS, Category, Cell, Table, replace_categories, sanitize_name
from .columns import Column
from .grid import Grid
from .notes import Note, format_line_ranges
from .roles import are_one_hot, deduplicate_names, get_column_names

# These messages are keyed by role.
NO_COLUMN_MESSAGES = {
    "input": "there is no input column. Add one, or choose one.",
    "target": "there is no target column. Add one, or choose one.",
}
CATEGORY_MESSAGES = {
    "input": "Column {name} holds categories, which become one input each: {class_counts}.",
    "target": "Column {name} holds categories, which become one output each: {class_counts}.",
}
LIMIT_MESSAGES = {
    "input": "it has {count} inputs, and the limit is {limit}.",
    "target": "it has {count} outputs, and the limit is {limit}.",
}


def get_effective_kind(column: Column, role: str) -> CellKind:
    """Return the kind of `column` in `role`. A target of integer classes counts as text, except in FANN."""
    is_class_label = role == "target" and column.grid.format != "fann" and column.has_integer_classes
    return "text" if is_class_label else column.kind


def build_table(columns: list[Column], roles: list[str], notes: list[Note]) -> Table:
    """Return the table of `columns` in `roles`, with categories one-hot encoded, or raise InputError.

    Notes for the user are appended to `notes`.
    """
    if set(roles) == {"input"}:
        raise InputError("every column is an input; there is no target column. Add one, or choose one.")
    grid, names = columns[0].grid, dict(zip(columns, get_column_names(columns, roles), strict=True))
    inputs, targets = ([*compress(columns, map(role.__eq__, roles))] for role in ("input", "target"))
    complete_mask = _find_complete_rows(inputs + targets, grid, notes)
    numeric = [column for column in inputs + targets if column.kind == "number"]
    decimal_marks = {mark for column in numeric for mark in column.decimal_marks}
    if any("," in cell for column in numeric if not column.is_plain_numeric for cell in column.counts):
        notes.append(
            Note(
                "A comma in a number is read as a decimal point."
                if "," in decimal_marks
                else "A comma in a number is read as a thousands separator."
            )
        )
    encoded_columns: list[tuple[str, list[Cell]]] = []
    categories: list[Category] = []
    input_count = 0
    for role, role_columns, limit in (("input", inputs, MAX_INPUTS), ("target", targets, MAX_OUTPUTS)):
        if not role_columns:
            raise InputError(NO_COLUMN_MESSAGES[role])
        input_count = len(encoded_columns)
        for column in role_columns:
            name, cells, first_column = (
                names[column],
                list(compress(column.cells, complete_mask)),
                len(encoded_columns) + 1,
            )
            if get_effective_kind(column, role) == "text":
                one_hot_columns = column.encode_one_hot(
                    name, cells, column.present_values if role == "input" else []
                )
                words, prefix = (
                    list(one_hot_columns),
                    "" if role == "target" and column.text_values else f"{name} = ",
                )
                encoded_columns += [
                    (sanitize_name(prefix + word), values) for word, values in one_hot_columns.items()
                ]
                class_counts = ", ".join(
                    f"{quote_text(word)} ({sum(values):,})" for word, values in one_hot_columns.items()
                )
                notes.append(Note(CATEGORY_MESSAGES[role].format(name=name, class_counts=class_counts)))
            else:
                encoded_columns.append((name, column.parse_values(name, cells, decimal_marks)))
                words = column.get_boolean_labels() if column.kind == "truth" else []
            if words:
                categories.append(
                    {
                        "name": name,
                        "columns": [*range(first_column, len(encoded_columns) + 1)],
                        "words": words,
                    }
                )
        if (count := len(encoded_columns) - input_count) > limit:
            advice = "Each category counts as one. Ignore some columns."
            raise InputError(f"{LIMIT_MESSAGES[role].format(count=count, limit=limit)} {advice}")
    labels, values = (
        deduplicate_names(name for name, _ in encoded_columns),
        [cells for _, cells in encoded_columns],
    )
    if grid.format != "fann" and are_one_hot(targets, inputs) and min(map(min, values[input_count:])) == 0:
        values[input_count:] = [[cell == 1 for cell in cells] for cells in values[input_count:]]
        classes = Category(
            name="class",
            columns=[*range(input_count + 1, len(encoded_columns) + 1)],
            words=labels[input_count:],
        )
        categories = [category for category in categories if category["columns"][0] <= input_count] + [
            classes
        ]
    x, y = (
        [list(row) for row in zip(*role_columns, strict=True)]
        for role_columns in (values[:input_count], values[input_count:])
    )
    table = Table(inputs=x, targets=y, input_names=labels[:input_count], target_names=labels[input_count:])
    return replace_categories(table, categories)


def _find_complete_rows(columns: list[Column], grid: Grid, notes: list[Note]) -> list[bool]:
    """Return a mask of the rows of `grid` that have no missing value in `columns`, and append to `notes`.

    A short table keeps all its rows, and a missing value raises an error when its column is parsed.
    """
    incomplete_columns = [column for column in columns if column.missing_values and column.is_long]
    complete_mask = [
        not any(column.cells[i] in column.missing_values for column in incomplete_columns)
        for i in range(len(grid.rows))
    ]
    if dropped_rows := [
        row for row, is_complete in zip(grid.rows, complete_mask, strict=True) if not is_complete
    ]:
        if not any(complete_mask):
            raise InputError(
                f"from {grid.row_noun} {dropped_rows[0].line} on, every row has a missing value. "
                "Ignore a column that has missing values."
            )
        count, lines = format_count(len(dropped_rows), grid.row_noun), format_line_ranges(dropped_rows)
        notes.append(Note(f"Missing values exclude {count}: {lines}.", is_warning=True))
    return complete_mask
