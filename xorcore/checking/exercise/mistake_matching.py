"""Identification of the mistake that produced a wrong value in an exercise, and of its line."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ...teaching.mistakes import (
    CATALOGUE,
    DERIVATIVE_MISTAKES,
    HIDDEN_ERROR_MISTAKES,
    INPUT_MISTAKES,
    Mistake,
    enumerate_mistakes,
)
from ..report import MistakeJson, make_mistake_json
from .cases import ExerciseCase, NamedArray, are_close, label_layers
from .function_runner import FunctionRunner

EXPECTED_BEHAVIOR = {
    "a": "A layer computes its weights times the previous layer's outputs, plus its biases. "
    "It outputs f[k] of those sums.",
    "delta": "A delta is the layer's error times f_prime of its own output. A hidden layer's error is the "
    "next layer's delta, backpropagated through the weights between them.",
    "W": "A weight changes by learning_rate × the delta of the unit that it feeds × its input.",
    "b": "A bias changes by learning_rate × its unit's delta.",
}
MISTAKES_BY_EXERCISE = {
    "forward": (),
    "deltas": (*DERIVATIVE_MISTAKES, *HIDDEN_ERROR_MISTAKES, "unsigned_error"),
    "update": (*INPUT_MISTAKES, "wrong_sign", "bias_not_updated"),
}


def explain_mismatch(
    exercise: str, case: ExerciseCase, actual: NamedArray, expected: NamedArray, runner: FunctionRunner
) -> MistakeJson:
    """Return the report entry for `actual`, which differs from `expected`. `runner` gives the line."""
    variable, layer = expected.name[:-1].split("[")
    actual_values, expected_values = np.squeeze(actual.values), np.squeeze(expected.values)
    if actual_values.shape != expected_values.shape:
        line = next(filter(None, map(runner.origin_lines.get, actual_values.ravel().tolist())), None)
        entry = make_mistake_json("other", line)
        entry["message"] = (
            f"{expected.name} has the shape {actual.values.shape}, and needs {expected.values.shape}."
        )
        if not actual_values.shape and np.isnan(actual_values):
            entry["message"] = f"{expected.name} is never computed."
    else:
        flat_index = int(np.nan_to_num(np.abs(actual_values - expected_values), nan=np.inf).argmax())
        number, index = (
            float(actual_values.flat[flat_index]),
            np.unravel_index(flat_index, expected.values.shape),
        )
        name, message = next(
            (
                (name, message)
                for name, message, numbers in iter_known_mistakes(
                    exercise, case, variable, int(layer), expected
                )
                if are_close(actual_values, numbers)
            ),
            ("other", f"{expected.name} does not have the right numbers."),
        )
        line = locate_value(number, flat_index, case, variable, int(layer), runner)
        quantity = f"the value of {expected.name}[{', '.join(map(str, index))}], for {case.title}"
        entry = make_mistake_json(name, line, quantity, number, expected_values.flat[flat_index])
        entry["message"] = message
    if entry["name"] == "other":
        entry["title"] = f"Wrong {expected.name}"
    entry["should"] = EXPECTED_BEHAVIOR[variable]
    return entry


def iter_known_mistakes(
    exercise: str, case: ExerciseCase, variable: str, k: int, expected: NamedArray
) -> Iterator[tuple[str, str, Any]]:
    """Yield (name, message, resulting values) for each known mistake in `variable[k]`."""
    reference = case.reference
    if variable == "a" and k:
        f, weights, biases, inputs = (
            reference["f"][k - 1],
            reference["W"][k - 1],
            reference["b"][k - 1],
            reference["a"][k - 1],
        )
        yield "other", "The biases are left out of the sum.", f(weights @ inputs)
        yield "other", "The biases are subtracted, and should be added.", f(weights @ inputs - biases)
        yield "other", "The biases are added after the activation.", f(weights @ inputs) + biases
        yield "other", "The sums are never put through the activation.", weights @ inputs + biases
        yield "other", "The activation is applied twice.", f(expected.values)
        if len(weights) == len(inputs):
            yield "other", "The weights' rows and columns are swapped.", f(inputs @ weights + biases)
    if variable == "delta":
        yield (
            "wrong_sign",
            "The sign is wrong. Here error is target − output, and delta is −dE/dz.",
            -expected.values,
        )
    if variable in ("W", "b"):
        before = label_layers(variable, reference[variable])[k].values
        change = expected.values - before
        yield "bias_not_updated" if variable == "b" else "other", f"{expected.name} never changes.", before
        yield (
            "other",
            "The update is not multiplied by learning_rate.",
            before + change / reference["learning_rate"],
        )
        yield "other", "The update replaces the old value, and should be added to it.", change
    depth = len(reference["W"])
    # All earlier values were correct, so a mistake in the derivative may be in this layer alone.
    known = [
        *(Mistake(m.name, (k,), m.variant) for m in enumerate_mistakes(depth)),
        *enumerate_mistakes(depth),
    ]
    # "wrong_derivative" is tried last, because a ReLU's derivative is often 1 and resembles a missing one.
    for mistake in sorted(known, key=lambda candidate: candidate.name == "wrong_derivative"):
        if mistake.name in MISTAKES_BY_EXERCISE[exercise] and mistake.name != "updated_weights":
            numbers = dict(case.compute_with_mistake(exercise, mistake))[expected.name]
            yield mistake.name, CATALOGUE[mistake.name].message, numbers


def locate_value(
    number: float, unit: int, case: ExerciseCase, variable: str, k: int, runner: FunctionRunner
) -> int | None:
    """Return the line that produced `number`, the wrong value of `unit` in `variable[k]`, if it is known.

    A unit's value is computed in two steps: a sum, and then its activation or its product with the
    derivative. The line is that of the step that is wrong.
    """
    reference = case.reference
    second_step: Callable[[float], Any]
    if variable == "a" and k:
        sums, second_step = (
            reference["W"][k - 1] @ reference["a"][k - 1] + reference["b"][k - 1],
            reference["f"][k - 1],
        )
    elif variable == "delta":
        is_output = k == len(reference["W"]) - 1
        sums = reference["error"] if is_output else reference["W"][k + 1].T @ reference["delta"][k + 1]
        second_step = float(reference["f_prime"][k](reference["a"][k + 1])[unit]).__mul__
    else:
        return runner.origin_lines.get(number)
    if are_close(number, sums[unit]):  # The sum is correct, and was stored without the second step.
        return runner.last_store_lines.get(number)
    with np.errstate(all="ignore"):
        for intermediate, line in runner.origin_lines.items():
            if line and intermediate != number and abs(second_step(intermediate) - number) < 1e-13:
                return line
    return runner.origin_lines.get(number) or runner.last_store_lines.get(number)
