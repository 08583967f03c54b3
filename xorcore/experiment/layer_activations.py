"""Each layer's activation, and the settings that step units rule out.

The derivative of a step function is 0, so backpropagation cannot train it. A single layer of step units is
trained by the perceptron rule.
"""

from typing import Any

from ..errors import InputError
from ..formatting import format_count
from .settings import NAMES, SETTINGS, SettingValues

STEP_UNIT_ADVICE = (
    "Type the weights in, as McCulloch and Pitts set theirs. "
    "To train, use sigmoid units, or a step output with no hidden layer."
)
# The perceptron rule replaces these settings, so they must keep their defaults.
BACKPROP_ONLY_KEYS = ("optimizer", "loss", "slope")


def count_hidden_layers(values: SettingValues) -> int:
    return len(values.get("hidden", SETTINGS["hidden"].default))


def get_hidden_activations(values: SettingValues) -> list[str]:
    """Return one activation name for each hidden layer."""
    names = values.get("activation", "")
    return [names] * count_hidden_layers(values) if isinstance(names, str) else names


def is_untrainable(values: SettingValues) -> bool:
    """Return whether the network has both a hidden layer and step units."""
    hidden = get_hidden_activations(values)
    return bool(hidden) and "step" in (*hidden, values.get("output_activation"))


def resolve_activation_conflicts(explicit: SettingValues, edits: SettingValues) -> dict[str, Any]:
    """Return the `explicit` settings without those that the activations rule out.

    Raise `InputError` if such a setting is in `edits`.
    """
    explicit = normalize_activation_list(explicit, edits)
    if is_untrainable(explicit) and explicit.get("max_epochs"):
        if "max_epochs" in edits:
            raise SETTINGS["max_epochs"].make_conflict_error(
                explicit["max_epochs"],
                "It must be 0, which only evaluates the network: backpropagation needs a derivative, and "
                f"that of a step function is zero. {STEP_UNIT_ADVICE}",
            )
        del explicit["max_epochs"]
    if explicit.get("output_activation") == "step" and not get_hidden_activations(explicit):
        for key in BACKPROP_ONLY_KEYS:
            if explicit.get(key) not in (None, SETTINGS[key].default):
                if key in edits:
                    raise SETTINGS[key].make_conflict_error(
                        explicit[key],
                        t"It needs a derivative, but {NAMES['output_activation']} is step, "
                        t"which learns by the perceptron rule.",
                    )
                del explicit[key]
    return explicit


def normalize_activation_list(explicit: SettingValues, edits: SettingValues) -> dict[str, Any]:
    """Return `explicit` with its list of activations fitted to the number of hidden layers.

    The list is truncated, or extended with its last name, and identical names collapse to one. A list of the
    wrong length in `edits` raises `InputError`.
    """
    normalized = dict(explicit)
    names, depth = normalized.get("activation"), count_hidden_layers(normalized)
    if not isinstance(names, list):
        return normalized
    if len(names) != depth and "activation" in edits:
        raise InputError(
            t"{NAMES['activation']} cannot list {format_count(len(names), 'name')} "
            t"for {format_count(depth, 'hidden layer')}. "
            t"Give one for each layer in {NAMES['hidden']}, or a single name for them all."
        )
    names = (names + names[-1:] * depth)[:depth]
    del normalized["activation"]
    return normalized | ({"activation": names if len(set(names)) > 1 else names[0]} if names else {})
