"""The `xorcore` command. Each subcommand is a module that defines `add_arguments` and `run`."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn, TextIO

from .. import __version__
from ..errors import InputError
from .terminal import show_progress

COMMANDS = {
    "serve": "Open the page on this machine.",
    "site": "Write the page as files to publish.",
    "train": "Train one network and show what it learned.",
    "explain": "Show the arithmetic of one update.",
    "crowd": "Train the same experiment from many seeds.",
    "check": "Check your own backpropagation, and find the wrong line.",
    "homework": "Generate a different exercise for each student.",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with the arguments `argv`, which default to those of the process. Return the exit
    status.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Legacy encodings have no η, → or minus sign.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = 0
    try:
        status = run_command(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except InputError as error:
        print(f"xorcore: {error.format_for('command')}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        show_progress()
        return 130
    except BrokenPipeError:  # This happens after `| head`, for example.
        discard_output(sys.stdout, sys.stderr)
    except OSError as error:  # This happens on a full disk, for example.
        try:
            sys.stdout.flush()
        except OSError:
            discard_output(sys.stdout)
        print(f"xorcore: {error.strerror}.", file=sys.stderr)
        return 1
    return status


def run_command(tokens: Sequence[str]) -> int:
    """Run the subcommand named by the first of `tokens`, importing no other, and return its exit status."""
    parser = Parser(prog="xorcore", description="XOR Lab: watch backpropagation learn.")
    parser.add_argument("--version", action="version", version=f"xorcore {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    name = parser.parse_args(tokens[:1]).command

    command, parser = (
        import_module(f".{name}", __name__),
        Parser(f"xorcore {name}", description=COMMANDS[name]),
    )
    command.add_arguments(parser)
    return command.run(parser.parse_args([normalize_flag(token) for token in tokens[1:]])) or 0


def normalize_flag(token: str) -> str:
    """Return `token` with hyphens in a flag's name, so that `--learning_rate` is accepted too."""
    return re.sub(r"^--\w+", lambda flag: flag[0].replace("_", "-"), token)


def discard_output(*streams: TextIO) -> None:
    """Redirect `streams` to the null device, so that Python's flush at exit does not fail again."""
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
