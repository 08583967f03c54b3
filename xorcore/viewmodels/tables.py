"""The preview of a table that the user is importing."""

from collections.abc import Sequence
from typing import TypedDict

from ..problems.reading.preview import Preview
from ..problems.reading.reader import KINDS
from ..problems.reading.roles import ROLES
from ..problems.reading.separators import SEPARATORS


class TablePreviewResult(TypedDict):
    table: Preview | None  # It is None if no columns were found.
    problem: str | None  # It explains why the table cannot be used as it is.
    separators: list[str]
    roles: Sequence[str]
    kinds: Sequence[str]


def describe_preview(table: Preview | None, error_message: str | None) -> TablePreviewResult:
    return {
        "table": table,
        "problem": error_message,
        "separators": [*SEPARATORS],
        "roles": ROLES,
        "kinds": KINDS,
    }
