"""Compilation and time-limited execution of a learner's program in this process."""

import ast
import builtins
import io
import re
import sys
import warnings
from collections.abc import Callable
from time import perf_counter
from typing import Any, NamedTuple

from .failures import ExecutionFailure, build_failure
from .instrumentation import TimeoutTransformer, TracingTransformer, find_guarded_imports
from .library_adapter import LibraryAdapter
from .module_stubs import make_importer, patch_environment
from .tape import DEFAULT_LIMITS, FILENAME, NO_SITE, Replacements, StopExecution, Tape, TapeLimits

UNTRACED_TIMEOUT_SECONDS = 0.4
MAX_OUTPUT_LENGTH, MAX_INPUT_CALLS = 20_000, 12


class ExecutionResult(NamedTuple):
    output: str
    finished: bool  # False if the checker stopped the program.
    failure: ExecutionFailure | None
    called_input: bool = False


class BoundedOutput(io.StringIO):
    """Keeps the first `MAX_OUTPUT_LENGTH` characters. With `stop_when_full`, more text stops the program."""

    def __init__(self, stop_when_full: bool) -> None:
        super().__init__()
        self.stop_when_full = stop_when_full

    def write(self, text: str) -> int:
        remaining = MAX_OUTPUT_LENGTH - self.tell()
        super().write(text[:remaining])
        if len(text) > remaining and self.stop_when_full:
            raise StopExecution
        return len(text)

    def reconfigure(self, **options: Any) -> None:
        """Ignore `options`. Programs call `sys.stdout.reconfigure` to print in UTF-8."""


class StubStdin(io.StringIO):
    """Returns "1" for each line read, and stops the program after `MAX_INPUT_CALLS` lines.

    That value is valid as a learning rate, a count, an input or a menu choice.
    """

    call_count = 0

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        self.call_count += 1
        if self.call_count > MAX_INPUT_CALLS:
            raise StopExecution
        sys.stdout.write("1\n")
        return "1\n"


class Program:
    def __init__(self, source: str) -> None:
        self.source = source.removeprefix("\ufeff")
        self.lines = re.split(r"\r\n?|\n", self.source)
        self.limits: TapeLimits = DEFAULT_LIMITS

    def run(self) -> ExecutionResult:
        """Run the program untraced, to collect its output and any exception."""
        return self.execute(
            TimeoutTransformer(),
            {"check_deadline": make_deadline_check(UNTRACED_TIMEOUT_SECONDS)},
            BoundedOutput(stop_when_full=True),
        )

    def trace(self, replacements: Replacements | None = None) -> tuple[Tape, ExecutionResult]:
        """Run the program until it ends or the tape is full, and return the tape and the result.

        `replacements` overrides the values of selected nodes.
        """
        adapter = LibraryAdapter(Tape(self.lines, self.limits, replacements))
        hooks = {
            name: getattr(adapter, name)
            for name in (
                "adapt",
                "trace",
                "trace_branch_zero",
                "trace_masked_zeros",
                "record_alias",
                "check_deadline",
            )
        }
        result = self.execute(TracingTransformer(), hooks, BoundedOutput(stop_when_full=False))
        # A reference cycle through the program's object arrays would never be collected.
        adapter.tape.last_site = NO_SITE
        return adapter.tape, ExecutionResult(
            "", False, None, result.called_input
        ) if adapter.tape.is_full else result

    def execute(
        self, rewriter: TimeoutTransformer, hooks: dict[str, Callable[..., Any]], output: BoundedOutput
    ) -> ExecutionResult:
        """Run the source as transformed by `rewriter`, with `hooks` as builtins and `output` as stdout."""
        stdin = StubStdin()
        builtin_scope = {f"__{name}__": hook for name, hook in hooks.items()}
        builtin_scope |= {"exit": sys.exit, "quit": sys.exit}
        finished, failure = True, None
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.fix_missing_locations(rewriter.visit(ast.parse(self.source, FILENAME)))
                code = compile(tree, FILENAME, "exec", dont_inherit=True, optimize=0)
            builtin_scope = (
                vars(builtins) | builtin_scope | {"__import__": make_importer(find_guarded_imports(tree))}
            )
            with patch_environment(output, stdin):
                exec(code, {"__name__": "__main__", "__file__": "program.py", "__builtins__": builtin_scope})
        except StopExecution:
            finished = False
        except SystemExit:
            pass
        except BaseException as error:
            # A failure to parse the stub's input is not an error in the program.
            if stdin.call_count and isinstance(error, ValueError | IndexError | KeyError | EOFError):
                finished = False
            else:
                failure = build_failure(error, self.lines)
        return ExecutionResult(
            "" if output.closed else output.getvalue(), finished, failure, stdin.call_count > 0
        )


def make_deadline_check(timeout_seconds: float) -> Callable[[], bool]:
    """Return a hook that raises `StopExecution` once `timeout_seconds` have passed since its first call."""
    call_count, deadline = 0, None

    def check_deadline() -> bool:
        nonlocal call_count, deadline
        call_count += 1
        if deadline is None:  # Starting at the first call excludes the time of imports.
            deadline = perf_counter() + timeout_seconds
        if call_count % 16 == 0 and perf_counter() > deadline:
            call_count -= 1  # If the program catches the exception, the next call raises it again.
            raise StopExecution
        return True

    return check_deadline
