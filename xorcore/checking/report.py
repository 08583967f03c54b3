"""The report that a check returns, and its JSON form."""

from dataclasses import asdict, dataclass, field
from math import isfinite, nan
from typing import Any, Literal, TypedDict

from ..teaching.mistakes import CATALOGUE

Verdict = Literal["right", "wrong", "unsure"]


class MistakeJson(TypedDict):
    name: str  # A key of `teaching.mistakes.CATALOGUE`.
    title: str
    line: int | None  # Counted from 1.
    related_lines: list[int]  # Other lines on which the mistake could be fixed.
    message: str
    quantity: str  # The quantity whose actual and expected values are `yours` and `right`.
    yours: float | None
    right: float | None
    should: str  # What the line should compute.
    cost: str  # The mistake's effect on training.


def make_mistake_json(
    name: str, line: int | None, quantity: str = "", actual: float = nan, expected: float = nan
) -> MistakeJson:
    """Return the entry for the mistake `name` on `line`, with the catalogue's text.

    `actual` and `expected` are values of `quantity`. A value that is not finite becomes None.
    """
    entry = CATALOGUE[name]
    return {
        "name": name,
        "title": entry.title,
        "line": line,
        "related_lines": [],
        "message": entry.message,
        "quantity": quantity,
        "yours": float(actual) + 0.0 if isfinite(actual) else None,  # Adding 0 converts −0 to 0.
        "right": float(expected) + 0.0 if isfinite(expected) else None,
        "should": f"{entry.expected_formula}.",
        "cost": "",
    }


class ErrorJson(TypedDict):
    line: int | None
    message: str


@dataclass
class Report:
    verdict: Verdict
    summary: str
    mistakes: list[MistakeJson] = field(default_factory=list)
    output: str = ""  # The text that the program printed.
    stopped: bool = False  # Whether the checker stopped the program, so that `output` may be incomplete.
    error: ErrorJson | None = None
    # Settings for the same network, data and initial weights, with correct updates.
    experiment: dict[str, Any] | None = None
    # How `experiment` differs from the program, or why it is None.
    differences: list[str] = field(default_factory=list)
    diagnosis: dict[str, Any] | None = None  # Why correct updates would still not learn.

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        return f"<Report: {self.summary}>"
