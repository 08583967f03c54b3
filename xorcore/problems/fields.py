"""A table's fields as the user sees them. The one-hot columns of a categorical variable form one field."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..errors import InputError
from ..formatting import MAX_FIGURES, parse_number, use_unicode_minus
from .cells import BOOLEAN_VALUES, UNIT_SYMBOL_PATTERN, parse_cell_number, parse_number_candidates
from .table import Cell, Table, sanitize_name


@dataclass(frozen=True)
class Field:
    name: str
    columns: list[int]  # The indices among the inputs or among the targets, from 0.
    words: list[str]  # One label for each column, or [false, true] for a Boolean column, or [] for a number.

    def parse(self, text: str) -> list[Cell]:
        """Return one cell for each of the field's columns from the user's `text`, or raise InputError."""
        normalized_text = sanitize_name(text)
        for normalize in (str, str.casefold, parse_cell_number):
            matches = [
                index
                for index, word in enumerate(self.words)
                if normalize(word) == normalize(normalized_text) is not None
            ]
            if matches:
                return [index == matches[0] for index in range(len(self.words))[-len(self.columns) :]]
        if len(self.columns) == 1:
            if normalized_text.lower() in BOOLEAN_VALUES:
                return [BOOLEAN_VALUES[normalized_text.lower()]]
            if UNIT_SYMBOL_PATTERN.search(normalized_text) and (
                numbers := [*parse_number_candidates(normalized_text).values()]
            ):
                return [parse_number(repr(numbers[0]))]
            if not self.words or parse_cell_number(normalized_text) is not None:
                return [parse_number(text)]
        choices = ", ".join(f"“{word}”" for word in self.words)
        raise InputError(f"Type one of: {choices}.")

    def get_label(self, row: Sequence[float], false_value: float) -> str | None:
        """Return the label nearest to the values in `row`, or None if the field has no labels.

        `false_value` is the number that encodes false.
        """
        values = [row[column] for column in self.columns]
        if len(values) > 1:
            return self.words[values.index(max(values))]
        return self.words[int(values[0] > (false_value + 1) / 2)] if self.words else None

    def decode_output(self, outputs: Sequence[float], false_value: float) -> str | float:
        """Return the field's prediction in `outputs`: a number, or a label in its original type."""
        label = self.get_label(outputs, false_value)
        if label is None:
            return outputs[self.columns[0]]
        number = parse_cell_number(label)
        return {"True": True, "False": False}.get(label, label) if number is None else number

    def find_exact_word(self, row: Sequence[float], false_value: float) -> str | None:
        """Return the word that `row` encodes, or None if the field holds a number there."""
        is_label = len(self.columns) > 1 or row[self.columns[0]] in (false_value, 1)
        return self.get_label(row, false_value) if is_label else None

    def format(self, row: Sequence[float], false_value: float) -> str:
        """Return the field's value in `row` as the user would type it."""
        return self.find_exact_word(row, false_value) or f"{row[self.columns[0]]:.{MAX_FIGURES}g}"

    def format_cell(self, row: Sequence[float], false_value: float) -> str:
        """Return the same text as `format`, with a typographic minus in a number."""
        return self.find_exact_word(row, false_value) or use_unicode_minus(self.format(row, false_value))


def get_fields(table: Table, side: Literal["inputs", "targets"]) -> list[Field]:
    """Return the fields of the inputs or the targets of `table`, as `side` selects, in column order."""
    names = table["input_names" if side == "inputs" else "target_names"]
    first_column = 1 if side == "inputs" else len(table["input_names"]) + 1
    fields = {column: Field(name, [column], []) for column, name in enumerate(names)}
    for category in table.get("categories", []):
        columns = [column - first_column for column in category["columns"]]
        if columns[0] in fields:
            fields = {column: field for column, field in fields.items() if column not in columns[1:]}
            fields[columns[0]] = Field(category["name"], columns, category["words"])
    return list(fields.values())
