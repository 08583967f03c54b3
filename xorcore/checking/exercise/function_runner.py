"""Execution of a student's function under a line tracer, which records where each value first appears."""

import builtins
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from types import CodeType, FrameType
from typing import Any

import numpy as np

from ..tracing.program import BoundedOutput
from ..tracing.tape import FILENAME

MAX_TRACE_EVENTS, MAX_CONTAINER_SIZE = 20_000, 200
ALLOWED_MODULES = (
    "numpy",
    "math",
    "operator",
    "itertools",
    "functools",
    "copy",
    "typing",
    "collections",
    "__future__",
)


class SubmissionError(BaseException):
    """The submission is unusable. It derives from BaseException so that `except Exception` does not catch it.

    A `line` of None means the last line executed, and 0 means that no line applies.
    """

    def __init__(self, message: str, line: int | None = None) -> None:
        self.message, self.line = message, line


def import_if_allowed(name: str, *args: Any, **options: Any) -> Any:
    if name.partition(".")[0] not in ALLOWED_MODULES:
        raise SubmissionError(f"Write this with numpy or plain Python: {name} cannot be imported here.")
    return builtins.__import__(name, *args, **options)


def reject_input(*prompt: object) -> str:
    raise SubmissionError("input() is not available here. The function is given all that it needs.")


def iter_floats(value: Any, depth: int = 3) -> Iterator[float]:
    if isinstance(value, float | np.floating):
        yield float(value)
    elif isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size <= MAX_CONTAINER_SIZE:
        yield from value.ravel().tolist()
    elif isinstance(value, list | tuple) and depth and len(value) <= MAX_CONTAINER_SIZE:
        for item in value:
            yield from iter_floats(item, depth - 1)


class FunctionRunner:
    def __init__(self, track_values: bool = False) -> None:
        self.output, self.track_values = BoundedOutput(stop_when_full=False), track_values
        self.namespace: dict[str, Any] = {}
        self.origin_lines: dict[float, int | None] = {}  # By value. None for the values that were passed in.
        self.value_counts: Counter[float] = Counter()
        self.last_store_lines: dict[float, int | None] = {}
        self.line: int | None = None  # The last line executed.
        self.event_count = 0

    def call(
        self, code: CodeType, function_name: str, provided: dict[str, Any], arguments: dict[str, Any]
    ) -> Any:
        """Execute `code` with the globals in `provided`, and return `function_name` called on `arguments`."""
        guards = {"__import__": import_if_allowed, "input": reject_input}
        self.namespace = {"__name__": "exercise", "__builtins__": vars(builtins) | guards, **provided}
        self.origin_lines = dict.fromkeys(iter_floats([*provided.values(), *arguments.values()], 4))
        previous_tracer = sys.gettrace()
        sys.settrace(self.on_trace_event)
        try:
            with redirect_stdout(self.output), np.errstate(all="ignore"):
                exec(code, self.namespace)
                self.namespace |= provided  # This overrides any network that the code defines itself.
                if not callable(self.namespace.get(function_name)):
                    raise SubmissionError(
                        f"There is no function called {function_name}. Keep its def line as it was.", 0
                    )
                return self.namespace[function_name](*arguments.values())
        finally:
            sys.settrace(previous_tracer)

    def on_trace_event(self, frame: FrameType, event: str, returned: Any) -> Any:
        if frame.f_code.co_filename != FILENAME:
            return None
        self.event_count += 1
        if self.event_count > MAX_TRACE_EVENTS:
            raise SubmissionError("This runs for far too long. Does a loop never end?")
        if self.track_values and event != "call":
            live_values = [*frame.f_locals.values(), self.namespace.get("W"), self.namespace.get("b")]
            value_counts = Counter(iter_floats(live_values, 4))
            for number in [*value_counts, *iter_floats(returned)]:
                self.origin_lines.setdefault(number, self.line)
            if self.value_counts:
                self.last_store_lines |= dict.fromkeys(value_counts - self.value_counts, self.line)
            self.value_counts = value_counts
        if event == "line":
            self.line = frame.f_lineno
        elif event == "return" and frame.f_back and frame.f_back.f_code.co_filename == FILENAME:
            self.line = frame.f_back.f_lineno
        return self.on_trace_event
