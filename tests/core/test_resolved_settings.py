"""`ResolvedSettings` agrees with the declared settings and with the values that experiments hold."""

from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from xorcore.experiment import SETTINGS, Experiment
from xorcore.experiment.examples import load_examples
from xorcore.experiment.resolved_settings import ResolvedSettings
from xorcore.experiment.setting_types import Choice

TYPE_HINTS = get_type_hints(ResolvedSettings)
STRUCTURED_SETTINGS = {
    "hidden": [2, 2],
    "activation": ["tanh", "relu"],
    "features": ["sin"],
    "move_only": "1.1.1",
    "changes": [{"epoch": 2, "momentum": 0.5}],
}


def matches_type(value, hint):
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Union:
        return any(matches_type(value, argument) for argument in arguments)
    if origin is Literal:
        return value in arguments
    if origin is list:
        return type(value) is list and all(matches_type(item, arguments[0]) for item in value)
    return hint is Any or type(value) is (dict if is_typeddict(hint) else origin or hint)


def test_keys_are_the_declared_settings():
    assert list(TYPE_HINTS) == list(SETTINGS)


def test_choices_have_the_declared_options():
    for key, hint in TYPE_HINTS.items():
        if get_origin(hint) is Literal:
            assert SETTINGS[key].value_type == Choice(list(get_args(hint)))


@pytest.mark.parametrize("settings", [STRUCTURED_SETTINGS, *({"example": name} for name in load_examples())])
def test_values_have_the_annotated_types(settings):
    values = Experiment.from_settings(settings).values
    assert [key for key, hint in TYPE_HINTS.items() if not matches_type(values[key], hint)] == []
