"""`xorcore check`: verify the user's implementation of backpropagation."""

import argparse
import json
from pathlib import Path

from ..api.child_process import TIMEOUT_SECONDS
from ..api.program import check
from ..checking import Report
from ..checking.printout import generate_starter_code
from .terminal import print_paragraph

HELP = (
    "The program is run as `python` would run it, with your permissions, so check only what you would run. "
    f"It is stopped after {TIMEOUT_SECONDS} seconds at most. "
    "The exit status is 0 if it is correct, 2 for bad input, and otherwise 1."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = HELP
    source_group = parser.add_mutually_exclusive_group(required=True)
    source_group.add_argument(
        "program", nargs="?", help="a Python file, unchanged; or, with --experiment, a printout"
    )
    source_group.add_argument(
        "--start", metavar="LANGUAGE", help="print the lab's starter code in this language, such as Java"
    )
    parser.add_argument(
        "--experiment",
        help="run nothing, and check the weights printed after one epoch from this experiment: "
        "a JSON file, an example, or the word start for the starter code's",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.start is not None:
        print(generate_starter_code(arguments.start), end="")
        return 0
    report = check(Path(arguments.program), arguments.experiment)
    if arguments.json:
        print(json.dumps(report.as_json(), allow_nan=False))
    else:
        print_report(report)
    return 0 if report.verdict == "right" else 1


def print_report(report: Report) -> None:
    print_paragraph(f"Unsure. {report.summary}" if report.verdict == "unsure" else report.summary)
    for mistake in report.mistakes:
        print(f"\nLine {mistake['line']}: {mistake['title']}" if mistake["line"] else f"\n{mistake['title']}")
        print_paragraph(mistake["message"])
        if mistake["yours"] is not None and mistake["right"] is not None:
            actual, expected = mistake["yours"], mistake["right"]
            print_paragraph(f"You have {actual:.6g} for {mistake['quantity']}. It should be {expected:.6g}.")
        print_paragraph(f"It should compute: {mistake['should']}")
        if mistake["cost"]:
            print_paragraph(mistake["cost"])
        if related := mistake["related_lines"]:
            numbers = ", ".join(map(str, related))
            print(f"See also lines {numbers}." if len(related) > 1 else f"See also line {numbers}.")
    if report.error and report.verdict == "wrong":
        print()
        print_paragraph(f"It stops on line {report.error['line']} with {report.error['message']}")
    if report.diagnosis:
        print()
        print_paragraph(f"With correct updates: {report.diagnosis['message']}")
