"""Structured setting types: a dataset, initial weights, weight addresses and scheduled changes."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from ..engine.addresses import WeightAddress
from ..formatting import MAX_MAGNITUDE, format_count, format_value
from ..problems.table import (
    MAX_INPUTS,
    MAX_NAME_LENGTH,
    MAX_OUTPUTS,
    MAX_ROWS,
    Category,
    Cell,
    Table,
    is_valid_name,
    make_table,
    replace_categories,
)
from .setting_types import (
    Choice,
    Integer,
    Number,
    SettingType,
    TextInputType,
    ValidationError,
    as_list,
    parse_json,
    split_list,
)

MAX_EPOCHS, MAX_CHANGES = 1_000_000, 1_000
RATE, MOMENTUM = Number(0, 1_000), Number(0, 1, exclusive_high=True)
WEIGHT = Number(-1_000_000_000, 1_000_000_000)
CELL = Number(-MAX_MAGNITUDE, MAX_MAGNITUDE)


def validate_cell(cell: Any, field_name: str, row_number: int) -> Cell:
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    try:
        return CELL.validate(cell)
    except ValidationError:
        raise ValidationError(
            f"In {field_name}, row {row_number} holds {format_value(cell)}. "
            "Each value must be true, false or a number within ±10¹²."
        ) from None


def are_cells_valid(cells: list[Any]) -> bool:
    """Return whether `validate_cell` would leave all `cells` unchanged. This check is much faster."""
    has_native_types = set(map(type, cells)) <= {float, bool}
    return has_native_types and bool(np.abs(np.fromiter(cells, float)).max() <= MAX_MAGNITUDE)


def validate_rows(value: Any, field_name: str, max_columns: int) -> list[list[Cell]]:
    """Return `value` as a new rectangular list of rows. `field_name` is "inputs" or "targets", for errors."""
    try:
        row_count = len(value := as_list(value))
        rows = [row.copy() if type(row) is list else as_list(row) for row in value[:MAX_ROWS]]
    except ValidationError:
        raise ValidationError(f"Its {field_name} must be a list of rows, each a list.") from None
    if not 1 <= row_count <= MAX_ROWS:
        raise ValidationError(
            f"Its {field_name} have {format_count(row_count, 'row')}, and may have 1 to {MAX_ROWS:,}."
        )
    if not 1 <= len(rows[0]) <= max_columns:
        raise ValidationError(
            f"Its {field_name} have {format_count(len(rows[0]), 'column')}, and may have 1 to {max_columns}."
        )
    for row_number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ValidationError(
                f"In {field_name}, row {row_number} has {format_count(len(row), 'value')}, "
                f"but row 1 has {len(rows[0])}."
            )
    if are_cells_valid(list(chain.from_iterable(rows))):
        return rows
    return [
        [validate_cell(cell, field_name, row_number) for cell in row]
        for row_number, row in enumerate(rows, 1)
    ]


def validate_names(table: Mapping[str, Any], key: str, count: int) -> list[str]:
    """Return the `count` column names in `table[key]`, or an empty list if none are given."""
    with suppress(ValidationError):
        names = as_list(table.get(key, []))
        if not names or (len(names) == count and all(map(is_valid_name, names))):
            return names
    raise ValidationError(
        f"Its {key} cannot be {format_value(table[key])}. "
        f"They must be a list of {format_count(count, 'name')} "
        f"of 1 to {MAX_NAME_LENGTH} printable characters."
    )


def check_keys(value: Mapping[Any, Any], *keys: str) -> None:
    """Raise `ValidationError` if `value` has a key that is not in `keys`."""
    for key in value:
        if key not in keys:
            raise ValidationError(f"The key {ascii(key)[:40]} is unknown. The keys are {', '.join(keys)}.")


def validate_categories(value: Any, table: Table) -> list[Category]:
    """Return the categorical variables in `value`, after checking them against the columns of `table`.

    Columns are numbered from 1, through the inputs and then the targets. A category with several columns must
    be one-hot encoded.
    """
    input_count, target_count = len(table["input_names"]), len(table["target_names"])
    unused_columns, categories = set(range(1, input_count + target_count + 1)), []
    for entry in as_list(value):
        if not isinstance(entry, Mapping) or entry.keys() != {"name", "columns", "words"}:
            raise ValidationError(
                f"An entry of categories cannot be {format_value(entry)}. "
                "It must have the keys name, columns and words."
            )
        name, words = entry["name"], as_list(entry["words"])
        columns = [
            Integer(1, input_count + target_count).validate(column) for column in as_list(entry["columns"])
        ]
        is_contiguous = columns and columns == [*range(columns[0], columns[0] + len(columns))]
        if (
            not is_contiguous
            or not unused_columns.issuperset(columns)
            or columns[0] <= input_count < columns[-1]
        ):
            raise ValidationError(
                f"A category's columns cannot be {format_value(columns)}. They must be adjacent, "
                "all in inputs or all in targets, and in no other category."
            )
        if not all(map(is_valid_name, [name, *words])) or not len({*words}) == len(words) == max(
            2, len(columns)
        ):
            raise ValidationError(
                "A category must have a name, and a distinct word for each column, "
                "or two for a single column."
            )
        rows, first_column = (
            (table["inputs"], 1) if columns[0] <= input_count else (table["targets"], input_count + 1)
        )
        groups = {(*row[columns[0] - first_column : columns[-1] - first_column + 1],) for row in rows}
        if len(columns) > 1 and any(sorted(cells) != [0] * (len(cells) - 1) + [1] for cells in groups):
            raise ValidationError(f"In each row, exactly one column of the category {name} must be true.")
        unused_columns -= {*columns}
        categories.append(Category(name=name, columns=columns, words=words))
    return categories


class DatasetType(Choice):
    """The name of a built-in dataset, or a table of inputs and targets."""

    @property
    def allowed_description(self) -> str:
        return f'{super().allowed_description}, or {{"inputs": rows, "targets": rows}}'

    def validate(self, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return super().validate(value)
        check_keys(value, "inputs", "targets", "input_names", "target_names", "categories")
        inputs = validate_rows(value.get("inputs"), "inputs", MAX_INPUTS)
        targets = validate_rows(value.get("targets"), "targets", MAX_OUTPUTS)
        if len(inputs) != len(targets):
            raise ValidationError(
                f"It has {format_count(len(inputs), 'row')} of inputs but {len(targets):,} of targets."
            )
        input_names = validate_names(value, "input_names", len(inputs[0]))
        target_names = validate_names(value, "target_names", len(targets[0]))
        table = make_table(inputs, targets, input_names, target_names)
        return replace_categories(table, validate_categories(value.get("categories", []), table))

    def parse(self, text: str) -> Any:
        return parse_json(text) if text.lstrip().startswith("{") else super().parse(text)

    def serialize(self, value: Any) -> str:
        return value if isinstance(value, str) else SettingType.serialize(self, value)

    def describe_control(self) -> None:
        return None


class WeightsType(SettingType):
    allowed_description = "for each layer, for each unit, [incoming weights…, bias], all within ±10⁹"

    def validate(self, value: Any) -> list[list[list[float]]]:
        def as_bounded_list(items: Any) -> list[Any]:
            if (
                len(items := as_list(items)) > MAX_INPUTS + 1
            ):  # No network has more, so the items are not read.
                raise ValidationError(
                    f"It has a list of {len(items):,} items, and the limit is {MAX_INPUTS + 1}."
                )
            return list(items)

        return [
            [[WEIGHT.validate(w) for w in as_bounded_list(unit)] for unit in as_bounded_list(layer)]
            for layer in as_bounded_list(value)
        ]


class WeightAddressesType(TextInputType):
    allowed_description = 'weights as layer.unit.input, counted from 1, such as 1.1.1,1.1.2, or "none"'

    def validate(self, value: Any) -> list[list[int]]:
        entries = split_list(value) if isinstance(value, str) else as_list(value)
        return [list(entry) for entry in dict.fromkeys(map(self.validate_entry, entries))]

    def validate_entry(self, entry: Any) -> tuple[int, ...]:
        is_dotted = isinstance(entry, str) and re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3}){2}", entry)
        numbers = WeightAddress.parse_setting(entry).to_setting() if is_dotted else as_list(entry)
        if len(numbers) != 3:
            raise ValidationError
        return tuple(map(Integer(1, 999).validate, numbers))

    def parse(self, text: str) -> Any:
        return parse_json(text) if text.lstrip().startswith("[[") else text

    def serialize(self, value: Any) -> str:
        return ",".join(WeightAddress.from_setting(entry).format_setting() for entry in value) or "none"


class ChangesType(SettingType):
    allowed_description = (
        f"up to {MAX_CHANGES:,} objects, each with an epoch, optionally a row, and any of learning_rate, "
        "momentum and weights: [[layer, unit, input, value], …], all counted from 1"
    )

    def validate(self, value: Any) -> list[dict[str, Any]]:
        changes = as_list(value)
        if len(changes) > MAX_CHANGES:
            raise ValidationError
        return sorted(
            map(self.validate_entry, changes), key=lambda change: (change["epoch"], change.get("row", 1))
        )

    def validate_entry(self, change: Any) -> dict[str, Any]:
        if not isinstance(change, Mapping) or "epoch" not in change:
            raise ValidationError
        numbers = {"epoch": Integer(1, MAX_EPOCHS + 1), "row": Integer(1, MAX_ROWS)}
        field_types: dict[str, Number] = {**numbers, "learning_rate": RATE, "momentum": MOMENTUM}
        check_keys(change, *field_types, "weights")
        validated: dict[str, Any] = {
            key: field_type.validate(change[key]) for key, field_type in field_types.items() if key in change
        }
        if "weights" in change:
            entries = [as_list(entry) for entry in as_list(change["weights"])]
            if any(len(entry) != 4 for entry in entries):
                raise ValidationError
            validated["weights"] = [
                [*map(Integer(1, 99).validate, address), WEIGHT.validate(value)]
                for *address, value in entries
            ]
        return validated
