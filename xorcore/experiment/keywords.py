"""Build an experiment from the library's keywords, where `data` may be a data frame, (X, y) or a path."""

import sys

import numpy as np

from ..errors import InputError
from ..formatting import format_value
from ..problems.data_sources import READER_OPTIONS, needs_reading, read_data
from ..problems.reading import Reading
from .experiment import Experiment
from .serialization import from_object
from .settings import SettingValues
from .switching import make_table_edits


def from_keywords(keywords: SettingValues) -> tuple[Experiment, Reading | None]:
    """Return the experiment that `keywords` specify, and the reader's result if `data` had to be read.

    Explicit settings override those that are inferred from the table.
    """
    settings = dict(keywords)
    reader_options = {
        key: option for key in READER_OPTIONS if (option := settings.pop(key, None)) is not None
    }
    if not needs_reading(settings.get("data")):
        if reader_options:
            raise InputError(
                f"{next(iter(reader_options))} needs data to be a frame, (X, y) or Path(…), not text."
            )
        data = settings.get("data")
        if isinstance(data, list | np.ndarray):
            raise InputError(
                "data cannot be a list or an array. Give inputs and targets as a tuple: data=(X, y)."
            )
        if isinstance(data, str) and "." in data:
            raise InputError(
                f"data cannot be {format_value(data)}. Give a file as a path: data=pathlib.Path(…)."
            )
        return from_object(settings).experiment, None
    reading = read_data(settings.pop("data"), **reader_options)
    # The library has no preview, so it must not drop any of the data silently.
    for warning in reading.warnings:
        print(warning, file=sys.stderr)
    return Experiment.from_settings(make_table_edits(reading.table, settings)), reading
