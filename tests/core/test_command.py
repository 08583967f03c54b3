import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import xorcore
from tests.published_files import parse_opening
from xorcore.experiment import SETTINGS
from xorcore.experiment.setting_types import Boolean

pytestmark = pytest.mark.host_only
ROOT = Path(__file__).parent.parent.parent


def test_train_prints_the_result_and_the_table(command):
    status, out, err = command("train", "xor", "--encoding", "bipolar")
    assert (status, err) == (0, "")
    assert out.startswith("Solved in 1,162 epochs, E = 0.0100\n")
    assert re.search(r"-1 +1 +1 +0\.9\d+ +correct", out)


def test_json_output_matches_the_library(command):
    status, out, _ = command(
        "train", "--hidden", "3,2", "--learning-rate", "0,5", "--shuffle", "--momentum", 0.9, "--json"
    )
    run, report = xorcore.train(hidden=[3, 2], learning_rate=0.5, shuffle=True, momentum=0.9), json.loads(out)
    assert status == 0
    for field in ("solved", "epochs", "error", "outputs", "weights", "data", "diagnosis"):
        assert report[field] == getattr(run, field)


def test_an_unsolved_run_still_exits_0(command):
    status, out, _ = command("train", "--hidden", "none", "--max-epochs", 50)
    assert status == 0
    assert out.startswith("Not solved after 50 epochs")


def test_flags_override_an_experiment_file(command, tmp_path):
    file = tmp_path / "week 3.json"
    file.write_text('\ufeff{"hidden": [2], "seed": 2}', "utf-8")
    assert json.loads(command("train", file, "--encoding", "bipolar", "--json").out)["epochs"] == 1162


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["train", "--momentum", "2"], "--momentum cannot be '2'"),
        (["train", "--nonsense", "2"], "--nonsense. See xorcore train --help"),
        (["train", ROOT / "tests/cases/tables/plain.csv"], "xorcore train --data"),
        (["train", "perceptron", "--gradients"], "no gradient"),
        (["site", "unwritten.html", "--lesson", "biasses"], "one-neuron, hidden-layer"),
        (["train", "missing.json"], "Cannot read missing.json"),
        (["train", "xorr"], "example cannot be 'xorr'"),
        (["train", "--data", "missing.csv"], "Cannot read missing.csv"),
        (["train", "--targets", "y"], "needs --data FILE"),
        (["explain", "xor", "--epoch", "795"], "ends after 794"),
        (["explain", "xor", "--epoch", "0"], "count from 1"),
        (["explain", "xor", "--row", "5"], "rows 1 to 4"),
        ([], "COMMAND"),
    ],
)
def test_bad_input_exits_2_with_one_message(command, arguments, expected_message):
    status, out, err = command(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert expected_message in err


@pytest.mark.parametrize("name", ["serve", "site", "train", "explain", "crowd", "check", "homework"])
def test_help(command, capsys, name):
    with pytest.raises(SystemExit):
        command(name, "--help")
    assert f"usage: xorcore {name}" in capsys.readouterr().out


def test_explain_gives_mazurs_numbers_as_text_and_as_markdown(command):
    text = command("explain", "mazur", "--epoch", 1, "--row", 1, "--decimals", 9).out
    for published in ("0.593269992", "0.298371109", "0.358916480", "0.149780716"):
        assert published in text
    markdown = command("explain", "mazur", "--markdown").out
    assert r"\frac{1}{1+{e}^{-0.3775}} \\  &= 0.5933" in markdown
    assert "| h1 → y1 | 0.4000 | -0.0411 | 0.3589 |" in markdown


def test_column_names_are_escaped_in_markdown(command):
    data = {"inputs": [[1]], "targets": [[1]], "input_names": ["<b>$a_1}"]}
    markdown = command("explain", "--data", json.dumps(data), "--markdown").out
    assert "<b>" not in markdown
    assert r"\lt \text{b}\gt \$\text{a}\_\text{1}\}" in markdown


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_is_printed_to_a_terminal():
    import pty

    primary_fd, secondary_fd = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "xorcore", "train"],
        stderr=secondary_fd,
        stdout=secondary_fd,
        cwd=ROOT,
        check=True,
    )
    assert re.match(r"\repoch [\d,]+ of 20,000, E = ", os.read(primary_fd, 4096).decode(errors="replace"))


def test_the_page_starts_without_importing_its_panels():
    code = "import sys, xorcore.rpc.run, xorcore.rpc.player; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert not re.findall(r"xorcore\S*\.(multirun|diagnosis|lessons|reading|exporting)", loaded)


@pytest.mark.parametrize(
    ("name", "forbidden_pattern"),
    [("cli", "numpy"), ("cli.train", r"xorcore\.(?:publish|homework|multirun|checking)")],
)
def test_a_command_starts_without_importing_the_others(name, forbidden_pattern):
    code = f"import sys, xorcore.{name}; print(*sys.modules)"
    assert not re.findall(
        forbidden_pattern, subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    )


def test_flags_accept_underscores(command):
    assert command("train", "--max_epochs", 3, "--learning_rate=2") == command(
        "train", "--max-epochs", 3, "--learning-rate", 2
    )


def test_the_runs_flag_accepts_default(command):
    assert command("crowd", "--runs", "default", "--max-epochs", 0) == command("crowd", "--max-epochs", 0)


def test_homework_on_tabular_data_keeps_the_default_network(command, tmp_path):
    (ids := tmp_path / "ids.txt").write_text("s1\ns2\n")
    (table := tmp_path / "curve.csv").write_text("x,y\n" + "".join(f"{x},{x * x}\n" for x in range(40)))
    status, out, _ = command("homework", tmp_path / "set", "--students", ids, "--data", table, "--json")
    assert (status, json.loads(out)[0]["experiment"]["hidden"]) == (0, [2])


def run_subprocess(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "xorcore", *arguments], cwd=ROOT, check=False, **options)


@pytest.mark.parametrize("arguments", [["explain"], ["train", "--help"]])
def test_output_is_utf_8_whatever_the_locale(arguments):
    result = run_subprocess(*arguments, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, result.stderr) == (0, b"")
    assert "−" in result.stdout.decode("utf-8")


def test_a_closed_pipe_ends_the_command_quietly():
    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    result = run_subprocess(
        "train", "--data", "tests/cases/tables/plain.csv", stdout=write_fd, stderr=write_fd
    )
    os.close(write_fd)
    assert result.returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_exits_1_with_one_message():
    with Path("/dev/full").open("w") as full:
        result = run_subprocess("train", stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (1, "xorcore: No space left on device.\n")


def test_the_table_keeps_the_digits_of_large_and_small_numbers(command):
    data = {"inputs": [[1234567], [2]], "targets": [[1250001, 0.00002], [3, 0.00001]]}
    out = command("train", "--data", json.dumps(data), "--scale-targets", "--max-epochs", 0).out
    assert re.search(r"1234567 +1250001 +\S+ +2e-05 +0\.0000\d{4}", out)


def test_a_seed_sweep_labels_each_variant_with_its_first_seed(command):
    out = command("crowd", "--runs", 2, "--max-epochs", 1, "--sweep", "seed", 1, 50).out
    assert re.findall(r"seeds from (\d+)", out) == ["1", "50"]


def test_an_out_of_range_number_is_reported_with_its_line(command, tmp_path):
    (file := tmp_path / "far.csv").write_text("a,y\n2,0\n1e15,1\n")
    assert "line 3, column a is “1e15”, which is too large" in command("train", "--data", file).err


@pytest.mark.parametrize("targets", [[], ["--targets", "y"]])
def test_columns_can_be_ignored(command, tmp_path, targets):
    (file := tmp_path / "notes.csv").write_text("day,a,y,note\n2020-01-01,3,0,dry\n2020-01-02,4,1,wet\n")
    _, out, err = command("train", "--data", file, "--ignore", "day,4", *targets, "--max-epochs", 0, "--json")
    assert json.loads(out)["data"] == {"inputs": [[3], [4]], "targets": [[0], [1]]}
    assert "Column 4 (note) is ignored, as requested." in err


def test_a_new_table_resets_input_scaling(command, tmp_path):
    file, table = tmp_path / "old.json", ROOT / "tests" / "cases" / "tables" / "plain.csv"
    file.write_text('{"scale_inputs": true}')
    assert command("train", file, "--data", table, "--json") == command("train", "--data", table, "--json")


def test_the_version_flag_prints_the_version(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        command("--version")
    assert capsys.readouterr().out == f"xorcore {xorcore.__version__}\n"


@pytest.mark.parametrize(
    "key", [key for key, setting in SETTINGS.items() if isinstance(setting.value_type, Boolean)]
)
def test_a_boolean_flag_does_not_consume_the_experiment_argument(command, key, tmp_path):
    flag, file = f"--{key.replace('_', '-')}", tmp_path / "mine.json"
    file.write_text('{"example": "mazur"}')

    def train_weights(*arguments):
        status, out, _ = command("train", "--json", "--max-epochs", 3, "--max-error", 9, *arguments)
        assert status == 0
        return json.loads(out)["weights"]

    assert train_weights(flag, "mazur") == train_weights(flag, file) == train_weights("mazur", flag, "true")
    assert train_weights(flag, "false", "mazur") == train_weights("mazur", f"{flag}=no")
    assert "true or false" in command("train", flag, "maybe").err


def test_a_site_that_cannot_be_written_exits_1(command, built_site, tmp_path):
    (tmp_path / "file").touch()
    for name in ("lab", "lab.html"):
        status, _, err = command("site", tmp_path / "file" / name)
        assert status == 1
        assert err.startswith("xorcore: Cannot write the site")


def test_a_site_opens_on_its_files_epoch(command, built_site, tmp_path):
    (tmp_path / "mine.json").write_text('{"example": "xor", "at": 77}')
    assert command("site", tmp_path / "lab", "--experiment", tmp_path / "mine.json").status == 0
    assert parse_opening((tmp_path / "lab" / "opening.js").read_text("utf-8"))["opening"]["at"] == 77
