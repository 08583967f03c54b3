"""Detection of the header and the data among titles and footers, by comparing each line with a typical row.

Only lines that are clearly prose are skipped. A doubtful line stays in the table, where an error names it.
"""

import re
from collections import Counter

from ...errors import InputError
from ..cells import classify_cell, count_values, is_consecutive, is_value, parse_bit, split_tokens
from .arff_fann import read_arff, read_fann
from .grid import Grid, check_widths
from .lines import Lines, Row, split_lines
from .notes import Note, describe_skipped_lines
from .separators import (
    compute_mode,
    detect_format,
    is_mostly_text,
    sample_rows,
    split_rows,
    strip_end_comment,
)

TOTAL_ROW_PATTERN = re.compile(
    r"\W*((grand )?totals?|sum|mean|average):?\s*([,;|\t\"]|\s\S*\d|$)", re.IGNORECASE
)
LABEL_PATTERN = re.compile(r'[\s,;|"]*[^\W\d][^,;|\t:]*:')  # This matches "Source: the board".
MISTYPED_NUMBER_PATTERN = re.compile(r"[-+−]?[\d.,]*\d[\d.,Oo]*.?|[Oo][.,]?\d*|#.*[!?]|inf")
METRIC_UNIT_REGEX = r"([kcmµμn]?([mgsLVAWNJ]|Hz|Pa)[²³23]?/?)+h?"
UNIT_PATTERN = re.compile(rf"|\(.*\)|\[.*\]|[-%$€£]|°.?|{METRIC_UNIT_REGEX}|ml|min|h|years|days")


class RowProfile:
    """The profile of a typical data row: its width, each column's usual kind, and each column's words."""

    def __init__(self, rows: list[Row], format_name: str) -> None:
        self.format_name, self.is_space_separated = format_name, format_name == "spaces"
        # The rows are reversed so that a tie favours the data over the titles.
        multi_cell_rows = [row for row in reversed(sample_rows(rows)) if row.width > 1]
        data_rows = [row for row in multi_cell_rows if count_values(row.cells)] or multi_cell_rows
        data_rows = [
            row for row in data_rows if not (self.is_space_separated and is_mostly_text(row.cells))
        ] or data_rows
        if not data_rows or (len(rows) == 1 and not count_values(data_rows[0].cells)):
            first_line = rows[0].line if rows else 1
            raise InputError(f"from line {first_line} on, there is no row of two or more cells of data.")
        self.width = compute_mode(row.width for row in data_rows)
        typical_rows = [row for row in data_rows if row.width == self.width]
        self.kinds = [
            compute_mode(classify_cell(row.cells[i]) for row in typical_rows) for i in range(self.width)
        ]
        self.value_columns = [i for i, kind in enumerate(self.kinds) if kind in ("number", "truth")]
        later_rows = [
            row.cells for row in rows if row.line > typical_rows[-1].line and row.width == self.width
        ]
        counters = (
            Counter(row[i] for row in later_rows if kind == "text") for i, kind in enumerate(self.kinds)
        )
        self.words = [
            {cell for cell, n in counter.items() if self.value_columns or n > 1} for counter in counters
        ]
        self.has_unspaced_commas = ", " not in typical_rows[0].text

    def is_data(self, row: Row) -> bool:
        """Return whether most numeric and Boolean columns have a cell of their kind in `row`.

        In a table that has only text, at least half of the cells must be known words of their columns.
        """
        if not self.value_columns:
            return 2 * sum(map(set.__contains__, self.words, row.cells, strict=False)) >= self.width
        match_count = sum(
            classify_cell(row.cells[i]) == self.kinds[i] for i in self.value_columns if i < len(row.cells)
        )
        return row.width <= self.width and 2 * match_count > len(self.value_columns)

    def is_header(self, row: Row) -> bool:
        """Return whether `row` names all the columns, or all but one, and no cell looks like data."""
        aligned = list(zip(row.cells, self.kinds, self.words, strict=False))
        names = [(cell, kind, words) for cell, kind, words in aligned if cell]
        unnamed_count = sum(not cell and kind != "empty" for cell, kind, _ in aligned)
        if (
            len(aligned) < self.width
            or sum(map(bool, row.cells)) < 2
            or unnamed_count > (not LABEL_PATTERN.match(row.text))
        ):
            return False
        # A minority of one-letter names may look like data, as F does in “A, B, F”.
        data_like_cells = [
            cell for cell, kind, words in names if cell in words or classify_cell(cell) == kind == "truth"
        ]
        typos = [MISTYPED_NUMBER_PATTERN.fullmatch(cell) for cell, kind, _ in names if kind == "number"]
        return not (
            (self.is_space_separated and row.width != self.width)
            or any(classify_cell(cell) in ("number", "empty") for cell, _, _ in names)
            or 2 * sum(1 if len(cell) == 1 else len(names) for cell in data_like_cells) >= len(names)
            or (typos and all(typos))
        )

    def is_sentence(self, row: Row) -> bool:
        """Return whether `row` starts with a label, or has spaces after commas where the data has none."""
        return bool(LABEL_PATTERN.match(row.text)) or (
            self.has_unspaced_commas and row.text.count(", ") == row.width - 1 > 0
        )

    def is_annotation(self, row: Row, is_separated: bool) -> bool:
        """Return whether `row` is prose, and cannot be a malformed data row.

        `is_separated` is true if an empty line separates `row` from the data.
        """
        tokens, is_full_width = split_tokens(row.text), row.width == self.width
        value_count = count_values(tokens)
        word_count = sum(
            classify_cell(token) == "text" and bool(re.search(r"[^\W\d]{2}", token)) for token in tokens
        )
        if row.width <= self.width and any(
            cell in column_words for cell in row.cells for column_words in self.words
        ):
            return False
        if LABEL_PATTERN.match(row.text):
            return not (is_full_width and value_count)
        if self.is_space_separated:
            return word_count >= max(1, value_count + is_full_width) and not (
                value_count and is_full_width and "text" in self.kinds
            )
        is_one_cell = sum(map(bool, row.cells)) == 1
        return (
            word_count >= max(1, value_count)
            and not is_full_width
            and (is_one_cell or is_separated or self.is_sentence(row))
        )


def find_grid(text: str, separator: str | None, header: int | None) -> Grid:
    """Return the grid of cells in `text`, or raise InputError.

    `separator` is a key of `SEPARATORS`, and `header` is a line number or 0 for none. None detects each.
    """
    raw_lines = split_lines(text)
    lines = raw_lines._replace(content=[strip_end_comment(row) for row in raw_lines.content])
    declared_grid = (
        separator is None and header is None and (read_arff(lines.content) or read_fann(lines.content))
    )
    grid = declared_grid or _read_delimited(lines, detect_format(lines, separator), header)
    notes = describe_skipped_lines([row for row in lines.comments if row.line != grid.header_line], "comment")
    notes += describe_skipped_lines(lines.rules, "rule")
    if commented_rows := {*raw_lines.content} - {*lines.content}:
        first_line = min(commented_rows).line
        notes.append(
            Note(f"Comments at the ends of rows are skipped, from line {first_line} on.", is_warning=True)
        )
    return grid._replace(notes=notes + grid.notes)


def _read_delimited(lines: Lines, format_name: str, header_line: int | None) -> Grid:
    """Return the grid in `lines`, split as `format_name`. `header_line` is as `header` in `find_grid`."""
    rows = split_rows(lines.content, format_name)
    profile = RowProfile([row for row in rows if row.line > (header_line or 0)], format_name)
    first_data_index = next((i for i, row in enumerate(rows) if profile.is_data(row)), 0)
    header = (
        _detect_header(rows, first_data_index, profile, lines)
        if header_line is None
        else _read_header_at(header_line, rows, profile, lines)
    )
    if header:
        start = next(i for i, row in enumerate(rows) if row.line > header.line)
    else:
        is_separated = rows[first_data_index].line > rows[first_data_index - 1].line + 1
        start = next(
            (
                i
                for i in range(first_data_index)
                if not profile.is_annotation(rows[i], is_separated or i < first_data_index - 1)
            ),
            first_data_index,
        )
    notes = describe_skipped_lines(
        [row for row in rows[:start] if not header or row.line < header.line], "title"
    )
    notes.append(Note(f"Line {header.line} is the header." if header else "There is no header."))
    body = rows[start:]
    if header and body[1:] and _is_units_row(body[0]):
        notes += describe_skipped_lines([body.pop(0)], "units")
    _reject_second_table(body, header, profile, lines)
    end = _find_data_end(body, profile)
    body, notes = body[:end], notes + describe_skipped_lines(body[end:], "footer")
    if header and any(row.cells != header.cells for row in body):
        notes += describe_skipped_lines([row for row in body if row.cells == header.cells], "repeated_header")
        body = [row for row in body if row.cells != header.cells]
    width = max(profile.width, header.width if header else 0)
    check_widths(body, width)
    names = [*header.cells, *[""] * width] if header else [None] * width
    column_indices = [i for i in range(width) if names[i] or any(row.cells[i] for row in body)]
    if len(column_indices) < width:
        names_after_gaps = [names[i] for i in column_indices[1:] if i - 1 not in column_indices and names[i]]
        if header and names[column_indices[0]] in names_after_gaps:
            raise InputError(f"line {header.line} heads two tables, side by side. Give one at a time.")
        if format_name != "bars":
            notes.append(
                Note("Empty columns without a name are ignored, and are not counted.", is_warning=True)
            )
        body = [row._replace(cells=[row.cells[i] for i in column_indices]) for row in body]
    return Grid(format_name, [names[i] for i in column_indices], body, notes, header.line if header else 0)


def _detect_header(rows: list[Row], first_data_index: int, profile: RowProfile, lines: Lines) -> Row | None:
    """Return the nearest row above `rows[first_data_index]` that names the columns, or None."""
    first_row, *later_rows = data_rows = rows[first_data_index:]
    if (
        later_rows
        and first_row.width > 3
        and first_row.cells[:2] == ["", "0"]
        and is_consecutive(first_row.cells[1:])
    ):
        return first_row  # pandas writes `,0,1,2` above columns that have no names.
    if later_rows and profile.format_name == "markdown" and first_row.line + 1 == lines.rules[0].line:
        if count_values(first_row.cells) == first_row.width:
            raise InputError(
                f"line {first_row.line} looks like data, but is the header row. Put names there."
            )
        return first_row
    candidates = [
        header for row in rows[:first_data_index] if (header := _try_parse_header(row, data_rows, profile))
    ]
    if (
        candidates
        and _is_units_row(candidates[-1])
        and (candidates[1:] or candidates[-1].text.strip()[0] in "([")
    ):
        candidates.pop()
    if candidates:
        _check_titles([row for row in rows if row.line < candidates[-1].line], candidates[-1], profile)
        return candidates[-1]
    for row in (
        _parse_comment_header(first_row.line - 1, data_rows, profile, lines)
        if profile.format_name != "markdown"
        else ()
    ):
        is_prose = (profile.is_space_separated and row.cells[0] != "#") or profile.is_sentence(row)
        if row.width == profile.width and profile.is_header(row) and not is_prose:
            return row
    last_cells = (row.cells[row.width - 1] for row in later_rows)
    is_numbered = (
        first_row.width > 2 and len(later_rows) > 2 and is_consecutive(first_row.cells[: first_row.width])
    )
    if is_numbered and all(
        parse_bit(cell) is not None or classify_cell(cell) == "text" for cell in last_cells
    ):
        raise InputError(
            f"line {first_row.line} could be column numbers or a row. Choose the header line, or none."
        )
    return None


def _read_header_at(line: int, rows: list[Row], profile: RowProfile, lines: Lines) -> Row | None:
    """Return the header on the chosen `line`, or None if `line` is 0. Raise InputError if it has no names."""
    data_rows = [row for row in rows if row.line > line]
    for row in [row for row in rows if row.line == line] + _parse_comment_header(
        line, data_rows, profile, lines
    ):
        return _try_parse_header(row, data_rows, profile) or row
    if line:
        raise InputError(f"line {line} has no names, so it cannot be the header.")
    return None


def _parse_comment_header(line: int, data_rows: list[Row], profile: RowProfile, lines: Lines) -> list[Row]:
    """Return the comment on `line` as a row of names, as in `#,a,b,y` or numpy's `# a,b,y`, or else []."""
    text = next((row.text for row in lines.comments if row.line == line), "")
    is_marker_a_name = re.match(r"\s*#\s*[,;|\t]", text) or (
        profile.is_space_separated and _has_row_numbers(data_rows)
    )
    return split_rows([Row(line, text if is_marker_a_name else text.lstrip("#% "))], profile.format_name)


def _try_parse_header(row: Row, data_rows: list[Row], profile: RowProfile) -> Row | None:
    """Return the first way of splitting `row` that names the columns of `data_rows`, or None."""
    candidates = [] if row.width > profile.width and profile.is_sentence(row) else [row]
    if profile.is_space_separated:  # Names can have several words, with wider spaces between names.
        candidates.append(row._replace(cells=re.split(r"\s{2,}|\t", row.text.strip())))
    if row.width == profile.width - 1 and _has_row_numbers(data_rows):
        candidates.append(row._replace(cells=["", *row.cells]))  # R and pandas leave the index unnamed.
    return next(filter(profile.is_header, candidates), None)


def _has_row_numbers(rows: list[Row]) -> bool:
    return is_consecutive([row.cells[0] for row in rows[:3]])


def _is_units_row(row: Row) -> bool:
    return all(map(UNIT_PATTERN.fullmatch, row.cells)) and any(
        classify_cell(cell) == "text" for cell in row.cells
    )


def _check_titles(titles: list[Row], header: Row, profile: RowProfile) -> None:
    """Raise InputError if `header` could be a malformed row, with the real header or data among `titles`."""
    for row in titles:
        if 2 * count_values(row.cells) > row.width > 1 and is_value(row.cells[0]):
            raise InputError(
                f"line {row.line} looks like data, but is above the header on line {header.line}."
            )
        is_prose = profile.is_sentence(row) or (
            profile.is_space_separated and len(set(header.cells)) == header.width
        )
        if (
            (row.line + 1, row.width) == (header.line, header.width)
            and profile.is_header(row)
            and not is_prose
        ):
            advice = "Correct the row, or start the line that is not needed with #."
            raise InputError(
                f"line {header.line} has no numbers, and line {row.line} looks like the header. {advice}"
            )


def _reject_second_table(body: list[Row], header: Row | None, profile: RowProfile, lines: Lines) -> None:
    """Raise InputError if a separated header in `body` starts another table.

    A header that only repeats `header`, as at a page break, is allowed.
    """
    marker_lines = {row.line for row in lines.comments + lines.rules}
    for before, row, after in zip(body, body[1:], body[2:], strict=False):
        is_separated = row.line > before.line + 1 or before.width == 1
        if not is_separated or row.width < 2 or count_values(row.cells) or profile.is_data(row):
            continue
        is_titled = before.width == 1 or not marker_lines.isdisjoint(range(before.line, after.line))
        repeats_first_row = after.cells[:2] == body[0].cells[:2]
        is_new_page = header and row.cells == header.cells and not is_titled and not repeats_first_row
        if after.width == row.width and count_values(after.cells) and not is_new_page:
            raise InputError(f"there are two tables: another starts on line {row.line}. Give one at a time.")


def _find_data_end(body: list[Row], profile: RowProfile) -> int:
    """Return the index in `body` at which any footer or row of totals begins, or else its length."""
    end = next((i + 1 for i in reversed(range(len(body))) if profile.is_data(body[i])), len(body))
    for row in body[end:]:
        is_separated = body[end].line > body[end - 1].line + 1
        # Directly after the data, a single word or a full-width row of words could be a malformed row.
        is_ambiguous = (row.width == profile.width or len(row.text.split()) == 1) and not LABEL_PATTERN.match(
            row.text
        )
        if not TOTAL_ROW_PATTERN.match(row.text) and (
            not profile.is_annotation(row, is_separated) or (is_ambiguous and not is_separated)
        ):
            return len(body)
    is_total = end > 1 and TOTAL_ROW_PATTERN.match(body[end - 1].text)
    return (
        end - 1 if is_total and not any(TOTAL_ROW_PATTERN.match(row.text) for row in body[: end - 1]) else end
    )
