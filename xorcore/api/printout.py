"""Check a program's printed output. No code is run, so no child process is needed."""

import os
import re

from ..checking import Report
from ..checking.printout import check_printout, get_starter_experiment
from ..experiment import Experiment
from ..experiment.serialization import from_object
from ..experiment.settings import SettingValues
from ..problems.data_sources import read_file
from .experiment_files import read_experiment

type ExperimentSpec = str | os.PathLike[str] | SettingValues


def check_printout_input(printout: str | os.PathLike[str], spec: ExperimentSpec) -> Report:
    """Check `printout`, which is text or a path, against the experiment that `spec` identifies.

    A string is taken as text if it has several lines or several decimal numbers, and no file has that name.
    """
    looks_like_printout = isinstance(printout, str) and re.search(r"\n|(\d[.,]\d.*){2}", printout)
    is_text = looks_like_printout and not os.path.lexists(printout)
    text = str(printout) if is_text else read_file(os.fspath(printout))
    return check_printout(text, resolve_experiment(spec))


def resolve_experiment(spec: ExperimentSpec) -> Experiment:
    if spec == "start":
        return get_starter_experiment()
    if isinstance(spec, str | os.PathLike):
        return read_experiment(os.fspath(spec)).experiment
    return from_object(dict(spec)).experiment
