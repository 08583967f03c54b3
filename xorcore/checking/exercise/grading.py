"""Comparison of a student's function with the same function of the reference program."""

import ast
from types import CodeType

from ...teaching.exercises import EXERCISES
from ..report import Report
from ..tracing import Program
from ..tracing.failures import build_failure
from ..tracing.tape import FILENAME
from .cases import NETWORKS, ExerciseCase, are_close, extract_results, iter_cases
from .function_runner import FunctionRunner, SubmissionError
from .mistake_matching import explain_mismatch


def check_exercise(exercise: str, source: str) -> Report:
    """Run `source` in this process, and report whether its function solves `exercise`.

    Only the function's behaviour is graded, not its implementation.
    """
    program = Program(source)
    try:
        tree = ast.parse(program.source, FILENAME)
        code = compile(tree, FILENAME, "exec", dont_inherit=True, optimize=0)
    except (SyntaxError, ValueError) as error:
        failure = build_failure(error, program.lines)
        return make_failure_report(failure.explanation, failure.line, failure.message)
    if line := find_first_blank(tree):
        return make_failure_report(
            "There is still a blank to fill in.", line, "Replace ... with your own code."
        )

    passed: list[ExerciseCase] = []
    output = ""
    for case in iter_cases():
        runner = FunctionRunner()
        try:
            report = grade_case(exercise, code, case, runner)
        except SubmissionError as submission_error:
            line = runner.line if submission_error.line is None else submission_error.line
            report = make_failure_report(
                "The function cannot be used as it is.", line or None, submission_error.message
            )
        except (Exception, SystemExit) as error:
            failure = build_failure(error, program.lines)
            report = make_failure_report(
                f"It stops with an error.{get_error_hint(error)}", failure.line, failure.message
            )
        if report:
            if passed:
                report.summary += (
                    f" It is right for {passed[0].title}, but not for {case.title}. It must work for any "
                    "number of layers and units, with each layer's own activation and any learning rate."
                )
            report.output = runner.output.getvalue()
            return report
        passed.append(case)
        output = output or runner.output.getvalue()
    summary = (
        f"Your {EXERCISES[exercise].function} is right, on {len(NETWORKS)} networks of different shapes."
    )
    return Report("right", summary, output=output)


def make_failure_report(summary: str, line: int | None, message: str) -> Report:
    return Report("wrong", summary, error={"line": line, "message": message})


def get_error_hint(error: BaseException) -> str:
    if isinstance(error, ValueError) and any(word in str(error) for word in ("shape", "dimension")):
        return (
            " The shapes do not fit. W[k] has a row for each unit of the next layer, and a column for each "
            "number in a[k]. @ is the matrix product, and * multiplies element by element."
        )
    return " Only the names in the notes at the top are given." if isinstance(error, NameError) else ""


def find_first_blank(tree: ast.AST) -> int | None:
    """Return the line of the first `...` placeholder in `tree`, or None. Subscripts are ignored."""
    indices = {
        id(part) for node in ast.walk(tree) if isinstance(node, ast.Subscript) for part in ast.walk(node)
    }
    blanks = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node.value is ...)
    return min((blank.lineno for blank in blanks if id(blank) not in indices), default=None)


def grade_case(exercise: str, code: CodeType, case: ExerciseCase, runner: FunctionRunner) -> Report | None:
    """Run `code` on `case` with `runner`, and return a report of the first mismatch, or None.

    Raises `SubmissionError` if the result has the wrong structure or the function mutates its inputs.
    """
    function_name, arguments = EXERCISES[exercise].function, case.get_arguments(exercise)
    returned, expected = (
        runner.call(code, function_name, case.get_provided_names(), arguments),
        case.compute_expected(exercise),
    )
    try:
        actual = extract_results(exercise, returned, runner.namespace)
    except TypeError, ValueError, KeyError:
        actual = []
    if len(actual) != len(expected):
        if exercise == "update":
            raise SubmissionError(
                f"For {case.title}, {function_name} must leave W and b as lists: one for each layer."
            )
        if exercise == "forward":
            raise SubmissionError(
                f"For {case.title}, {function_name} must return a list of {len(expected)} arrays: "
                "one for each layer, starting with the input."
            )
        raise SubmissionError(
            f"For {case.title}, {function_name} must return a list of {len(expected)} arrays: "
            "one for each layer."
        )

    # The rest of the program uses these values, so the function must not mutate them.
    preserved = {} if exercise == "update" else {"W": runner.namespace["W"], "b": runner.namespace["b"]}
    for name, value in (preserved | {"a": arguments["a"]} if exercise == "deltas" else preserved).items():
        if len(value) != len(case.reference[name]) or not all(
            map(are_close, value, case.reference[name], strict=True)
        ):
            raise SubmissionError(
                f"{function_name} changes {name}, which the rest of the program still needs.", 0
            )

    for actual_array, expected_array in zip(actual, expected, strict=True):
        if not are_close(actual_array.values, expected_array.values):
            tracking_runner = FunctionRunner(track_values=True)
            tracking_runner.call(code, function_name, case.get_provided_names(), case.get_arguments(exercise))
            entry = explain_mismatch(exercise, case, actual_array, expected_array, tracking_runner)
            name, line = expected_array.name, entry["line"]
            summary = f"{name} goes wrong on line {line}." if line else f"{name} goes wrong."
            return Report("wrong", summary, [entry])
    return None
