"""Readers for ARFF and FANN, the formats that declare their own columns."""

import csv
import re

from ...errors import InputError
from ..cells import are_bits, classify_cell
from .grid import Grid, check_widths
from .lines import Row
from .notes import Note, describe_skipped_lines
from .separators import split_rows

FANN_HEADER_PATTERN = re.compile(r"\s*[1-9][0-9]{0,8}(\s+[1-9][0-9]{0,8}){2}\s*")
ARFF_ATTRIBUTE_PATTERN = re.compile(r"""\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{?)""", re.IGNORECASE)
ARFF_WIDTH_MESSAGE = "line {line} has {cells}, but the ARFF header declares {width} attributes: {text}."
FANN_WIDTH_MESSAGE = "line {line} has {cells}, but FANN's counts require {width} columns: {text}."


def read_arff(lines: list[Row]) -> Grid | None:
    """Return the grid in `lines`, or None if they are not ARFF. Raise InputError for invalid ARFF."""
    if not lines or not lines[0].text.lstrip().lower().startswith(("@relation", "@attribute")):
        return None
    start = next((i + 1 for i, line in enumerate(lines) if line.text.strip().lower() == "@data"), len(lines))
    attributes = [match for line in lines[:start] if (match := ARFF_ATTRIBUTE_PATTERN.match(line.text))]
    if not (rows := [*map(_parse_arff_row, lines[start:])]):
        raise InputError("it is ARFF, but has no rows under @data.")
    check_widths(rows, len(attributes), ARFF_WIDTH_MESSAGE)
    nominal = [i for i, match in enumerate(attributes) if match[2]]
    return Grid("arff", [match[1].strip("'\"") for match in attributes], rows, [], categorical=nominal)


def _parse_arff_row(row: Row) -> Row:
    if row.text.lstrip().startswith("{"):
        raise InputError(f"line {row.line} is sparse ARFF, which is not supported. Write every value.")
    [cells] = csv.reader([row.text.replace("\t", " ")], quotechar="'", escapechar="\\", skipinitialspace=True)
    return row._replace(cells=[cell.strip(' "') for cell in cells])


def read_fann(lines: list[Row]) -> Grid | None:
    """Return the grid in `lines`, or None if they are not FANN data. Raise InputError for invalid FANN data.

    The format has the counts of rows, inputs and outputs, and then each row on one line or on two.
    """
    first_words = (line.text.split()[0] for line in lines)
    start = next(
        (i for i, word in enumerate(first_words) if not word[0].isalpha() or classify_cell(word) != "text"), 0
    )
    if len(lines) < start + 2 or not FANN_HEADER_PATTERN.fullmatch(lines[start].text):
        return None
    header_line, rows = lines[start].line, split_rows(lines[start + 1 :], "spaces")
    row_count, input_count, output_count = map(int, lines[start].text.split())
    widths = (
        [input_count, output_count] if rows and rows[0].width == input_count else [input_count + output_count]
    )
    if not rows or rows[0].width != widths[0]:
        return None
    expected_line_count = row_count * len(widths)
    if all(row.width == 3 for row in rows):  # The counts could then be the first row of a plain table.
        is_binary = row_count > 1 and all(are_bits(row.cells) for row in rows)
        if start or set(widths) != {3} or not (is_binary or len(rows) == expected_line_count):
            return None
        if not is_binary:
            raise InputError(
                f"line {header_line} could be FANN's counts or a row. Put a header in or above it."
            )
    for i, row in enumerate(rows):
        check_widths([row], widths[i % len(widths)], FANN_WIDTH_MESSAGE)
    if len(rows) != expected_line_count:
        raise InputError(
            f"FANN's counts on line {header_line} require {expected_line_count:,} more lines, "
            f"not {len(rows):,}."
        )
    target_lines = [row.line for row in rows[len(widths) - 1 :: len(widths)]]
    if len(widths) == 2:
        rows = [x._replace(cells=[*x.cells, *y.cells]) for x, y in zip(rows[::2], rows[1::2], strict=True)]
    note = Note(
        f"Line {header_line} holds FANN's counts of rows, inputs and targets: "
        f"{row_count}, {input_count} and {output_count}."
    )
    notes = [*describe_skipped_lines(lines[:start], "title"), note]
    return Grid("fann", [None] * sum(widths), rows, notes, input_count=input_count, target_lines=target_lines)
