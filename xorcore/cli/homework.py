"""`xorcore homework`: generate a different sheet for each student, with its answer key."""

import argparse
import sys
from pathlib import Path

from ..errors import InputError
from ..experiment import Experiment
from ..homework.files import FILE_WRITERS, render_json
from ..homework.generation import Homework, get_default_experiment
from ..homework.roster import read_roster
from ..homework.seeds import SEED_FILE, Seed, generate_seed, parse_seed, warn_if_guessable
from ..problems.data_sources import read_file
from ..teaching.steps import DELTA_SIGNS
from .arguments import add_experiment_arguments, read_request
from .homework_directory import check_directory, has_unseeded_set, read_stored_seed, write_set


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no EXPERIMENT, the network is 2-2-1 and the learning rate is 2."
    parser.add_argument(
        "output_directory", metavar="DIRECTORY", help=f"where to write {', '.join(FILE_WRITERS)}"
    )
    parser.add_argument("--students", required=True, metavar="FILE", help="a class list: one id on each line")
    parser.add_argument("--json", action="store_true", help="also print every sheet and its answers as JSON")
    parser.add_argument(
        "--delta", choices=list(DELTA_SIGNS), default="minus", help="δ is minus ∂E/∂z (the default) or plus"
    )
    seed_group = parser.add_argument_group("the set", conflict_handler="resolve")
    # With nargs="?", argparse may treat EXPERIMENT as absent when it reaches --students.
    add_experiment_arguments(parser).nargs = None
    seed_group.add_argument(  # This replaces the flag of the `seed` setting.
        "--seed",
        metavar="VALUE",
        help=f"The random seed of all the sheets. "
        f"Default: the one in DIRECTORY/{SEED_FILE}, or else a random one.",
    )
    parser.usage = "%(prog)s DIRECTORY --students FILE [EXPERIMENT] [options] [--SETTING VALUE]…"


def choose_seed(seed_text: str | None, directory: Path, experiment: Experiment) -> Seed:
    """Return the seed in `seed_text`, or else the one stored in `directory`, or else a random one."""
    stored_seed = read_stored_seed(directory)
    if seed_text is not None:
        return parse_seed(seed_text)
    if has_unseeded_set(directory):
        raise InputError(
            f"{directory} holds homework but no {SEED_FILE}. To keep its sheets, give the seed that made "
            f"them, which in earlier releases was --seed {experiment.values['seed']} unless you chose "
            "another. For a new set, give another directory."
        )
    return generate_seed() if stored_seed is None else stored_seed


def run(arguments: argparse.Namespace) -> None:
    roster, directory = read_roster(read_file(arguments.students)), Path(arguments.output_directory)
    request = read_request(arguments)
    seed_text = request.flags.pop("seed", None)
    experiment = request._replace(base=request.base or get_default_experiment()).build_experiment()
    check_directory(directory)
    homework = Homework(experiment, arguments.delta, choose_seed(seed_text, directory, experiment))
    batches = list(homework.generate_sheets(roster.students))
    files = {name: "".join(write(homework, batches)).encode() for name, write in FILE_WRITERS.items()}
    try:
        warnings = write_set(directory, homework, files)
    except OSError as error:
        raise OSError(error.errno, f"Cannot write the homework to {directory}: {error.strerror}") from error
    print(
        roster.describe(),
        f"Wrote set {homework.set_id} as {', '.join(FILE_WRITERS)} in {directory}",
        f"Its seed is in {SEED_FILE}. Keep that file, and give students only their sheets.",
        sep="\n",
        file=sys.stderr if arguments.json else sys.stdout,
    )
    for warning in [*warnings, *warn_if_guessable(homework.seed)]:
        print(f"xorcore: {warning}", file=sys.stderr)
    if arguments.json:
        sys.stdout.writelines(render_json(homework, batches))
