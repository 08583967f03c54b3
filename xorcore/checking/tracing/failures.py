"""Conversion of an exception in a learner's program to an explanation for the learner."""

import re
import traceback
from typing import NamedTuple

from .module_stubs import FRAMEWORKS
from .tape import FILENAME

# In the browser, these functions raise ImportError before they look for the file.
FILE_LOADER_PATTERN = re.compile(r"loadtxt|genfromtxt")
ARRAY_AS_SCALAR_PATTERN = re.compile(
    r"arrays can be converted to Python scalars|array element with a sequence\.$"
)
PYTHON_2_NAMES = ("xrange", "raw_input", "unicode", "long", "cPickle", "Tkinter", "izip")
PYTHON_2_SYNTAX = re.compile(r"""\bprint\s+[\w"']|\bexcept\s+\w+\s*,|<>|\blambda\s*\(""")


class ExecutionFailure(NamedTuple):
    line: int | None
    message: str  # The exception's type and text.
    explanation: str  # The message for the learner.


def build_failure(error: BaseException, source: list[str]) -> ExecutionFailure:
    """Describe `error` at the innermost line of its traceback that is in `source`, the program's lines."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    message = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"[:500]
    text = source[line - 1] if line and line <= len(source) else ""
    return ExecutionFailure(line, message, explain_error(error, line, text, message))


def explain_error(error: BaseException, line: int | None, text: str, message: str) -> str:
    """Return the learner's explanation of `error`.

    `line` is the line number, if known, `text` is that line's source, and `message` is Python's message.
    """
    name = getattr(error, "name", None)
    line_note = f" See line {line}." if line else ""
    if name in PYTHON_2_NAMES or (isinstance(error, SyntaxError) and PYTHON_2_SYNTAX.search(text)):
        return (
            f"This is Python 2, and the lab runs Python 3.{line_note} "
            "Write print(…) with brackets and range for xrange, then check it again."
        )
    if isinstance(error, SyntaxError):
        return f"The program has a syntax error: {error.msg}.{line_note}"
    if isinstance(error, ImportError) and name in (*FRAMEWORKS, "sklearn"):
        return (
            f"The program uses the framework {name}.{line_note} "
            "The lab checks backpropagation that is written out, in plain Python or numpy."
        )
    if isinstance(error, FileNotFoundError) or (
        isinstance(error, ImportError) and FILE_LOADER_PATTERN.search(text)
    ):
        return f"The program needs another file.{line_note} Write its data into the program."
    if isinstance(error, ImportError):
        summary = (
            f"The program needs another file or package, {name}."
            if name
            else "The program needs a file or package that is not available."
        )
        return (
            f"{summary}{line_note} "
            "Put everything that it needs into one file, with only numpy and Python's own modules."
        )
    error_text = message.rstrip(".")
    summary = (
        f"The program stopped on line {line} with {error_text}."
        if line
        else f"The program stopped with {error_text}."
    )
    if ARRAY_AS_SCALAR_PATTERN.search(message):
        return f"{summary} If that array holds just one number, add .item(): current numpy requires it."
    return summary
