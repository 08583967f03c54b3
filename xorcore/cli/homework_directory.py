"""The output directory of `xorcore homework`: one set's files, and the seed of every set written there."""

import csv
import io
import os
from pathlib import Path

from ..errors import InputError
from ..formatting import format_count
from ..homework.files import FILE_WRITERS
from ..homework.generation import Homework
from ..homework.seeds import SEED_FILE, SEED_FILE_HEADER, Seed, format_seed_line, parse_seed
from ..problems.data_sources import read_file
from ..publish.writing import check_replaceable, make_conflict_error, write_directory

MANIFEST_FILE = ".written-by-xorcore.txt"
SHEETS_FILE, ANSWERS_FILE = "sheets.html", "answers.csv"


def read_stored_seed(directory: Path) -> Seed | None:
    """Return the seed of the set in `directory`, or else the last one in its seed file, if it has that file.

    The two differ after a write that failed, because a seed is stored before its set is.
    """
    path = directory / SEED_FILE
    if not os.path.lexists(path):
        return None
    lines = [line.split() for line in read_file(path).splitlines() if line.strip() and line[0] != "#"]
    if not lines or any(len(line) != 2 for line in lines):
        raise InputError(
            f"Each line of {path} must be a set’s identifier and its seed. Restore it, or move it."
        )
    set_ids = {row.get("set") for row in read_answer_rows(directory)}
    return parse_seed(next((seed for set_id, seed in lines if set_id in set_ids), lines[-1][1]))


def has_unseeded_set(directory: Path) -> bool:
    """Return whether the directory holds homework that cannot be regenerated from a stored seed."""
    is_written = (directory / MANIFEST_FILE).exists() and any(
        (directory / name).exists() for name in FILE_WRITERS
    )
    return is_written and not (directory / SEED_FILE).exists()


def parse_rows(content: bytes) -> list[dict[str, str]]:
    return [*csv.DictReader(io.StringIO(content.decode("utf-8-sig")))]


def read_answer_rows(directory: Path) -> list[dict[str, str]]:
    path = directory / ANSWERS_FILE
    return parse_rows(path.read_bytes()) if path.exists() else []


def list_keys(rows: list[dict[str, str]]) -> set[frozenset[tuple[str, str]]]:
    """Return each student's id and answers. The `set` column is omitted, because older files lack it."""
    return {frozenset(cell for cell in row.items() if cell[0] != "set") for row in rows}


def check_directory(directory: Path) -> None:
    """Raise InputError if writing a set would replace anything that xorcore did not write."""
    if directory.exists() and not directory.is_dir():
        raise make_conflict_error(directory)
    for name in [MANIFEST_FILE, *FILE_WRITERS]:
        check_replaceable(directory / name, directory / MANIFEST_FILE)


def store_seed(directory: Path, homework: Homework) -> None:
    """Append the set's line to the seed file, so that no earlier seed is ever lost."""
    path, line = directory / SEED_FILE, format_seed_line(homework.set_id, homework.seed)
    previous = read_file(path) if path.exists() else SEED_FILE_HEADER
    if previous.endswith(line):
        return
    directory.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".{path.name}.xorcore-unfinished")
    staged.touch(mode=0o600)
    with staged.open("wb") as file:
        file.write(f"{previous.rstrip()}\n{line}".encode())
        file.flush()
        os.fsync(file.fileno())
    staged.replace(path)


def write_set(directory: Path, homework: Homework, files: dict[str, bytes]) -> list[str]:
    """Store the seed and replace the set with `files`. Return warnings about keys that this replaces."""
    previous_keys = list_keys(read_answer_rows(directory))
    lost_keys = previous_keys - list_keys(parse_rows(files[ANSWERS_FILE]))
    if lost_keys and lost_keys == previous_keys and has_unseeded_set(directory):
        raise InputError(
            f"This would replace every key in {directory} with a different one, and the seed of those keys "
            "is not stored. Give the --seed, the experiment and the ids that made them, or another directory."
        )
    store_seed(directory, homework)
    # The sheets go last, so that they are never present without their keys.
    write_directory(
        directory, dict(sorted(files.items(), key=lambda file: file[0] == SHEETS_FILE)), MANIFEST_FILE
    )
    warning = f"This changed or removed the earlier keys of {format_count(len(lost_keys), 'student')}."
    return [warning] if lost_keys else []
