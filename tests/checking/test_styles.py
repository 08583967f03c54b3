"""Tests of programs in many coding styles, unmodified and with mutations applied."""

import random
from itertools import combinations

import pytest

from tests.checking.mutations import MUTATIONS, PROGRAMS, apply_mutations
from xorcore.checking import check_source

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("short_runs")]


@pytest.mark.parametrize("program", PROGRAMS)
def test_correct_program_is_described(program):
    description = PROGRAMS[program].splitlines()[0].removeprefix("# is: ")
    report = check_source(PROGRAMS[program])
    assert (report.summary, report.error) == (f"Your updates are right: {description}.", None)


@pytest.mark.parametrize("mutation", MUTATIONS, ids=str)
def test_mistake_is_reported_on_its_line(mutation):
    report = check_source(apply_mutations(mutation))
    assert [mistake["name"] for mistake in report.mistakes] == [mutation.name], report.summary
    assert report.mistakes[0]["line"] in mutation.accepted_lines


@pytest.mark.parametrize("seed", range(12))
def test_two_known_mistakes_are_both_reported(seed):
    pairs = [
        (a, b)
        for a, b in combinations(MUTATIONS, 2)
        if a.program == b.program != "adam" and a.line != b.line and len({a.name, b.name, "other"}) == 3
    ]
    mutations = random.Random(seed).choice(pairs)
    report = check_source(apply_mutations(*mutations))
    assert {mistake["name"] for mistake in report.mistakes} == {mutation.name for mutation in mutations}, (
        mutations
    )
