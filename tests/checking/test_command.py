"""Tests of `xorcore check` and `xorcore.check`, which run the program in a child process."""

import json

import pytest

import xorcore
from tests.checking.mutations import PROGRAMS, apply_mutations, parse_mutations

pytestmark = pytest.mark.host_only


@pytest.fixture
def run_check(command, tmp_path):
    def run_command(content, *flags):
        path = tmp_path / "my program.py"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return command("check", path, *flags)

    return run_command


def test_correct_program_with_bom_and_crlf_is_accepted(run_check):
    source = "\ufeff" + PROGRAMS["worked_example"].replace("\n", "\r\n")
    status, stdout, _ = run_check(source, "--json")
    assert (status, json.loads(stdout)["verdict"]) == (0, "right")
    assert json.loads(stdout) == xorcore.check(source).as_json()


def test_mistake_is_printed_with_its_line(run_check):
    status, stdout, _ = run_check(apply_mutations(next(parse_mutations("worked_example"))))
    assert status == 1
    assert "Line 10: Raw error backpropagated" in stdout
    assert "It should be" in " ".join(stdout.split())


@pytest.mark.parametrize(
    ("content", "expected_text"), [(b" \n", "empty"), ("x = 1".encode("utf-16"), "UTF-8")]
)
def test_empty_or_non_utf8_file_is_an_input_error(run_check, content, expected_text):
    status, stdout, stderr = run_check(content)
    assert (status, stdout) == (2, "")
    assert expected_text in stderr


def test_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(xorcore.InputError, match="Cannot read"):
        xorcore.check(tmp_path / "absent.py")


def test_blocked_program_is_killed_after_the_timeout(run_check, monkeypatch):
    monkeypatch.setattr("xorcore.api.child_process.TIMEOUT_SECONDS", 0.5)
    status, stdout, _ = run_check("import threading\nthreading.Event().wait()")
    assert (status, "stopped after" in stdout) == (1, True)


def test_program_that_exits_the_interpreter_is_unsure(run_check):
    status, stdout, _ = run_check("import os\nos.write(1, b'noise')\nos._exit(0)", "--json")
    assert (status, json.loads(stdout)["verdict"]) == (1, "unsure")
