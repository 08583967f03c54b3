"""`xorcore.check`: check the backpropagation in a student's program or in its printed output."""

import os
from importlib.util import decode_source
from pathlib import Path

from ..checking import Report
from ..errors import InputError
from .child_process import check_in_child
from .printout import ExperimentSpec, check_printout_input

MAX_PROGRAM_BYTES = 1_000_000


def check(program: str | os.PathLike[str], experiment: ExperimentSpec | None = None) -> Report:
    """Check a program's backpropagation, and return a `Report`.

    Warning: the program runs as `python` would run it, with your permissions. Check only code that you trust.

    Args:
        program: The path of a Python file, or source text of more than one line.
        experiment: If this is given, nothing is run. `program` is then the output that a program in any
            language printed after one epoch from this experiment's initial weights. It is a dictionary of
            settings, a file's path, an example's name, or "start" for the lab's starter experiment.
    """
    if experiment is not None:
        return check_printout_input(program, experiment)
    if isinstance(program, str) and "\n" in program:
        return check_in_child(program, Path.cwd())
    return check_in_child(read_program(Path(program)), Path(program).resolve().parent)


def read_program(path: Path) -> str:
    """Return the Python source at `path`. Raise `InputError` unless it is a readable, non-empty script."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_PROGRAM_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_PROGRAM_BYTES:
        raise InputError(f"{path} is larger than 1 MB, which is too large to check.")
    if path.suffix == ".ipynb":
        raise InputError(f"{path} is a notebook. Save it as a Python script, and check that.")
    try:
        source = decode_source(raw)
    except SyntaxError, UnicodeDecodeError:
        source = "\0"
    if "\0" in source:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.")
    if not source.strip():
        raise InputError(f"{path} is empty.")
    return source
