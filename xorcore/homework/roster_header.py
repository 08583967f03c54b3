"""Find the header rows of a class list, and the column that holds the ids."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..problems.reading.lines import Row

MAX_HEADER_ROWS = 10
# Headings of a column of ids, best first, as `normalize_heading` gives them.
ID_HEADINGS = [
    r"(student|sisuser|user|candidate|matric(ulation)?|roll|reg(istration)?)(ids?|number|no|nr)|id(number|no)",
    r"ids?|[su]id|netid|identifier|matrikel(nummer|nr)",
    r"username|user|(sis)?login(id)?",
    r"e?mail(address)?",
    r"students?|(full|student)?names?",
]
NAME_RANK = len(ID_HEADINGS) - 1
OTHER_HEADING = r"(first|last|given|family|sur)name"
CANVAS_SUBHEADING = "Points Possible"
GIVEN_NAMES = {"Sid", "sid", "Ids"}  # These personal names also match ID_HEADINGS.


class Header(NamedTuple):
    row_count: int  # The number of rows above the first student.
    row: Row | None  # The row that names the columns.
    id_column: int
    id_heading: str = ""  # Empty unless the heading identifies the column as ids.


def get_cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def normalize_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def rank_heading(heading: str) -> int:
    """Return the heading's index in ID_HEADINGS, or their count if it matches none."""
    letters = normalize_heading(heading)
    ranks = (rank for rank, pattern in enumerate(ID_HEADINGS) if re.fullmatch(pattern, letters))
    return next(ranks, len(ID_HEADINGS))


def has_digit(text: str) -> bool:
    return bool(re.search(r"\d", text))


def find_id_column(row: Row, below: Sequence[Row]) -> int | None:
    """Return the best column that `row` heads as ids and that is not empty in `below`, if there is one."""
    headings = [*map(normalize_heading, row.cells)]
    heading_count = sum(
        rank_heading(heading) <= NAME_RANK or bool(re.fullmatch(OTHER_HEADING, heading))
        for heading in headings
    )
    ranks = {}
    for column, cell in enumerate(row.cells):
        if (rank := rank_heading(cell)) > NAME_RANK:
            continue
        values = [value for lower_row in below if (value := get_cell(lower_row, column))]
        is_above_ids = bool(values) and all(map(has_digit, values))
        is_student = cell in GIVEN_NAMES and heading_count == 1 and not is_above_ids
        if (values or not below) and not is_student:
            ranks[column] = rank
    if not ranks or has_digit(row.cells[0]):
        return None
    # "ID number" marks a Moodle export, and Moodle reports the username as a SCORM student_id.
    if {"idnumber", "username"} <= {*headings} and headings.index("username") in ranks:
        return headings.index("username")
    return min(ranks, key=ranks.__getitem__)


def count_subheadings(rows: Sequence[Row]) -> int:
    """Return how many of `rows` a Canvas gradebook has between its header and its students."""
    return next((count for count, row in enumerate(rows[:2], 1) if CANVAS_SUBHEADING in row.cells), 0)


def find_header(rows: Sequence[Row]) -> Header:
    """Return the header of `rows`. If no heading is recognised, the first non-empty column has the ids."""
    first_column = min(
        (next(column for column, cell in enumerate(row.cells) if cell) for row in rows[1:]), default=0
    )
    for index, row in enumerate(rows[:MAX_HEADER_ROWS]):
        # "user" or "Student" can be an id or a role further down, so only titles may stand above those.
        is_top = all(above.width == 1 and re.search(r"\s|:$", above.cells[0]) for above in rows[:index])
        has_clear_heading = any(
            rank_heading(cell) == 0 or normalize_heading(cell) == "id" for cell in row.cells
        )
        if not is_top and not has_clear_heading:
            continue
        below = rows[index + 1 :]
        if (column := find_id_column(row, below)) is not None:
            return Header(index + 1 + count_subheadings(below), row, column, row.cells[column])
        if any(re.fullmatch(OTHER_HEADING, normalize_heading(cell)) for cell in row.cells):
            return Header(index + 1, row, first_column)
    row_count = count_unknown_headings([get_cell(row, first_column) for row in rows])
    return Header(row_count, rows[row_count - 1] if row_count else None, first_column)


def count_unknown_headings(cells: Sequence[str]) -> int:
    """Return how many `cells` are titles above ids of one pattern, as "Kennung" is above s101, s102, …

    A single word is a title only if it is capitalised like one: jsmith and JSMITH are ids.
    """
    patterns = [re.sub(r"\d+", "0", cell) for cell in cells]
    if not patterns or "0" not in patterns[-1]:
        return 0
    start = patterns.index(patterns[-1])
    are_titles = all(
        not cell or " " in cell or (cell.istitle() and not has_digit(cell)) for cell in cells[:start]
    )
    is_uniform = len(cells) - start > 2 and len({*patterns[start:]}) == 1
    return start if are_titles and is_uniform and start < MAX_HEADER_ROWS else 0
