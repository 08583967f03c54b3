"""Inference of each column's role (input, target or ignored) and of its name."""

import csv
import re
from collections.abc import Iterable, Sequence

from ...errors import InputError
from ...formatting import quote_text
from ..cells import are_bits, is_consecutive, parse_bit
from ..table import MAX_OUTPUTS, sanitize_name
from .columns import Column
from .notes import Note

ROLES = ("input", "target", "ignored")
INDEX_NAME_PATTERN = re.compile(
    r"(?i:#|№|i|idx|index|unnamed: ?\d+|(row|line|sample|pattern|case|example|obs)?[ _.]?"
    r"(id|no|nr|num|number|#)?\.?|.*[ _.]id)|.*[a-z]I[dD]"
)
TARGET_NAME_PATTERN = re.compile(r"target|label|outcome|survived|diagnosis|species", re.IGNORECASE)
IGNORED_COLUMN_MESSAGES = {
    "chosen": "Column {column} is ignored, as requested.",
    "missing": "Column {column} is mostly missing, so it is ignored.",
    "constant": "Column {column} is constant, so it is ignored.",
    "unique_text": "Column {column} holds {value_count:,} different names, so it is ignored.",
    "named_counter": "Column {column} counts the rows, so it is ignored.",
    "counter": "Column {column} counts the rows, so it is ignored. Make it an input if it is a feature.",
    "serial": "Column {column} looks like serial numbers, so it is ignored.",
}


def infer_roles(
    columns: list[Column], targets: list[int], ignored: list[int]
) -> tuple[list[str], list[Note]]:
    """Return the role of each of `columns`, and notes that explain the roles.

    `targets` and `ignored` hold the indices of any columns that the user chose for those roles.
    """
    if conflicts := {*targets} & {*ignored}:
        raise InputError(f"column {min(conflicts) + 1} cannot be both a target and ignored.")
    ignore_reasons = dict.fromkeys(ignored, "chosen")
    if not targets and (input_count := columns[0].grid.input_count):
        targets = [i for i in range(input_count, len(columns)) if i not in ignore_reasons]
    for i, column in enumerate(columns):
        others = [other for j, other in enumerate(columns) if j != i and j not in ignore_reasons]
        may_be_target = i in targets or (not targets and i == len(columns) - 1)
        can_ignore = i not in ignore_reasons and i not in targets and len(others) > max(1, len(targets))
        if (
            can_ignore
            and column.grid.format != "fann"
            and (ignore_reason := _get_ignore_reason(column, i, may_be_target, others))
        ):
            ignore_reasons[i] = ignore_reason
    used_indices = [i for i in range(len(columns)) if i not in ignore_reasons]
    target_note = Note("The targets are as given.")
    if used_indices and not targets:
        target_slice, target_note = _infer_targets([columns[i] for i in used_indices])
        targets = used_indices[target_slice]
    notes = [_describe_ignored_column(columns[i], i, reason) for i, reason in sorted(ignore_reasons.items())]
    roles = [
        "target" if i in targets else "input" if i in used_indices else "ignored" for i in range(len(columns))
    ]
    return roles, [*notes, target_note]


def _describe_ignored_column(column: Column, index: int, reason: str) -> Note:
    label = f"{index + 1} ({sanitize_name(column.header)})" if column.header else index + 1
    text = IGNORED_COLUMN_MESSAGES[reason].format(column=label, value_count=len(column.present_values))
    return Note(text, is_warning=True)


def _get_ignore_reason(column: Column, index: int, may_be_target: bool, others: list[Column]) -> str | None:
    """Return a key of `IGNORED_COLUMN_MESSAGES` if `column`, at `index`, should be ignored, or else None.

    `others` holds the other columns that are still in use.
    """
    if column.is_long and column.get_fraction(column.missing_values) > 0.5:
        return "missing"
    is_constant_text = column.kind == "text" and len(column.present_values) == 1
    if is_constant_text and not column.kind_override and (column.missing_values or not may_be_target):
        return "constant"
    if column.kind_override or (may_be_target and len(column.text_values) <= MAX_OUTPUTS):
        return None
    if column.has_unique_text:
        return "unique_text"
    row_count, has_index_name = (
        len(column.cells),
        column.header is not None and INDEX_NAME_PATTERN.fullmatch(column.header),
    )
    if is_consecutive(column.cells):
        # One of the varying columns is the target, which is not counted.
        varying_count = sum(len(other.counts) > 1 and not other.has_unique_text for other in others) - 1
        if has_index_name or (index == 0 and row_count >= 4 and varying_count >= 2):
            return "named_counter" if has_index_name else "counter"
    elif column.is_long and len(column.counts) > 0.9 * row_count and all(map(str.isdigit, column.cells)):
        is_serial = index == 0 and column.header is None and sum(map(len, column.cells)) > 6 * row_count
        if (has_index_name and column.header) or (is_serial and len(others) > 4):
            return "serial"
    return None


def _infer_targets(columns: list[Column]) -> tuple[slice, Note]:
    """Return the slice of `columns` that holds the targets, and a note that gives the reason."""
    first, last, row_count = columns[0], columns[-1], len(columns[0].cells)
    k = row_count.bit_length() - 1
    if k >= 2 and row_count == 2**k and all(are_bits(c.counts) for c in columns[:k]):
        bits = [map(parse_bit, column.cells) for column in columns[:k]]
        if len(set(zip(*bits, strict=True))) == row_count:
            reason = (
                f"The first {k} columns in use list each combination of bits once, so the rest are targets."
            )
            return slice(k, None), Note(reason)
    for k in range(2, min(len(columns), MAX_OUTPUTS + 1)):
        if are_one_hot(columns[-k:], columns[:-k]):
            reason = f"Exactly one of the last {k} columns is true in each row, so they are the target."
            return slice(-k, None), Note(reason)
    label_columns = [c for c in columns if c.kind != "number" or c.has_integer_classes or are_bits(c.counts)]
    if last.is_long and not re.fullmatch(
        f"{TARGET_NAME_PATTERN.pattern}|class|y", last.header or "", re.IGNORECASE
    ):
        for i, column in enumerate(columns):
            if column in label_columns and TARGET_NAME_PATTERN.fullmatch(column.header or ""):
                reason = f"Column {column.header} is the target, based on its name."
                return slice(i, i + 1), Note(reason, is_warning=True)
        is_grouped = sum(map(str.__ne__, first.cells, first.cells[1:], strict=False)) == len(first.counts) - 1
        is_last_continuous = last not in label_columns and (
            is_grouped or any("." in cell for cell in last.counts)
        )
        is_only_text = [c for c in columns if c.kind != "number"] == [first] and last.has_integer_classes
        is_unnamed = (first.header or "class").lower() == "class"
        if (
            is_unnamed
            and len(columns) > 4
            and ((label_columns == [first] and is_last_continuous) or is_only_text)
        ):
            reason = (
                "The first column in use holds class labels and the rest are features, so it is the target."
            )
            return slice(1), Note(reason, is_warning=True)
    return slice(-1, None), Note("The last column in use is the target.", is_warning=True)


def are_one_hot(columns: Sequence[Column], inputs: Sequence[Column]) -> bool:
    """Return whether exactly one of `columns` is true in each row, and `inputs` are not all binary."""
    are_varying_bits = len(columns) > 1 and all(are_bits(c.counts) and len(c.counts) > 1 for c in columns)
    if not are_varying_bits or all(are_bits(c.counts) for c in inputs):
        return False
    true_values = [{cell for cell in column.counts if parse_bit(cell)} for column in columns]
    rows = zip(*(column.cells for column in columns), strict=True)
    return all(sum(map(set.__contains__, true_values, row, strict=True)) == 1 for row in rows)


def get_column_names(columns: list[Column], roles: list[str]) -> list[str]:
    """Return unique names for `columns`. Without a header, `roles` gives x1, x2… and y or y1, y2…"""
    names = []
    for i, (column, role) in enumerate(zip(columns, roles, strict=True)):
        ordinal = roles[: i + 1].count(role)
        default_names = {
            "input": f"x{ordinal}",
            "target": "y" if roles.count("target") == 1 else f"y{ordinal}",
        }
        names.append(sanitize_name(column.header or "") or default_names.get(role, f"column {i + 1}"))
    return deduplicate_names(names)


def deduplicate_names(names: Iterable[str]) -> list[str]:
    """Return `names` with (2), (3)… appended to each repeat."""
    result: list[str] = []
    for name in names:
        candidates = (f"{name} ({n})" if n > 1 else name for n in range(1, len(result) + 2))
        result.append(next(candidate for candidate in candidates if candidate not in result))
    return result


def find_columns(selector: str | Sequence[str] | None, names: list[str]) -> list[int]:
    """Return the indices in `names` of the columns in `selector`, or raise InputError for an unknown one.

    `selector` is a list or comma-separated text, and gives each column by name or by number from 1.
    """
    if isinstance(selector, str) and selector not in names:
        selector = next(csv.reader([" ".join(selector.split())[:10_000]], skipinitialspace=True))
    words = selector if isinstance(selector, list | tuple) else [] if selector is None else [selector]
    return [_find_column(sanitize_name(str(word)), names) for word in words]


def _find_column(word: str, names: list[str]) -> int:
    numbers = [str(i + 1) for i in range(len(names))]
    for query, labels in ((word, names), (word, numbers), (word.lower(), [name.lower() for name in names])):
        if labels.count(query) == 1:
            return labels.index(query)
    choices = f"Give a number from 1 to {len(names)}, or one of: {', '.join(names)}."
    raise InputError(f"there is no column {quote_text(word)}. {choices}")
