"""Checksums that browsers store equal those of release f24371b, which computed the expected values."""

import json
from pathlib import Path

import pytest

from xorcore.lessons import read_lesson
from xorcore.lessons.fingerprints import GOAL_TEMPLATE, compute_fingerprint
from xorcore.lessons.goals import Goal
from xorcore.teaching.surface.pinned_runs import compute_surface_checksum

CASES_FILE = Path(__file__).parent.parent / "cases" / "fingerprints-f24371b.jsonl"
CASES = [*map(json.loads, CASES_FILE.read_text("utf-8").splitlines())]


@pytest.fixture(params=CASES, ids=lambda case: case["lesson"]["id"])
def case(request):
    return request.param


def test_stage_fingerprint_matches_the_release(case):
    (stage,) = read_lesson(json.dumps(case["lesson"])).stages
    assert compute_fingerprint(stage) == case["fingerprint"]


def test_surface_checksum_of_pinned_runs_matches_the_release(case):
    (stage,) = read_lesson(json.dumps(case["lesson"])).stages
    assert compute_surface_checksum(stage.experiment) == case["surface_checksum"]


def test_fingerprint_covers_every_goal_field():
    assert GOAL_TEMPLATE.count("{}") == len(Goal._fields)
