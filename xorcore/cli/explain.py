"""`xorcore explain`: print one update's arithmetic, as text or as Markdown with LaTeX."""

import argparse

from ..exporting.step_formatting import format_step_markdown, format_step_text, typeset_steps
from ..history import History
from ..teaching.steps import DELTA_SIGNS
from ..teaching.steps.selection import build_worked_steps
from .arguments import add_experiment_arguments, read_request


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--epoch", type=int, default=1, metavar="N", help="counted from 1; default: 1")
    parser.add_argument(
        "--row", type=int, metavar="R", help="the table row, counted from 1; default: the first"
    )
    parser.add_argument(
        "--decimals", type=int, default=4, choices=range(4, 13), metavar="4…12", help="default: 4"
    )
    parser.add_argument(
        "--delta",
        choices=list(DELTA_SIGNS),
        default="minus",
        help="δ is minus ∂E/∂z (Rumelhart, Mitchell, Fausett) or plus (Bishop, Nielsen); default: minus",
    )
    parser.add_argument(
        "--markdown", action="store_true", help="write Markdown with LaTeX, for an answer key"
    )
    add_experiment_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    history = History(read_request(arguments).build_experiment())
    title, steps = build_worked_steps(history, arguments.epoch, arguments.row, arguments.delta)
    print("# " * arguments.markdown + title)
    for step in typeset_steps(steps, arguments.decimals):
        print(format_step_markdown(step) if arguments.markdown else format_step_text(step))
