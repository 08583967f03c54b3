"""Serialization of experiments as links and as JSON files."""

import contextlib
import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from xorcore import InputError, Run
from xorcore.engine.activations import ACTIVATIONS
from xorcore.experiment import SETTINGS, Experiment
from xorcore.experiment.examples import load_examples
from xorcore.experiment.serialization import (
    MAX_LINK_LENGTH,
    from_json,
    from_link,
    from_object,
    to_json,
    to_link,
)
from xorcore.history import History

STORED = json.loads((Path(__file__).parent.parent / "cases" / "stored-format-1.json").read_text("utf-8"))
quick_settings = settings(max_examples=60, derandomize=True, deadline=None, database=None)

cells = st.booleans() | st.floats(-1e6, 1e6)
names = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)
tables = st.fixed_dictionaries(
    {
        "inputs": st.lists(st.lists(cells, min_size=2, max_size=2), min_size=3, max_size=3),
        "targets": st.lists(st.lists(cells, min_size=1, max_size=1), min_size=3, max_size=3),
        "input_names": st.lists(names | st.just("<b>a&b=c#d%"), min_size=2, max_size=2),
    }
)
CHOICES = {
    "data": tables | st.sampled_from(["and", "circle"]),
    "encoding": st.sampled_from(["unipolar", "bipolar"]),
    "hidden": st.lists(st.integers(1, 4), max_size=2),
    "features": st.sampled_from([[], ["sin"], ["square", "product"]]),
    "optimizer": st.sampled_from(["gradient_descent", "adam"]),
    "learning_rate": st.floats(0, 1000),
    "max_error": st.floats(0, 1e30),
    "batch_size": st.just("all") | st.integers(1, 9),
    "shuffle": st.booleans(),
    "seed": st.integers(-(10**12), 10**12),
    "changes": st.just([{"epoch": 3, "learning_rate": 0.25, "weights": [[1, 1, 2, -0.1]]}]),
}
edits = st.fixed_dictionaries({}, optional={key: value | st.none() for key, value in CHOICES.items()})


@quick_settings
@given(st.none() | st.sampled_from(sorted(load_examples())), st.lists(edits, max_size=2), st.booleans())
def test_a_round_trip_is_exact(example, changes, with_weights):
    try:
        experiment = Experiment.from_settings({"example": example})
        for change in changes:
            experiment = experiment.apply_edits(change)
    except InputError:
        assume(False)
    if with_weights:
        weights = [
            block[:, :, 0].T for block in experiment.network.split_blocks(experiment.init_state().weights)
        ]
        experiment = experiment.apply_live_edits({"weights": weights})
    for opened in (from_link(to_link(experiment)), from_json(to_json(experiment))):
        assert repr(sorted(opened.experiment.values.items())) == repr(sorted(experiment.values.items()))
        assert opened.experiment.explicit_settings == experiment.explicit_settings


keys = st.sampled_from(
    [*SETTINGS, "format", "example", "derived", "at", "inputs", "targets", "epoch", "from"]
)
words = st.sampled_from(
    ["xor", "all", "none", "default", "circle", "adam", "1", "4,2", "[[[1]]]", "a:b", "{}"]
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)


@settings(quick_settings, max_examples=400)
@given(st.dictionaries(keys, json_values, max_size=2) | json_values)
def test_any_file_opens_or_raises_input_error(document):
    with contextlib.suppress(InputError):
        assert from_json(json.dumps(document)).experiment.config.inputs.size


@settings(quick_settings, max_examples=400)
@given(
    st.lists(
        st.tuples(keys, words | st.text(max_size=8) | json_values.map(json.dumps)).map("=".join), max_size=2
    )
)
def test_any_link_opens_or_raises_input_error(pairs):
    with contextlib.suppress(InputError):
        assert from_link("&".join(pairs)).experiment.config.inputs.size


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["name"])
def test_format_1_links_and_files_reproduce_their_stored_errors(stored):
    for experiment, at in (from_link(stored["link"]), from_object(stored["file"])):
        assert at == stored["at"]
        assert History(experiment).seek(at).error[0] == pytest.approx(stored["error"], abs=1e-9)


def test_a_stored_default_takes_precedence_over_a_changed_default(monkeypatch):
    experiment = Experiment.from_settings({"example": "xor"})
    link, file = to_link(experiment), to_json(experiment)
    monkeypatch.setitem(ACTIVATIONS, "logistic", replace(ACTIVATIONS["logistic"], output_learning_rate=0.3))
    for opened, _ in (from_link(link), from_json(file)):
        assert opened.derived["learning_rate"] == 1
        assert opened.apply_edits({"seed": 5}).derived["learning_rate"] == 0.3


def test_editing_a_link_or_file_by_hand_derives_the_defaults_again():
    experiment = Experiment.from_settings({"example": "xor", "encoding": "unipolar"})
    for read, write in ((from_link, to_link), (from_json, to_json)):
        assert Run(History(read(write(experiment).replace("unipolar", "bipolar")).experiment)).epochs == 1162


@pytest.mark.parametrize(
    ("read", "text", "expected_message"),
    [
        (from_link, "hidden=2&hidden=3", "hidden twice"),
        (from_link, "hidden=lots", "hidden cannot be 'lots'"),
        (from_link, "weights=[[[1,2", "weights .* not valid JSON"),
        (from_link, "seed=" + "1" * MAX_LINK_LENGTH, "limit is 60,000"),
        (from_json, '{"hidden": [2],}', "line 1"),
        (from_json, "[" * 100_000, "nested too deeply"),
        (from_json, '{"hidden": [2], "seed": 3, "hidden": [4]}', "key 'hidden' appears twice"),
        (from_json, '{"changes": [{"epoch": 2, "epoch": 3}]}', "key 'epoch' appears twice"),
        (from_link, 'changes=[{"epoch":2,"epoch":3}]', "changes .* key 'epoch' appears twice"),
        (from_json, '{"format": 2, "new": 1}', "reads format 1"),
    ],
    ids=range(10),
)
def test_errors_identify_the_malformed_part(read, text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read(text)


def test_a_table_too_large_for_a_link_gives_none():
    data = {"inputs": [[row / 7, row / 3] for row in range(3000)], "targets": [[0.5]] * 3000}
    assert to_link(Experiment.from_settings({"data": data})) is None


def test_a_format_written_with_a_decimal_point_is_the_same_format():
    for opened in (from_json('{"format": 1.0, "hidden": [3]}'), from_link("format=1.0&hidden=3")):
        assert opened.experiment.explicit_settings == {"hidden": [3]}
    for version in ("1.5", "true", '"1"'):
        with pytest.raises(InputError, match="format cannot be"):
            from_json(f'{{"format": {version}}}')
