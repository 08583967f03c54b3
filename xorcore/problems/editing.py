"""Manual edits to a table. Each edit returns a new table, which can share unchanged rows with the original.

Columns count from 0, inputs first. An edit to any column of a categorical field applies to the whole field.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from ..errors import InputError
from ..formatting import quote_text
from .fields import Field, get_fields
from .problem import Problem
from .table import (
    MAX_INPUTS,
    MAX_NAME_LENGTH,
    MAX_OUTPUTS,
    MAX_ROWS,
    Category,
    Cell,
    Table,
    is_valid_name,
    replace_categories,
    sanitize_name,
)


@dataclass(frozen=True)
class TableEditor:
    """The edits of `table`. An invalid edit raises InputError, and no edit mutates `table`."""

    table: Table
    false_value: float  # The number that encodes false: 0 or −1.

    @property
    def _names(self) -> list[str]:
        return self.table["input_names"] + self.table["target_names"]

    @property
    def _rows(self) -> list[list[Cell]]:
        return [a + b for a, b in zip(self.table["inputs"], self.table["targets"], strict=True)]

    @property
    def _input_count(self) -> int:
        return len(self.table["input_names"])

    @property
    def _fields(self) -> list[Field]:
        targets = [shift_field(field, self._input_count) for field in get_fields(self.table, "targets")]
        return get_fields(self.table, "inputs") + targets

    def _get_field(self, column: int) -> Field:
        check_index(column, self._names, "column")
        return next(field for field in self._fields if column in field.columns)

    def get_row(self, row: int) -> list[Cell]:
        """Return a new list of the inputs and then the targets of `row`."""
        check_index(row, self.table["inputs"], "row")
        return self.table["inputs"][row] + self.table["targets"][row]

    def replace_rows(self, rows: dict[int, list[Cell]]) -> Table:
        """Return the table with `rows` replaced. It maps a row's index to its inputs and then its targets."""
        inputs, targets, input_count = [*self.table["inputs"]], [*self.table["targets"]], self._input_count
        for row, cells in rows.items():
            check_index(row, inputs, "row")
            inputs[row], targets[row] = cells[:input_count], cells[input_count:]
        return {**self.table, "inputs": inputs, "targets": targets}

    def set_cell(self, row: int, column: int, text: str) -> Table:
        """Return the table with the field at `row` and `column` set to the value that `text` gives."""
        cells, field = self.get_row(row), self._get_field(column)
        cells[field.columns[0] : field.columns[-1] + 1] = self._parse_cells(text, field)
        return self.replace_rows({row: cells})

    def flip_target(self, row: int, target: int) -> Table:
        """Return the table with the binary `target` of `row` negated. A one-hot row stays one-hot."""
        cells = self.get_row(row)
        check_index(target, self.table["target_names"], "target")
        problem, field = Problem(self.table, self.false_value), self._get_field(self._input_count + target)
        are_true = (problem.raw_targets[row] > problem.thresholds).tolist()
        flipped = {target}
        classes = [column - self._input_count for column in field.columns]
        classes = [*range(len(are_true))] if problem.is_one_hot else classes
        if len(classes) > 1:
            if are_true[target] and len(classes) > 2:
                raise InputError("A row is in one class. Press the class that it should be in instead.")
            flipped = (
                {*classes}
                if len(classes) == 2
                else {target, *(class_index for class_index in classes if are_true[class_index])}
            )
        lows, highs = problem.target_range
        for index in flipped:
            column, is_true = self._input_count + index, not are_true[index]
            number = float((highs if is_true else lows)[index])
            cells[column] = is_true if isinstance(cells[column], bool) else number
        return self.replace_rows({row: cells})

    def rename_column(self, column: int, text: str) -> Table:
        """Return the table with the field at `column` named `text`, and its derived column names updated."""
        names, fields, field, name = (
            self._names,
            self._fields,
            self._get_field(column),
            " ".join(text.split()),
        )
        if not is_valid_name(name):
            raise InputError(f"Type a name of 1 to {MAX_NAME_LENGTH} printable characters.")
        if name != field.name and name in names + [other.name for other in fields]:
            raise InputError(f"There is already a column called {quote_text(name)}.")
        if len(field.columns) == 1:
            names[column] = name
        for column_index, word in zip(field.columns, field.words, strict=False):
            if names[column_index] == sanitize_name(f"{field.name} = {word}"):
                names[column_index] = sanitize_name(f"{name} = {word}")
        fields[fields.index(field)] = replace(field, name=name)
        return assemble_table(names, self._rows, self._input_count, fields)

    def add_row(self, texts: Sequence[str] | None = None) -> Table:
        """Return the table with a row appended, parsed from `texts`, which has one entry for each field.

        Without `texts`, the new row is a copy of the last, so that its values are in the right units.
        """
        rows, fields = self._rows, self._fields
        if len(rows) == MAX_ROWS:
            raise InputError(f"A table may have up to {MAX_ROWS:,} rows.")
        if texts is not None and len(texts) != len(fields):
            raise InputError(f"A row of this table needs {len(fields)} values, not {len(texts)}.")
        parsed_cells = [
            cell for pair in zip(texts or (), fields, strict=False) for cell in self._parse_cells(*pair)
        ]
        return assemble_table(self._names, [*rows, parsed_cells or rows[-1]], self._input_count, fields)

    def remove_row(self, row: int) -> Table:
        """Return the table without `row`."""
        rows = self._rows
        check_index(row, rows, "row")
        if len(rows) == 1:
            raise InputError("A table needs at least one row.")
        del rows[row]
        return assemble_table(self._names, rows, self._input_count, self._fields)

    def add_column(self, role: str) -> Table:
        """Return the table with a last column added in `role`, which is "input" or "target".

        Its cells are false if the previous column is Boolean, and otherwise 0.
        """
        names, rows, is_input = self._names, self._rows, role == "input"
        first_row = self.table["inputs" if is_input else "targets"][0]
        prefix, limit, index = (
            ("x", MAX_INPUTS, self._input_count) if is_input else ("y", MAX_OUTPUTS, len(names))
        )
        if len(first_row) == limit:
            raise InputError(
                f"A table may have up to {limit} inputs."
                if is_input
                else f"A table may have up to {limit} targets."
            )
        used_names = names + [field.name for field in self._fields]
        default_names = (f"{prefix}{n}" for n in count(len(first_row) + 1))
        names.insert(index, next(name for name in default_names if name not in used_names))
        for row in rows:
            row.insert(index, False if isinstance(first_row[-1], bool) else 0.0)
        fields = [shift_field(field, field.columns[0] >= index) for field in self._fields]
        return assemble_table(names, rows, self._input_count + is_input, fields)

    def remove_column(self, column: int) -> Table:
        """Return the table without the field that contains `column`."""
        names, rows, is_input, removed_field = (
            self._names,
            self._rows,
            column < self._input_count,
            self._get_field(column),
        )
        width = len(removed_field.columns)
        if len(self.table["input_names" if is_input else "target_names"]) == width:
            raise InputError(
                "A table needs at least one input." if is_input else "A table needs at least one target."
            )
        span = slice(removed_field.columns[0], removed_field.columns[-1] + 1)
        del names[span]
        for row in rows:
            del row[span]
        fields = [
            shift_field(field, -width * (field.columns[0] > column))
            for field in self._fields
            if field != removed_field
        ]
        return assemble_table(names, rows, self._input_count - width * is_input, fields)

    def _parse_cells(self, text: str, field: Field) -> list[Cell]:
        """Return the cells of `field` that `text` gives.

        In a Boolean column, 1 and `false_value` become bools, so that they follow a change of encoding.
        """
        cells, column = field.parse(text), field.columns[0]
        if isinstance(cells[0], bool) or cells[0] not in (self.false_value, 1):
            return cells
        is_input = column < self._input_count
        rows, index = (
            self.table["inputs" if is_input else "targets"],
            column - self._input_count * (not is_input),
        )
        return [cells[0] == 1] if any(isinstance(row[index], bool) for row in rows) else cells


def check_index(index: int, items: Sequence[object], item_name: str) -> None:
    """Raise InputError if `index` is out of range for `items`. The message counts from 1."""
    if not 0 <= index < len(items):
        raise InputError(f"The table has no {item_name} {index + 1:,}. The last is {len(items):,}.")


def shift_field(field: Field, offset: int) -> Field:
    return replace(field, columns=[column + offset for column in field.columns])


def assemble_table(names: list[str], rows: list[list[Cell]], input_count: int, fields: list[Field]) -> Table:
    """Return a table of `names` and `rows`, whose first `input_count` columns are the inputs.

    `fields` supplies the categories, with columns counted from 0, inputs first.
    """
    table = Table(
        inputs=[row[:input_count] for row in rows],
        targets=[row[input_count:] for row in rows],
        input_names=names[:input_count],
        target_names=names[input_count:],
    )
    categorical_fields = [shift_field(field, 1) for field in fields if field.words]
    return replace_categories(
        table, [Category(name=f.name, columns=f.columns, words=f.words) for f in categorical_fields]
    )
