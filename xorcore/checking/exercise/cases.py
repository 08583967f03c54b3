"""The networks that a student's function is tested on, and the reference program's results for each."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...engine.arrays import Array
from ...experiment import Experiment
from ...teaching.exercises import EXERCISES
from ...teaching.mistakes import Mistake, compute_mistaken_update
from ...teaching.program import generate_reference_program
from ..names import describe_architecture

PROVIDED_NAMES = ("np", "W", "b", "f", "f_prime", "learning_rate")
# Each case is (inputs, hidden sizes, targets, activation, output activation, learning rate). The first is
# simple. The others catch code that assumes one depth, activation or learning rate.
NETWORKS = [
    ([0.9, -0.6], [3], [0.2], "logistic", "logistic", 0.7),
    ([0.4, 0.8, -0.7], [3, 4], [0.9, -0.3], "tanh", "logistic", 0.3),
    ([-0.5, 0.3], [2, 2, 2], [0.1, 0.6], "bipolar_sigmoid", "tanh", 0.45),
    ([0.7, 0.2, -0.9], [], [0.8, 0.3], "logistic", "logistic", 1.3),
]


class NamedArray(NamedTuple):
    name: str  # The expression in the program, such as "W[0]".
    values: Array


class ExerciseCase:
    """One network, with a training set of one row."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        tree = ast.parse(generate_reference_program(experiment))
        tree.body = [statement for statement in tree.body if not isinstance(statement, ast.Expr | ast.For)]
        self.definitions = compile(tree, "reference program", "exec")

    @property
    def title(self) -> str:
        return describe_architecture(self.experiment.network)

    def make_namespace(self) -> dict[str, Any]:
        """Return a new namespace with the reference program's definitions, before any training."""
        namespace: dict[str, Any] = {}
        exec(self.definitions, namespace)
        return namespace

    @cached_property
    def reference(self) -> dict[str, Any]:
        """The reference program's namespace after the forward and backward passes for the row."""
        namespace = self.make_namespace()
        namespace["x"] = namespace["inputs"][0]
        namespace["a"] = namespace["forward"](namespace["x"])
        namespace["error"] = namespace["targets"][0] - namespace["a"][-1]
        namespace["delta"] = namespace["backward"](namespace["a"], namespace["error"])
        return namespace

    def get_provided_names(self) -> dict[str, Any]:
        namespace = self.make_namespace()
        return {name: namespace[name] for name in PROVIDED_NAMES}

    def get_arguments(self, exercise: str) -> dict[str, Any]:
        code = self.reference[EXERCISES[exercise].function].__code__
        return {name: deepcopy(self.reference[name]) for name in code.co_varnames[: code.co_argcount]}

    def compute_expected(self, exercise: str) -> list[NamedArray]:
        namespace = self.make_namespace()
        returned = namespace[EXERCISES[exercise].function](*self.get_arguments(exercise).values())
        return extract_results(exercise, returned, namespace)

    def compute_with_mistake(self, exercise: str, mistake: Mistake) -> list[NamedArray]:
        step, experiment = compute_mistaken_update([mistake], self.experiment), self.experiment
        layers = experiment.network.get_layers(
            experiment.init_state().weights + step.optimizer_state["update"]
        )
        namespace = {
            "W": [layer.weights[:, :, 0].T for layer in layers],
            "b": [layer.bias[0, :, 0] for layer in layers],
        }
        return extract_results(exercise, [delta[0, :, 0] for delta in step.trace.deltas], namespace)


def are_close(actual: Any, expected: Any) -> bool:
    """Return whether `actual` equals `expected` to single precision, ignoring axes of length 1."""
    actual, expected = np.squeeze(actual), np.squeeze(expected)
    return actual.shape == expected.shape and bool(
        (np.abs(actual - expected) <= 1e-7 + 1e-6 * np.abs(expected)).all()
    )


def label_layers(name: str, layers: Any) -> list[NamedArray]:
    return [NamedArray(f"{name}[{k}]", np.array(layer, float)) for k, layer in enumerate(layers)]


def extract_results(exercise: str, returned: Any, namespace: dict[str, Any]) -> list[NamedArray]:
    """Return the arrays that `exercise` produces, in the order in which they are computed.

    They come from `returned`, the function's return value, or for "update" from `namespace`.
    """
    if exercise == "update":
        return label_layers("W", namespace["W"]) + label_layers("b", namespace["b"])
    return label_layers("a", returned) if exercise == "forward" else label_layers("delta", returned)[::-1]


def iter_cases() -> Iterator[ExerciseCase]:
    for inputs, hidden, targets, activation, output_activation, rate in NETWORKS:
        settings = {
            "data": {"inputs": [inputs], "targets": [targets]},
            "hidden": hidden,
            "activation": activation,
            "output_activation": output_activation,
            "learning_rate": rate,
        }
        yield ExerciseCase(Experiment.from_settings(settings))
