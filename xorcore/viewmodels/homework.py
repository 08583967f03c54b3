"""Homework sheets and sets, as the Practice and Homework panels show them."""

from typing import TypedDict

from ..homework.generation import Homework
from ..homework.roster import Roster
from ..homework.seeds import (
    SEED_FILE,
    SEED_FILE_HEADER,
    format_seed_line,
    warn_if_guessable,
)
from ..homework.statement import QUANTITY_GROUPS, describe_rules
from ..teaching.steps import WorkedUpdate


class AnswerFieldView(TypedDict):
    label: str
    group: str
    quantity: str
    layer: int
    unit: int


class SheetView(TypedDict):
    """The data that the student is given. It contains no answers."""

    names: list[list[str]]
    has_bias: bool
    weights: list[list[list[float]]]
    inputs: list[float]
    targets: list[float]
    rules: list[str]
    answer_fields: list[AnswerFieldView]


class SetDescription(TypedDict):
    set_id: str
    roster: str  # It describes how the class list was parsed.
    warnings: list[str]
    rules: list[str]
    seed_file_name: str
    seed_file_text: str


class ExportProgress(TypedDict):
    progress: float  # This is the fraction of the sheets rendered so far.
    text: str | None  # It holds the file's content once the job is done.


def describe_sheet(homework: Homework, worked: WorkedUpdate) -> SheetView:
    weights, table = worked.experiment.values["weights"], worked.experiment.problem.table
    assert weights is not None  # A sheet always gives its weights.
    return {
        "names": worked.unit_names,
        "has_bias": worked.has_bias,
        "weights": weights,
        "inputs": table["inputs"][0],
        "targets": table["targets"][0],
        "rules": describe_rules(homework),
        "answer_fields": [
            AnswerFieldView(
                label=label, group=QUANTITY_GROUPS[quantity], quantity=quantity, layer=layer, unit=unit
            )
            for label, quantity, layer, unit, *_ in homework.answer_specs
        ],
    }


def describe_set(homework: Homework, roster: Roster) -> SetDescription:
    return {
        "set_id": homework.set_id,
        "roster": roster.describe(),
        "warnings": warn_if_guessable(homework.seed),
        "rules": describe_rules(homework),
        "seed_file_name": SEED_FILE,
        "seed_file_text": SEED_FILE_HEADER + format_seed_line(homework.set_id, homework.seed),
    }
