"""Test private seeds, set identifiers, and the command's output directory."""

import itertools
import json
import re
from pathlib import Path

import pytest

from tests.homework.test_sheets import generate_sheets, render_file
from xorcore.homework.files import FILE_WRITERS, render_json
from xorcore.homework.generation import Homework, get_default_experiment
from xorcore.homework.seeds import SEED_FILE, parse_seed

PRIVATE_SEED = "0123456789abcdef" * 2
SET_ID = re.compile(r"\b[B-Z]{3}-[B-Z]{3}\b")


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def read_set_ids(directory):
    """Return the identifiers in each of the set's files that is present."""
    paths = [directory / name for name in FILE_WRITERS]
    return {path.name: {*SET_ID.findall(path.read_text("utf-8"))} for path in paths if path.exists()}


@pytest.fixture
def run_homework(command, tmp_path):
    def run(*options, students="ann\nbo", directory="out"):
        (class_list := tmp_path / "class.txt").write_text(students, "utf-8")
        return command("homework", tmp_path / directory, "--students", class_list, "--json", *options)

    return run


def test_sheet_for_a_private_seed_is_stable_across_machines_and_releases():
    (sheet,) = generate_sheets(
        ["ann"], Homework(get_default_experiment(), seed=parse_seed(f"KXT-PRM {PRIVATE_SEED.upper()} "))
    )
    assert (sheet["set"], sheet["experiment"]["weights"]) == (
        "MDS-HCJ",
        [[[1.2, -0.5, -0.4], [0.5, -1.4, -0.7]], [[0.3, -1.5, -0.1]]],
    )


@pytest.mark.parametrize("seed", [PRIVATE_SEED, 48213907])
@pytest.mark.parametrize("writer", [*FILE_WRITERS.values(), render_json])
def test_every_file_has_the_set_id_for_each_student_and_not_the_seed(writer, seed):
    homework = Homework(get_default_experiment(), seed=seed)
    text = render_file(writer, ["ann", "bo", "cy"], homework)
    assert text.count(homework.set_id) >= 3
    assert str(seed) not in text


def test_set_id_changes_with_every_input_of_the_answer_key():
    default_experiment = get_default_experiment()
    sets = [
        Homework(default_experiment),
        Homework(default_experiment, "plus"),
        Homework(default_experiment, seed=2),
    ]
    sets += [
        Homework(default_experiment.apply_edits(edit)) for edit in ({"learning_rate": 3}, {"data": "and"})
    ]
    assert len({homework.set_id for homework in sets}) == len(sets)
    assert Homework(default_experiment.apply_edits({"max_epochs": 5})).set_id == sets[0].set_id


@pytest.mark.host_only
def test_each_directory_gets_a_random_seed_and_reuses_it_for_a_late_student(run_homework, tmp_path):
    first, other = json.loads(run_homework().out), json.loads(run_homework(directory="other").out)
    assert first[0]["experiment"] not in (other[0]["experiment"], generate_sheets(["ann"])[0]["experiment"])
    extended_result = run_homework(students="ann\ncy\nbo")
    assert json.loads(extended_result.out)[::2] == first
    assert "xorcore:" not in extended_result.err
    _, line = (tmp_path / "out" / SEED_FILE).read_text().splitlines()
    set_id, seed = line.split()
    assert (set_id, len(seed)) == (first[0]["set"], 32)
    assert seed not in extended_result.out + extended_result.err
    assert json.loads(run_homework("--seed", seed, directory="copy").out) == first


@pytest.mark.host_only
def test_replacing_a_set_warns_and_keeps_the_earlier_seed(run_homework, tmp_path):
    run_homework("--seed", PRIVATE_SEED)
    replaced = run_homework("--seed", 0)
    assert "changed or removed the earlier keys of 2 students" in replaced.err
    assert "The seed 0 can be guessed" in replaced.err
    assert PRIVATE_SEED in (tmp_path / "out" / SEED_FILE).read_text()
    assert run_homework().out == replaced.out


@pytest.mark.host_only
def test_keys_with_no_stored_seed_are_replaced_only_by_the_same_keys(run_homework, tmp_path):
    from xorcore.cli.homework_directory import MANIFEST_FILE
    from xorcore.publish.writing import write_directory

    files = {name: render_file(writer, ["ann", "bo"]) for name, writer in FILE_WRITERS.items()}
    files["answers.csv"] = re.sub(
        r",[^,]*\r\n", "\r\n", files["answers.csv"]
    )  # Release f24371b has no set column.
    write_directory(tmp_path / "out", {name: text.encode() for name, text in files.items()}, MANIFEST_FILE)
    before = read_directory(tmp_path / "out")
    assert "--seed 1 unless" in run_homework().err
    assert run_homework("--seed", 2).status == run_homework("--seed", 1, students="cy").status == 2
    assert read_directory(tmp_path / "out") == before
    assert json.loads(run_homework("--seed", 1).out) == generate_sheets(["ann", "bo"])
    assert json.loads(run_homework(students="ann\nbo\ncy").out) == generate_sheets(["ann", "bo", "cy"])


@pytest.mark.host_only
@pytest.mark.parametrize("text", ["", "my own notes\n", "KXT-PRM 0123456789abcdef\n"])
def test_corrupt_seed_file_is_rejected_and_left_unchanged(run_homework, tmp_path, text):
    run_homework()
    (tmp_path / "out" / SEED_FILE).write_text(text)
    before = read_directory(tmp_path / "out")
    assert run_homework().status == 2
    assert read_directory(tmp_path / "out") == before


@pytest.mark.host_only
@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(28, "No space left on device")], ids=repr)
def test_interruption_at_any_step_leaves_one_consistent_set(run_homework, tmp_path, monkeypatch, error):
    directory = tmp_path / "out"
    run_homework("--seed", 1)
    (directory / "notes.txt").write_text("mine")
    names = read_directory(directory).keys()

    def inject_failure(method, countdown):
        def call_then_fail(*arguments):
            method(*arguments)
            # This is the state that a killed process would leave.
            set_ids = read_set_ids(directory)
            assert len(set().union(*set_ids.values())) <= 1
            assert "sheets.html" not in set_ids or set_ids.keys() == FILE_WRITERS.keys()
            if not next(countdown):
                raise error

        return call_then_fail

    for step in itertools.count():
        countdown = itertools.count(step, -1)
        with monkeypatch.context() as patch:
            for name in ("replace", "write_bytes"):
                patch.setattr(Path, name, inject_failure(getattr(Path, name), countdown))
            status = run_homework("--seed", step + 2).status
        assert read_directory(directory).keys() == names
        if status == 0:
            break
        set_ids = read_set_ids(directory)
        assert run_homework().status == 0
        assert read_set_ids(directory) == set_ids
        run_homework("--seed", 1)
    assert step > 3 * len(FILE_WRITERS)
    assert (directory / "notes.txt").read_text() == "mine"
