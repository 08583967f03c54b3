"""Property: arithmetic adds up as displayed, on the page, in `xorcore explain` and in a notebook."""

import re
from collections.abc import Iterator, Sequence
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from random import Random
from typing import Any
from xml.etree import ElementTree

import pytest

import xorcore
from tests.teaching.test_steps import evaluate_text
from xorcore.teaching.steps.notation import as_text
from xorcore.teaching.steps.selection import build_worked_steps
from xorcore.viewmodels.arithmetic import describe_step

each_seed = pytest.mark.parametrize("seed", range(25))


def draw_case(seed: int) -> tuple[dict[str, Any], int, int]:
    """Return random settings, an epoch and a number of decimals."""
    random = Random(seed)
    choices: dict[str, list[Any]] = {
        "encoding": ["unipolar", "bipolar"],
        "activation": ["logistic", "tanh"],
    }
    methods: list[dict[str, Any]] = [
        {"learning_rate": random.choice([0.01, 0.5, 3])},
        {"batch_size": "all"},
        {"momentum": 0.9},
        *({"optimizer": name} for name in ("adam", "rprop", "levenberg_marquardt")),
    ]
    settings = {key: random.choice(values) for key, values in choices.items()} | random.choice(methods)
    settings |= {"seed": seed, "hidden": [2], "max_epochs": 6, "max_error": 0}
    return settings, random.randint(1, 3), random.choice([4, 4, 6, 9, 12])


def parse_decimal(text: str) -> Decimal:
    return Decimal(re.sub(r" × 10\^\(?([-\d]+)\)?", r"e\1", text.replace("−", "-")))


def assert_rows_add_up(rows: Iterator[Sequence[str]]) -> None:
    """Assert that each row's last three cells satisfy before + update = after, however ties are rounded."""
    sums = [[*map(parse_decimal, row[-3:])] for row in rows]
    assert len(sums) == 9
    for before, update, after in sums:
        for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN):
            assert (before + update).quantize(after, rounding) == after, (before, update, after)


@each_seed
def test_the_page_adds_up(seed):
    settings, epoch, decimals = draw_case(seed)
    _, steps = build_worked_steps(xorcore.train(**settings).history, epoch, None)
    views = [describe_step(step, decimals) for step in steps]
    assert_rows_add_up([*map(as_text, row[1:])] for row in views[-1]["table"]["rows"])
    lines = [line for view in views for line in view["lines"] if line.numbers]
    assert lines
    for line in lines:
        result = parse_decimal(as_text(line.result))
        assert Decimal(evaluate_text("".join(map(as_text, line.numbers)))).quantize(result) == result


@pytest.mark.host_only
@each_seed
def test_the_notebook_adds_up(seed):
    settings, epoch, decimals = draw_case(seed)
    html = xorcore.train(**settings).explain(epoch, decimals=decimals)._repr_html_()
    *_, table = ElementTree.fromstring(html).iter("table")
    _, *rows = table.iter("tr")
    assert_rows_add_up([cell.text for cell in row] for row in rows)


@pytest.mark.host_only
@each_seed
def test_the_command_adds_up(command, seed):
    settings, epoch, decimals = draw_case(seed)
    settings |= {"hidden": 2, "epoch": epoch, "decimals": decimals}
    arguments = [f"--{key.replace('_', '-')}={value}" for key, value in settings.items()]
    output = command("explain", *arguments, *["--markdown"] * (seed % 2)).out
    assert_rows_add_up(line.replace("|", " ").split() for line in output.splitlines()[-9:])
