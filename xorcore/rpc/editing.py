"""Operations that edit the table in the Data panel. Each restarts the run and keeps the other settings."""

from collections.abc import Sequence
from typing import Literal

from ..experiment import Experiment
from ..experiment.experiment import resolve_experiment
from ..experiment.serialization import exceeds_link_limit, to_json
from ..problems.editing import TableEditor
from ..problems.table import Table
from ..viewmodels.snapshot import RunSnapshot
from ..viewmodels.source import EditedRow, Source
from .registry import operation
from .run import get_changed_hyperparameters
from .session import RunChange, Session, make_run_change


def create_editor(experiment: Experiment) -> TableEditor:
    return TableEditor(experiment.problem.table, experiment.problem.false_value)


def make_table_change(snapshot: RunSnapshot, table: Table) -> RunChange:
    old, hyperparameters = snapshot.experiment, get_changed_hyperparameters(snapshot)
    # The editor has validated the cells that it changed, and validating every cell again is slow.
    changed = resolve_experiment(old.explicit_settings | hyperparameters, {"data": table}, {}, old)
    return make_run_change(old, changed, ["data", *hyperparameters])


def make_row_change(snapshot: RunSnapshot, table: Table, row: int) -> RunChange:
    """Return the change to `table`, in which only `row` was edited.

    If the table is too long for a link, the page receives only that row, and merges it into its own source.
    """
    old, change = snapshot.experiment, make_table_change(snapshot, table)
    if not exceeds_link_limit(table) or table == old.problem.table or get_changed_hyperparameters(snapshot):
        return change
    source: Source = {"rows": {str(row): create_editor(change.experiment).get_row(row)}}
    if isinstance(old.values["data"], str):  # The page has only a link to a built-in dataset.
        source["file"] = to_json(old)
    return change._replace(edited_row=EditedRow(row, source))


@operation
def set_cell(session: Session, row: int, column: int, text: str) -> RunChange:
    return make_row_change(
        session.snapshot, create_editor(session.experiment).set_cell(row, column, text), row
    )


@operation
def flip_target(session: Session, row: int, target: int) -> RunChange:
    return make_row_change(session.snapshot, create_editor(session.experiment).flip_target(row, target), row)


@operation
def rename_column(session: Session, column: int, text: str) -> RunChange:
    return make_table_change(session.snapshot, create_editor(session.experiment).rename_column(column, text))


@operation
def add_row(session: Session, texts: Sequence[str] | None = None) -> RunChange:
    return make_table_change(session.snapshot, create_editor(session.experiment).add_row(texts))


@operation
def remove_row(session: Session, row: int) -> RunChange:
    return make_table_change(session.snapshot, create_editor(session.experiment).remove_row(row))


@operation
def add_column(session: Session, role: Literal["input", "target"]) -> RunChange:
    return make_table_change(session.snapshot, create_editor(session.experiment).add_column(role))


@operation
def remove_column(session: Session, column: int) -> RunChange:
    return make_table_change(session.snapshot, create_editor(session.experiment).remove_column(column))
