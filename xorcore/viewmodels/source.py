"""The page's serialised copy of an experiment, from which a restarted worker can restore it."""

from typing import NamedTuple, TypedDict

from ..experiment import Experiment
from ..experiment.serialization import SavedExperiment, from_json, from_link, to_json, to_link
from ..problems.editing import TableEditor


class Source(TypedDict, total=False):
    """An experiment as a URL fragment or, if it does not fit in one, as a file's text."""

    link: str
    file: str
    # These rows were edited after `file` was written. The keys are indices from 0.
    rows: dict[str, list[float | bool]]


class EditedRow(NamedTuple):
    """The one changed row of a long table. The page merges `source` into its own."""

    row: int
    source: Source


def to_source(experiment: Experiment) -> Source:
    link = to_link(experiment)
    return {"link": link} if link else {"file": to_json(experiment)}


def read_source(source: Source) -> SavedExperiment:
    experiment, epoch = from_link(source["link"]) if "link" in source else from_json(source["file"])
    if rows := {int(row): cells for row, cells in source.get("rows", {}).items()}:
        table = TableEditor(experiment.problem.table, experiment.problem.false_value).replace_rows(rows)
        experiment = experiment.apply_edits({"data": table, "changes": None})
    return SavedExperiment(experiment, epoch)
