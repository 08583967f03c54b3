"""Load an experiment from the name of a built-in example or of a JSON file."""

import os
import shlex

from ..errors import InputError
from ..experiment import Experiment
from ..experiment.examples import load_examples
from ..experiment.serialization import MAX_FILE_BYTES, SavedExperiment, from_json
from ..problems.data_sources import read_file


def is_file_name(name: str) -> bool:
    return "." in name or os.path.lexists(name)


def read_experiment(name: str) -> SavedExperiment:
    """Return the example called `name`, or else the experiment in the file at that path."""
    if name in load_examples() or not is_file_name(name):
        return SavedExperiment(Experiment.from_settings({"example": name}))
    text = read_file(name, MAX_FILE_BYTES)
    if "{" not in text:
        raise InputError(
            f"{name} is not an experiment file, which holds a JSON object of settings. "
            f"To train on a table, use: xorcore train --data {shlex.quote(name)}"
        )
    return from_json(text)
