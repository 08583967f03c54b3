"""Decoding a file, and splitting its text into numbered lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import InputError
from ..table import MAX_ROWS

MAX_BYTES = 5_000_000
MAX_LINE_LENGTH = 10_000
MAX_LINES = 2 * MAX_ROWS + 1_000  # FANN uses two lines for a row, and titles and comments add more.

CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
INVISIBLE_CHARACTER_PATTERN = re.compile("[\xad\ufeff\u200b\u200e\u200f\u2060]")
NON_BLANK_PATTERN = re.compile(r'[^\s,;|"]')
# A spreadsheet's #N/A, #DIV/0! or ##### starts a malformed row, not a comment.
COMMENT_PATTERN = re.compile(r"\s*(#(?!N/A|[A-Z/0]+[!?]|##+[,;\t])|//|%|sep=.$)")
HORIZONTAL_RULE_PATTERN = re.compile(r'(?=.*([^\s,;|"])\1\1)[\W_]+|(```|~~~)\w*')
MARKDOWN_RULE_PATTERN = re.compile(r"(?=.*\|)[\s|:-]+")
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
UNSUPPORTED_FORMATS = {
    r"^\s*SNNS pattern definition": "an SNNS pattern file is not read. Write each pattern as one row.",
    r"<(table|tr|html)[\s>]": "this is HTML; copy the table from the page instead.",
    r"\\begin\{tabular": "this is LaTeX; copy the table from the finished document instead.",
}


class Row(NamedTuple):
    line: int
    text: str
    cells: Sequence[str] = ()  # It is empty until the line has been split.

    @property
    def width(self) -> int:
        """Return the number of cells, without any empty ones at the end."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1]), 0)


class Lines(NamedTuple):
    content: list[Row]
    comments: list[Row]
    rules: list[Row]


def decode(raw: bytes, max_bytes: int = MAX_BYTES) -> str:
    """Return `raw` decoded as UTF-8. Raise InputError if it is not UTF-8, or is longer than `max_bytes`."""
    check_size(len(raw), max_bytes)
    if raw.startswith(WORKBOOK_SIGNATURES):
        raise InputError("This is a workbook or zip file, which is not read. Save the sheet as “CSV UTF-8”.")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        advice = "Save it again as UTF-8; in a spreadsheet that is “CSV UTF-8”."
        raise InputError(f"The file is not UTF-8 text (see line {line}). {advice}") from None


def clean_text(text: str) -> str:
    """Return `text` with \\n line endings and no invisible characters. Reject a control character."""
    text = INVISIBLE_CHARACTER_PATTERN.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    if control := CONTROL_CHARACTER_PATTERN.search(text):
        line_number = text.count("\n", 0, control.start()) + 1
        raise InputError(f"line {line_number} holds a control character. Save the table as plain UTF-8 text.")
    return text


def split_lines(text: str) -> Lines:
    """Return the non-empty lines of `text`, grouped as content, comments and horizontal rules."""
    text = clean_text(text)
    for pattern, message in UNSUPPORTED_FORMATS.items():
        if re.search(pattern, text[:MAX_LINE_LENGTH], re.IGNORECASE | re.MULTILINE):
            raise InputError(message)
    lines, pipe_line_count = Lines([], [], []), 0
    rows = (
        Row(line_number, line)
        for line_number, line in enumerate(text.split("\n"), 1)
        if NON_BLANK_PATTERN.search(line)
    )
    for count, row in enumerate(rows):
        if len(row.text) > MAX_LINE_LENGTH:
            raise InputError(f"line {row.line} is longer than the limit of {MAX_LINE_LENGTH:,} characters.")
        if count == MAX_LINES:
            raise InputError(f"it has more than {MAX_LINES:,} lines, and the limit is {MAX_ROWS:,} rows.")
        if COMMENT_PATTERN.match(row.text):
            lines.comments.append(row)
            continue
        pipe_line_count += "|" in row.text
        # Single dashes are a rule under a Markdown header. Anywhere else they are missing values.
        is_rule = HORIZONTAL_RULE_PATTERN.fullmatch(row.text) or (
            pipe_line_count == 2 and MARKDOWN_RULE_PATTERN.fullmatch(row.text)
        )
        (lines.rules if is_rule else lines.content).append(row)
    return lines


def check_size(size: int, max_bytes: int = MAX_BYTES) -> None:
    """Raise InputError if `size`, in bytes, exceeds `max_bytes`."""
    if size > max_bytes:
        raise InputError(f"The file is larger than the limit of {max_bytes // 10**6} MB.")
