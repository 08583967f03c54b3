"""Declare the command-line arguments that specify an experiment, and build the experiment from them."""

import argparse
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ..api.experiment_files import is_file_name, read_experiment
from ..errors import InputError
from ..experiment import SETTINGS, Experiment
from ..experiment.examples import load_examples
from ..experiment.setting_types import Boolean
from ..experiment.settings import GROUPS
from ..experiment.switching import make_table_edits
from ..problems.builtin import POINT_GENERATORS, TRUTH_TABLES
from ..problems.data_sources import READER_OPTIONS, read_data
from ..problems.reading.separators import SEPARATORS
from ..problems.table import Table

COLUMN_FLAGS = {
    "targets": "the target columns, by name or number",
    "ignore": "columns to ignore",
    "categories": "categorical columns, even if their values are numbers",
    "numbers": "numeric columns, even if their values look like classes",
}


class ExperimentRequest(NamedTuple):
    """The parts of a command line that specify an experiment."""

    base: Experiment | None  # This is the named file or example, if any.
    table: Table | None  # This is read from --data FILE.
    flags: dict[str, str]  # These are the unparsed values, by setting key.

    def build_experiment(self) -> Experiment:
        edits = {key: SETTINGS[key].parse(text) for key, text in self.flags.items()}
        if self.table:
            edits = make_table_edits(self.table, edits, keep_settings=self.base is not None)
        return self.base.apply_edits(edits) if self.base else Experiment.from_settings(edits)


def add_experiment_arguments(parser: argparse.ArgumentParser) -> argparse.Action:
    """Add the EXPERIMENT argument, the table reader's flags and a flag per setting. Return EXPERIMENT's
    action.
    """
    parser.usage = "%(prog)s [EXPERIMENT] [options] [--SETTING VALUE]…"
    experiment_action = parser.add_argument(
        "experiment",
        metavar="EXPERIMENT",
        nargs="?",
        help=f"a JSON file, or an example: {', '.join(load_examples())}",
    )
    reader_group = parser.add_argument_group("with --data FILE, to override what is detected")
    for flag, text in COLUMN_FLAGS.items():
        reader_group.add_argument(f"--{flag}", metavar="COLUMNS", help=text)
    reader_group.add_argument("--separator", choices=SEPARATORS, help="the delimiter between cells")
    reader_group.add_argument(
        "--header", metavar="LINE", type=int, help="the line with the column names, or 0 for none"
    )
    for title, settings in GROUPS.items():
        group = parser.add_argument_group(title.lower())
        for setting in settings:
            sentences = [setting.help, f"Takes {setting.value_type.allowed_description}."]
            if setting.key == "data":
                sentences.append("Also takes a file with a table.")
            text = " ".join([*sentences, f"Default: {setting.default_text}."])
            flag_options: dict[str, Any] = (
                {"nargs": "?", "const": "true"} if isinstance(setting.value_type, Boolean) else {}
            )
            group.add_argument(
                setting.name.command, metavar="VALUE", help=text.replace("%", "%%"), **flag_options
            )
    return experiment_action


def recover_experiment_argument(arguments: argparse.Namespace) -> None:
    """Move an experiment's name from a Boolean flag to `arguments.experiment`, in place.

    Such a flag's value is optional, so argparse parses `--shuffle xor` as a flag with the value "xor".
    """
    for key, setting in SETTINGS.items():
        text = getattr(arguments, key)
        if arguments.experiment or not text or not isinstance(setting.value_type, Boolean):
            continue
        if not isinstance(setting.value_type.parse(text), bool) and (
            text in load_examples() or is_file_name(text)
        ):
            vars(arguments).update({"experiment": text, key: "true"})


def read_request(arguments: argparse.Namespace) -> ExperimentRequest:
    """Return the request in `arguments`, after reading the experiment and data files that they name."""
    recover_experiment_argument(arguments)
    flags = {key: text for key in SETTINGS if (text := getattr(arguments, key)) is not None}
    reader_options = {
        key: option for key in READER_OPTIONS if (option := getattr(arguments, key)) is not None
    }
    data, table = flags.get("data", "xor"), None
    if (
        data not in {*TRUTH_TABLES, *POINT_GENERATORS}
        and not data.lstrip().startswith("{")
        and is_file_name(data)
    ):
        reading = read_data(Path(flags.pop("data")), **reader_options)
        print(reading.describe(), end="\n\n", file=sys.stderr)
        table = reading.table
    elif reader_options:
        raise InputError(f"--{next(iter(reader_options))} says how to read a file, so it needs --data FILE.")
    name = arguments.experiment
    return ExperimentRequest(None if name is None else read_experiment(name).experiment, table, flags)
