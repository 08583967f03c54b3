"""The `Table` type, which holds a dataset as the user gave it, and its limits."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

# A bool is a truth value, which the encoding writes as 0/1 or −1/+1.
Cell = float | bool

MAX_ROWS = 10_000
MAX_INPUTS = 32
MAX_OUTPUTS = 16
MAX_NAME_LENGTH = 200

# With larger inputs, initial weights in ±1 saturate a sigmoid unit.
MAX_UNSCALED_MAGNITUDE = 5
# A column that spans less than this has almost no effect on a unit's output.
MIN_UNSCALED_RANGE = 0.1


class Category(TypedDict):
    """A categorical variable: one column for each label, or one column with labels for false and true."""

    name: str
    columns: list[int]  # They are adjacent, and count from 1, inputs first.
    words: list[str]


class Table(TypedDict):
    inputs: list[list[Cell]]
    targets: list[list[Cell]]
    input_names: list[str]
    target_names: list[str]
    categories: NotRequired[list[Category]]


def is_valid_name(name: object) -> bool:
    """Return whether `name` is a valid column name. Persian and emoji need the two zero-width joiners."""
    if not isinstance(name, str) or len(name) > MAX_NAME_LENGTH:
        return False
    visible = name.replace("\xa0", " ").replace("\u200c", "").replace("\u200d", "")
    return bool(visible.strip()) and visible.isprintable()


def sanitize_name(text: str) -> str:
    """Return `text` reduced to a valid name, or "" if nothing remains, so that it can be stored."""
    printable = (
        character
        for character in " ".join(text.split())
        if character.isprintable() or character in "\u200c\u200d"
    )
    # Ten characters are reserved for the suffix that a duplicate name gets.
    name = "".join(printable)[: MAX_NAME_LENGTH - 10].strip()
    return name if is_valid_name(name) else ""


def replace_categories(table: Table, categories: list[Category]) -> Table:
    """Return a copy of `table` with `categories`. An empty list omits the key, as the stored format does."""
    updated: Table = {**table, "categories": categories}
    if not categories:
        del updated["categories"]
    return updated


def has_bipolar_targets(table: Table) -> bool:
    """Return whether the numeric targets of `table` include −1, and are all −1 or 1."""
    if not any(-1 in row for row in table["targets"]):
        return False
    numbers = {cell for row in table["targets"] for cell in row if not isinstance(cell, bool)}
    return numbers <= {-1, 1}


def make_table(
    inputs: Sequence[Sequence[Cell]],
    targets: Sequence[Sequence[Cell]],
    input_names: Sequence[str] = (),
    target_names: Sequence[str] = (),
) -> Table:
    """Return a table with copies of the rows `inputs` and `targets`.

    `input_names` defaults to x1, x2, …, and `target_names` to y, or to y1, y2, … for several targets.
    """
    output_count = len(targets[0])
    return {
        "inputs": [list(row) for row in inputs],
        "targets": [list(row) for row in targets],
        "input_names": list(input_names) or [f"x{i + 1}" for i in range(len(inputs[0]))],
        "target_names": list(target_names)
        or [f"y{i + 1}" if output_count > 1 else "y" for i in range(output_count)],
    }
