"""Property tests: a round trip is exact, and any text is parsed or raises InputError."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xorcore.errors import InputError
from xorcore.formatting import MAX_MAGNITUDE
from xorcore.problems.reading import read_table

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "spaces": " ", "bars": "|"}
NUMBERS = st.floats(-MAX_MAGNITUDE, MAX_MAGNITUDE) | st.integers(-3, 3).map(float)
NAMES = st.from_regex(r"[a-e][a-e<>&=é\"]{0,4}([ ,;][a-e])?", fullmatch=True)
TEXT_FRAGMENTS = [
    *',;\t |\n\n"#-:.%',
    "0",
    "1",
    "2",
    "-1",
    "0,5",
    "T",
    "no",
    "cat",
    "id",
    "nan",
    "---",
    "Total",
    "(a)",
]


@st.composite
def generate_table(draw):
    input_count, target_count, row_count = (
        draw(st.integers(1, 4)),
        draw(st.integers(1, 3)),
        draw(st.integers(1, 6)),
    )
    strategies = [draw(st.sampled_from([NUMBERS, st.booleans()])) for _ in range(input_count + target_count)]
    rows = [[draw(strategy) for strategy in strategies] for _ in range(row_count)]
    names = draw(st.lists(NAMES, min_size=len(strategies), max_size=len(strategies), unique=True))
    return {
        "inputs": [row[:input_count] for row in rows],
        "targets": [row[input_count:] for row in rows],
        "input_names": names[:input_count],
        "target_names": names[input_count:],
    }


def serialize_table(table, table_format):
    pairs = list(zip(table["inputs"], table["targets"], strict=True))
    if table_format == "fann":
        counts = [len(pairs), len(table["input_names"]), len(table["target_names"])]
        return "\n".join(
            " ".join(map(str, row)) for row in [counts, *(row for pair in pairs for row in pair)]
        )
    rows = [table["input_names"] + table["target_names"], *(x + y for x, y in pairs)]
    if table_format == "markdown":
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter=DELIMITERS[table_format]).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("table_format", [*DELIMITERS, "markdown", "fann"])
@settings(derandomize=True, deadline=None, max_examples=30)
@given(table=generate_table())
def test_a_round_trip_is_exact(table_format, table):
    roles = ["input"] * len(table["input_names"]) + ["target"] * len(table["target_names"])
    if table_format == "fann" and roles.count("input") == roles.count("target") == 3:
        return  # With three cells on every line, the reader rejects the file as ambiguous.
    reading = read_table(serialize_table(table, table_format), roles=roles)
    assert reading.preview()["format"] == table_format
    for key in ["inputs", "targets"] if table_format == "fann" else table:
        assert json.dumps(reading.table[key]) == json.dumps(table[key])


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.text() | st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=40).map("".join), st.none() | st.text())
def test_any_text_is_parsed_or_raises_input_error(text, targets):
    try:
        reading = read_table(text, targets=targets)
    except InputError:
        return
    assert len(reading.table["inputs"]) == len(reading.table["targets"]) == reading.preview()["row_count"] > 0
    json.dumps(reading.table, allow_nan=False)
