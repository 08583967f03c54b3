"""One column of a grid: its kind, and its cells parsed as numbers, Boolean values or categories."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from unicodedata import normalize

from ...errors import InputError
from ...formatting import MAX_MAGNITUDE, quote_text
from ..cells import (
    BOOLEAN_VALUES,
    BOOLEAN_WORD_PAIRS,
    INVALID_VALUE_PATTERN,
    PLAIN_NUMBER_PATTERN,
    UNIT_SYMBOL_PATTERN,
    CellKind,
    classify_cell,
    parse_bit,
    parse_cell_number,
    parse_number_candidates,
)
from ..table import MAX_OUTPUTS, Cell, sanitize_name
from .grid import Grid

MIN_LONG_COLUMN_ROWS = 20  # From this many rows, a column can have missing values and integer classes.
MAX_INTEGER_CLASSES = 10
# This matches cells such as “2.5kg” and “12 500”.
NUMBER_WITH_UNIT_PATTERN = re.compile(r"\W*\d+([.,]\d+[^\d.,-]+| ?[kcm]?[gml]|( \d{3})+([.,]\d+)?)")

# The errors in a cell. `position` is text such as “line 3, column y”.
CELL_MESSAGES = {
    "empty": "{position} is empty.",
    "missing": "{position} is {cell}, a missing value or a don't-care. Fill it in, or remove the {row_noun}.",
    "too_large": "{position} is {cell}, which is too large: the limit is ±10¹².",
    "mixed_units": "{position} is {cell}, but {other_cell} is in other units. Use one unit.",
    "packed_bits": "{position} is {cell}, which could be one number or several bits. Give each bit a column.",
    "not_boolean": "{position} is {cell}, which is not a Boolean value such as true or false.",
    "not_number": "{position} is {cell}, which is not a number.",
    "ambiguous_mark": (
        "{position} is {cell}, which could be a decimal or thousands. Write {as_thousands} or {as_decimal}."
    ),
    "not_class": "{position} is {cell}, which is neither a number nor a class name.",
    "mixed_kinds": (
        "{position} is {cell}, but {other_location} is {other_cell}. "
        "Correct one, or read the column as categories."
    ),
    "too_many_classes": "{position} is {cell}, which is one class more than the limit of {limit}.",
}


class Column:
    """The column at `index` in `grid`. Each distinct cell is classified only once.

    `kind_override` is the kind that the user chose, if any.
    """

    def __init__(self, grid: Grid, index: int, kind_override: CellKind | None = None) -> None:
        self.grid, self.header, self.kind_override = grid, grid.headers[index], kind_override
        self.line_numbers = grid.target_lines if index >= (grid.input_count or 0) else ()
        self.is_declared_categorical = index in grid.categorical
        self.cells = [row.cells[index] for row in grid.rows]
        self.counts = Counter(self.cells)
        self.is_long = len(self.cells) >= MIN_LONG_COLUMN_ROWS
        self.is_plain_numeric = all(map(PLAIN_NUMBER_PATTERN.fullmatch, self.counts))
        self.kinds: dict[str, CellKind] = {
            c: "number" if self.is_plain_numeric else classify_cell(c) for c in self.counts
        }
        if self.counts.keys() - {"?", ""} == {"+", "-"}:
            self.kinds["-"] = "text"
        self.missing_values = {cell for cell, kind in self.kinds.items() if kind == "empty"}
        self.present_values = [cell for cell in self.counts if cell not in self.missing_values]
        self.text_values = [cell for cell in self.present_values if self.kinds[cell] == "text"]

    def get_fraction(self, cells: Collection[str]) -> float:
        """Return the fraction of the rows whose cell is one of `cells`."""
        return sum(self.counts[cell] for cell in cells) / len(self.cells)

    @cached_property
    def kind(self) -> CellKind:
        """Return the most common kind among the cells that are not missing.

        Among single letters or repeated words, cells such as “F” and “no” count as text and not as Boolean.
        """
        if self.kind_override or not self.present_values:
            return self.kind_override or "empty"
        if self.is_plain_numeric and not self.is_declared_categorical:
            return "number"
        kind_counts: Counter[CellKind] = Counter({"number": 0, "truth": 0})
        for cell in self.present_values:
            kind_counts["number" if NUMBER_WITH_UNIT_PATTERN.fullmatch(cell) else self.kinds[cell]] += (
                self.counts[cell]
            )
        labels = {cell.lower() for cell in self.present_values}
        is_single_letters = all(len(label) == 1 for label in labels) and not (
            {"t", "f"} <= labels and len(labels) < 4
        )
        has_repeats = self.is_long and any(self.counts[word] > 2 for word in self.text_values)
        is_text = self.text_values and not kind_counts["number"] and (is_single_letters or has_repeats)
        if is_text or (self.is_declared_categorical and None in map(parse_bit, self.present_values)):
            return "text"
        return kind_counts.most_common()[0][0]

    @cached_property
    def has_integer_classes(self) -> bool:
        """Return whether the column holds a few repeated integers, other than 0 and 1 or ±1."""
        if (
            self.kind_override
            or self.kind != "number"
            or not self.is_long
            or len(self.present_values) > 2 * MAX_INTEGER_CLASSES
        ):
            return False
        if not all(PLAIN_NUMBER_PATTERN.fullmatch(cell.replace("−", "-")) for cell in self.present_values):
            return False
        numbers = {parse_cell_number(cell) or 0 for cell in self.present_values}
        has_few_values = 2 <= len(numbers) <= min(MAX_INTEGER_CLASSES, len(self.cells) / 4)
        return has_few_values and all(n % 1 == 0 for n in numbers) and numbers not in ({0, 1}, {-1, 1})

    @cached_property
    def has_unique_text(self) -> bool:
        """Return whether the column's text identifies rows, as names do, and does not form categories."""
        text_values = [word for word in self.text_values if self.kind == "text" or word[0].isalpha()]
        if self.kind == "text" and len(text_values) == len(self.present_values):
            return len(text_values) > MAX_OUTPUTS or len(text_values) == len(self.cells) > 2
        return (
            len(text_values) > 4
            and self.get_fraction(text_values) > 0.1
            and len(self.present_values) > min(50, len(self.cells) / 2)
        )

    @cached_property
    def decimal_marks(self) -> set[str]:
        """Return the decimal marks of the cells that have only one reading, such as 0,5 and 1,234.5."""
        if self.is_plain_numeric:  # This case is much faster.
            return (
                {"."}
                if any(len(parse_number_candidates(cell)) == 1 for cell in self.counts if "." in cell)
                else set()
            )
        return {
            mark
            for candidates in map(parse_number_candidates, self.counts)
            if len(candidates) == 1
            for mark in candidates
        }

    def parse_values(self, name: str, cells: list[str], table_decimal_marks: set[str]) -> list[Cell]:
        """Return `cells`, which come from this column, as numbers or bools, or raise InputError.

        `name` is the column's name in messages. `table_decimal_marks` applies if no cell settles the mark.
        """
        decimal_marks = self.decimal_marks or table_decimal_marks
        parsed: dict[str, Cell]
        if self.is_plain_numeric and self.kind == "number" and "," not in decimal_marks:
            parsed = dict(zip(cells, map(float, cells), strict=True))
        else:
            parsed = {cell: self._parse_value(name, cell, decimal_marks) for cell in dict.fromkeys(cells)}
        unit_symbols = {
            symbol[0].strip(): cell
            for cell in parsed
            if not self.is_plain_numeric and (symbol := UNIT_SYMBOL_PATTERN.search(cell))
        }
        needs_validation = unit_symbols or max(map(abs, parsed.values()), default=0) > MAX_MAGNITUDE
        for cell, value in parsed.items() if needs_validation else ():
            if abs(value) > MAX_MAGNITUDE:
                raise self.make_error("too_large", name, cell)
            if (
                value
                and (len(unit_symbols) > 1 or "%" in unit_symbols)
                and (first_symbol := min(unit_symbols)) not in cell
            ):
                raise self.make_error(
                    "mixed_units", name, cell, other_cell=quote_text(unit_symbols[first_symbol])
                )
        is_binary = len(parsed) > 2 and all(re.fullmatch("[01]{2,}", cell) for cell in parsed)
        is_packed = not self.kind_override and (is_binary or parsed.keys() == {"0,0", "0,1", "1,0", "1,1"})
        if is_packed and (cell := next((cell for cell in parsed if cell.startswith("0")), "")):
            raise self.make_error("packed_bits", name, cell)
        return [parsed[cell] for cell in cells]

    def _parse_value(self, name: str, cell: str, decimal_marks: set[str]) -> Cell:
        if self.kind == "truth":
            if (bit := parse_bit(cell) if self.kind_override else BOOLEAN_VALUES.get(cell.lower())) is None:
                raise self.make_error("not_boolean", name, cell)
            return bit
        if not (candidates := parse_number_candidates(cell)):
            raise self.make_error("not_number", name, cell)
        if (
            len({*candidates.values()}) == 1
            or ("." in cell and "," not in decimal_marks)
            or re.match(r"-?[$£].*,", cell)
        ):
            return next(iter(candidates.values()))
        # 1,234 and 1.234 are ambiguous, so other cells must settle the decimal mark. The point in 1.234
        # separates thousands only if another cell of the column uses a point in that way.
        if len(decimal_marks) == 1 and ("," in cell or self._uses_dot_for_thousands):
            return candidates[min(decimal_marks)]
        as_thousands, as_decimal = re.sub("[.,]", "", cell), cell.translate(str.maketrans(".,", ",."))
        raise self.make_error("ambiguous_mark", name, cell, as_thousands=as_thousands, as_decimal=as_decimal)

    @cached_property
    def _uses_dot_for_thousands(self) -> bool:
        return any("." in cell and [*parse_number_candidates(cell)] == [","] for cell in self.counts)

    def get_boolean_labels(self) -> list[str]:
        """Return the column's words for false and true. An absent word is the other's usual opposite."""
        labels_by_value = {
            BOOLEAN_VALUES[cell.lower()]: cell
            for cell in reversed(self.present_values)
            if cell.lower() in BOOLEAN_VALUES
        }
        pairs = [
            pair
            for pair in BOOLEAN_WORD_PAIRS.items()
            for word in labels_by_value.values()
            if word.lower() in pair
        ]
        return [labels_by_value.get(bit, pairs[0][bit]) for bit in (False, True)] if labels_by_value else []

    def encode_one_hot(self, name: str, cells: list[str], fallback_cells: list[str]) -> dict[str, list[Cell]]:
        """Return the one-hot encoding of `cells`, as one Boolean column for each class, or raise InputError.

        Words are in order of appearance, and numbers are in ascending order. If `cells` has only one class,
        `fallback_cells` supplies the others. `name` is the column's name in messages.
        """
        canonical_names: dict[object, str] = {}
        class_by_cell = {}
        for cell in dict.fromkeys(cells if len({*cells}) > 1 else cells + fallback_cells):
            if (
                cell in self.missing_values
                or INVALID_VALUE_PATTERN.fullmatch(cell)
                or not (word := sanitize_name(cell))
            ):
                raise self.make_error("not_class", name, cell)
            is_number = self.kinds[cell] == "number"
            if is_number and self.text_values and not (self.kind_override or self.is_declared_categorical):
                other_cell = self.text_values[0]
                raise self.make_error(
                    "mixed_kinds",
                    name,
                    cell,
                    other_location=self._format_location(other_cell),
                    other_cell=quote_text(other_cell),
                )
            normalized = normalize("NFKC", word).rstrip(".").casefold() if len(word) > 1 else word
            class_by_cell[cell] = canonical_names.setdefault(
                parse_cell_number(cell) if is_number else normalized, word
            )
            if len(canonical_names) > MAX_OUTPUTS:
                raise self.make_error("too_many_classes", name, cell, limit=MAX_OUTPUTS)
        if len(canonical_names) < 2:
            raise InputError(f"column {name} has only one class, and needs at least two.")
        class_names = sorted(
            canonical_names.values(), key=lambda word: 0 if self.text_values else parse_cell_number(word) or 0
        )
        return {word: [class_by_cell[cell] == word for cell in cells] for word in class_names}

    def _format_location(self, cell: str) -> str:
        row = self.cells.index(cell)
        number = self.line_numbers[row] if self.line_numbers else self.grid.rows[row].line
        return f"{self.grid.row_noun} {number}"

    def make_error(self, reason: str, name: str, cell: str, **fields: object) -> InputError:
        """Return the error for the first occurrence of `cell` in this column, which is called `name`.

        `reason` is a key of `CELL_MESSAGES`, and `fields` fills that message's other fields. A missing
        value is reported as missing, whatever the reason.
        """
        if cell in self.missing_values:
            reason = "missing" if cell else "empty"
        position = f"{self._format_location(cell)}, column {name}"
        return InputError(
            CELL_MESSAGES[reason].format(
                position=position, cell=quote_text(cell), row_noun=self.grid.row_noun, **fields
            )
        )
