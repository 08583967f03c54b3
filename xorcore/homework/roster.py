"""Read students' ids from a class list: plain text, or a spreadsheet or gradebook export."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from ..errors import InputError
from ..formatting import format_count, quote_text
from ..problems.reading.lines import Row, clean_text
from ..problems.reading.separators import SEPARATORS, parse_rows
from .roster_header import NAME_RANK, Header, find_header, get_cell, rank_heading

MAX_STUDENTS, MAX_ID_LENGTH = 5_000, 100
FORMATS = ["tab", "semicolon", "comma", "bars"]  # If two fit equally well, the first is used.
IGNORED_LINE_PATTERN = re.compile(r"\s*+(#\s|//\s|```|sep=.$|[\s|:=-]*+$)")
SCIENTIFIC_NOTATION_PATTERN = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
# An integer id that a spreadsheet or pandas has formatted as a decimal number.
FORMATTED_INTEGER = re.compile(r"(\d+)[.,]0{1,2}")
# "Smith, John": a surname with a capital letter, a comma and a space, and given names.
PERSON_NAME = re.compile(r"[^\d@,]+, [^\d@,]+(, [JS]r\.?)?")
CANVAS_TEST_STUDENT = "Student, Test"


class Roster(NamedTuple):
    students: list[str]
    notes: list[str]  # Messages that say which column was used and which rows were skipped.

    def describe(self) -> str:
        quoted = [quote_text(student) for student in self.students]
        preview = ", ".join(quoted if len(quoted) < 5 else [*quoted[:2], "…", quoted[-1]])
        return " ".join([f"{format_count(len(quoted), 'student')}: {preview}.", *self.notes])


def read_roster(text: str) -> Roster:
    """Return the unique ids in the class list `text`, in order. Raise `InputError` if they are ambiguous."""
    try:
        rows = read_rows(text)
    except InputError as error:
        raise InputError(f"Cannot read the class list: {error}") from None
    header = find_header(rows)
    notes = [f"The ids are the column {quote_text(header.id_heading)}."] if header.id_heading else []
    if skipped := [row for row in rows[: header.row_count] if not header.id_heading or row != header.row]:
        notes.append(
            f"Left out as headings: {', '.join(quote_text(' '.join(row.cells)) for row in skipped)}."
        )
    body = [row for row in rows[header.row_count :] if not header.row or row.cells != header.row.cells]
    if any(CANVAS_TEST_STUDENT in row.cells for row in body):
        body = [row for row in body if CANVAS_TEST_STUDENT not in row.cells]
        notes.append("Left out Canvas’s test student.")
    if not body:
        raise InputError("The class list has no ids. Put one on each line.")
    if is_list_of_names(body, header):
        body = [row._replace(cells=[", ".join(row.cells[: row.width])]) for row in body]
    if not header.id_heading and any(row.width > 1 for row in body):
        if len(rows) == 1 and body[0].width > 2:
            raise InputError("The class list is all on one line. Put one id on each line.")
        notes.append("The ids are the first column. To use another, head it “id”.")

    first_rows: dict[str, Row] = {}
    for row in body:
        student = read_id(row, header)
        first_row = first_rows.setdefault(student, row)
        # Two students with the same name must not be merged into one sheet.
        if list_details(first_row, header) != list_details(row, header) and not has_unique_ids(header):
            raise InputError(
                f"Lines {first_row.line} and {row.line} of the class list differ, but both have the id "
                f"{quote_text(student)}. Remove one, or head a column of distinct ids “id”."
            )
    if len(first_rows) > MAX_STUDENTS:
        raise InputError(
            f"The class list has {len(first_rows):,} students, and the limit is {MAX_STUDENTS:,}. "
            "Split it: with the same seed, an id gets the same sheet in any list."
        )
    if duplicate_count := len(body) - len(first_rows):
        notes.append(f"Left out {format_count(duplicate_count, 'repeat')}.")
    return Roster(list(first_rows), notes)


def read_rows(text: str) -> list[Row]:
    """Return the rows that have a cell, with each run of white space in a cell reduced to one space."""
    text = re.sub("  +", " ", clean_text(normalize("NFC", text)))
    numbered_lines = enumerate(text.split("\n"), 1)
    lines = [
        Row(number, line.strip(" "))
        for number, line in numbered_lines
        if not IGNORED_LINE_PATTERN.match(line)
    ]
    unquoted = [re.sub(r'"[^"]*"', "", line.text) for line in lines]
    table_format = max(FORMATS, key=lambda name: sum(SEPARATORS[name] in line for line in unquoted))
    if table_format == "bars" and any(line.text.startswith("|") for line in lines):
        table_format = "markdown"
    # After an empty last line, a quotation mark that is left open always spans lines, and so is detected.
    parsed = parse_rows([*lines, Row(0, "")], table_format, has_unclosed_quote=lambda cells: len(cells) == 1)
    return [row._replace(cells=[" ".join(cell.split()) for cell in row.cells]) for row in parsed if row.width]


def is_list_of_names(body: Sequence[Row], header: Header) -> bool:
    """Return whether the commas in `body` separate surnames from given names, and not columns."""
    if header.id_heading and header.row and header.row.width > 1:
        return False
    texts = [row.text for row in body if row.width > 1]
    return all(PERSON_NAME.fullmatch(text) and not text.partition(",")[0].islower() for text in texts)


def has_unique_ids(header: Header) -> bool:
    """Return whether a heading says that its column, among others, identifies a student."""
    return bool(header.row and header.row.width > 1) and rank_heading(header.id_heading) < NAME_RANK


def list_details(row: Row, header: Header) -> list[str]:
    """Return the non-empty cells of `row`, other than its id."""
    return [cell for index, cell in enumerate(row.cells) if cell and index != header.id_column]


def read_id(row: Row, header: Header) -> str:
    """Return the id in `row`. Raise `InputError` if it is missing, too long or corrupted by a spreadsheet."""
    if header.row and header.id_column and row.width > len(header.row.cells) and ", " in row.text:
        raise InputError(
            f"Line {row.line} of the class list has more cells than the header. "
            "Put quotation marks around a name that has a comma."
        )
    student = get_cell(row, header.id_column)
    if not student:
        raise InputError(f"Line {row.line} of the class list has no id. Give it one, or remove the line.")
    if len(student) > MAX_ID_LENGTH:
        raise InputError(
            f"The id on line {row.line} of the class list is longer than {MAX_ID_LENGTH} characters."
        )
    if SCIENTIFIC_NOTATION_PATTERN.fullmatch(student):
        raise InputError(
            f"A spreadsheet has rounded the id on line {row.line} of the class list to {student}. "
            "Format the column as text, and put the ids in again."
        )
    integer = FORMATTED_INTEGER.fullmatch(student)
    return integer[1] if integer else student
