"""Tests of a program's execution environment, and of the reports for programs that fail to run."""

import random
import sys

import numpy as np
import pytest

from tests.checking.mutations import PROGRAMS
from xorcore.checking import check_source
from xorcore.checking.tracing import Program

pytestmark = pytest.mark.usefixtures("short_runs")


@pytest.mark.parametrize(
    ("source", "line", "expected_text"),
    [
        ("x = 1\nprint 'x'", 2, "Python 2"),
        ("for i in xrange(3): pass", 1, "Python 2"),
        ("x = 1\ny = (2,", 2, "syntax error"),
        ("import torch\nimport torch.nn as nn\nclass Net(nn.Module): pass", 3, "framework torch"),
        ("from my_layers import Dense\nDense(2)", 2, "another file or package, my_layers"),
        ("from my_layers import *", 1, "my_layers"),
        ("import numpy as np\nnp.loadtxt('no-such-table.csv')", 2, "another file. See line 2"),
        ("def f():\n    return 1 / 0\nf()", 2, "ZeroDivisionError"),
        ("def f(): f()\nf()", 1, "RecursionError"),
        ("raise KeyboardInterrupt", 1, "KeyboardInterrupt"),
    ],
)
def test_exception_is_explained_with_its_line(source, line, expected_text):
    report = check_source(source)
    assert (report.verdict, report.error["line"]) == ("unsure", line)
    assert expected_text in report.summary


@pytest.mark.parametrize(
    "source",
    [
        "while True: print('again')",
        "while True:\n    try: x = input('> ')\n    except: pass",
        "import itertools\nsum(1.0 for _ in itertools.count())",
    ],
)
def test_infinite_loop_is_stopped(source, monkeypatch):
    monkeypatch.setattr("xorcore.checking.tracing.library_adapter.TRACE_TIMEOUT_SECONDS", 0.05)
    report = check_source(source)
    assert (report.verdict, report.stopped, report.error) == ("unsure", True, None)
    assert len(report.output) <= 20_000


def test_plotting_sleep_and_input_do_not_block():
    report = check_source(
        "import time, matplotlib.pyplot as plt\n"
        "figure, (left, right) = plt.subplots(1, 2)\n"
        "line, = left.plot([1]); plt.show(); time.sleep(1000)\n"
        "try: import no_such_package\n"
        "except ImportError: print(input('Rate? '))\n"
        "exit()"
    )
    assert (report.output, report.error, report.stopped) == ("Rate? 1\n1\n", None, False)


def test_random_generators_are_seeded_and_then_restored():
    source = (
        "import random, time, numpy as np\n"
        "random.seed(); np.random.seed(int(time.time()))\n"
        "print(random.random(), random.Random().random(), np.random.rand())\n"
        "print(np.random.default_rng().random(), np.random.RandomState().rand())"
    )
    initial_state = random.getstate(), np.random.get_state()[1].tolist(), sys.stdout, np.random.default_rng
    first_report = check_source(source)
    assert first_report.error is None
    assert first_report.output == check_source(source).output
    assert initial_state == (
        random.getstate(),
        np.random.get_state()[1].tolist(),
        sys.stdout,
        np.random.default_rng,
    )


def test_file_is_written_once_with_untraced_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_source(
        "import numpy as np\nnp.save('w.npy', np.ones(2))\nprint(0.5, file=open('log.txt', 'a'), flush=True)"
    )
    assert np.load("w.npy").tolist() == [1, 1]
    assert (tmp_path / "log.txt").read_text() == "0.5\n"


def test_standard_deviation_is_traced():
    tape, _ = Program("import numpy as np\nnp.array([[1.0], [5.0]]).std(axis=0)").trace()
    assert (tape.nodes[-1].operation, tape.nodes[-1].value) == ("sqrt", 2)


def test_exception_after_training_is_reported_with_the_verdict():
    report = check_source(PROGRAMS["scalars"].replace("3000", "1") + "print(weigths)")
    assert (report.verdict, report.error["line"]) == ("right", 25)
    assert "NameError" in report.summary
