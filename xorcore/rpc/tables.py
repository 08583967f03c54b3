"""Operations for the Data panel that import the user's table or select a built-in dataset."""

import json
from base64 import b64decode
from functools import lru_cache
from typing import TypedDict

from ..errors import InputError
from ..experiment.serialization import MAX_FILE_BYTES
from ..experiment.switching import switch_dataset
from ..problems.reading import ColumnError, Reading, decode, read_table
from ..problems.table import Table
from ..viewmodels.snapshot import RunSnapshot
from ..viewmodels.tables import TablePreviewResult, describe_preview
from .registry import operation
from .run import get_changed_hyperparameters
from .session import RunChange, Session, make_run_change


class ReaderOverrides(TypedDict, total=False):
    """The user's choices, which override what the reader infers."""

    separator: str
    header: int
    roles: list[str]
    kinds: list[str]


@operation
def decode_file(session: Session, base64: str) -> str:
    return decode(b64decode(base64), MAX_FILE_BYTES)


@lru_cache(maxsize=1)  # The table that was previewed is reused when the user accepts it.
def read_table_cached(text: str, overrides_json: str) -> Reading:
    return read_table(text, **json.loads(overrides_json))


@operation
def preview_table(session: Session, text: str, overrides: ReaderOverrides) -> TablePreviewResult:
    table, error_message = None, None
    try:
        table = read_table_cached(text, json.dumps(overrides)).preview()
    except InputError as error:
        table, error_message = (
            error.preview() if isinstance(error, ColumnError) else None,
            error.format_for("page"),
        )
    return describe_preview(table, error_message)


@operation
def use_table(session: Session, text: str, overrides: ReaderOverrides, keep_settings: bool) -> RunChange:
    reading = read_table_cached(text, json.dumps(overrides))
    return make_dataset_change(session.snapshot, reading.table, keep_settings)


@operation
def choose_problem(session: Session, problem: str, keep_settings: bool) -> RunChange:
    return make_dataset_change(session.snapshot, problem, keep_settings)


def make_dataset_change(snapshot: RunSnapshot, data: str | Table, keep_settings: bool) -> RunChange:
    """Return the change to the dataset `data`. `keep_settings` also keeps the displayed hyperparameters."""
    old = snapshot.experiment
    hyperparameters = get_changed_hyperparameters(snapshot) if keep_settings else {}
    current = old.apply_live_edits(hyperparameters) if hyperparameters else old
    return make_run_change(old, switch_dataset(current, data, keep_settings), ["data", *hyperparameters])
