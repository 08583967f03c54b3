"""Defaults that depend on the other settings and on the training set. None of them reads the test set."""

from typing import Any

from ..engine.activations import ACTIVATIONS
from ..engine.training import METHODS
from ..problems.problem import Problem
from ..problems.table import has_bipolar_targets
from .config_builder import compute_target_tolerances, get_activation, resolve_batch_size
from .layer_activations import get_hidden_activations
from .settings import SettingValues


def derive_encoding(problem: Problem) -> str:
    return "bipolar" if has_bipolar_targets(problem.training_table) else "unipolar"


def derive_defaults(values: SettingValues, problem: Problem) -> dict[str, Any]:
    """Return a copy of `values` with each missing derived default added. A rule may read earlier rules'
    results.
    """
    values = dict(values)
    rules = {
        "activation": derive_activation,
        "output_activation": derive_output_activation,
        "batch_size": derive_batch_size,
        "learning_rate": derive_learning_rate,
        "goal_for": derive_goal_for,
        "max_error": derive_max_error,
        "max_epochs": derive_max_epochs,
    }
    for key, derive_value in rules.items():
        if key not in values:
            values[key] = derive_value(values, problem)
    return values


def derive_activation(values: SettingValues, problem: Problem) -> str:
    return "bipolar_sigmoid" if values["encoding"] == "bipolar" else "logistic"


def derive_output_activation(values: SettingValues, problem: Problem) -> str:
    """Return the encoding's sigmoid, or "linear" for regression targets that the sigmoid cannot reach."""
    sigmoid = derive_activation(values, problem)
    sigmoid_activation = ACTIVATIONS[sigmoid]
    targets = problem.training_targets
    is_in_range = sigmoid_activation.low <= targets.min() and targets.max() <= sigmoid_activation.high
    # Scaled targets reach −1 and 1, which a sigmoid only approaches.
    can_use_sigmoid = is_in_range and not problem.scale_targets
    return sigmoid if can_use_sigmoid or not problem.regression_mask.any() else "linear"


def derive_batch_size(values: SettingValues, problem: Problem) -> int | str:
    return "all" if METHODS[values["optimizer"]].requires_full_batch else 1


def derive_learning_rate(values: SettingValues, problem: Problem) -> float:
    """Return a learning rate that suits the optimiser, activations, loss, batch size and input scale."""
    row_count = int((~problem.test_mask).sum())
    batch_size = resolve_batch_size(values, row_count)
    if METHODS[values["optimizer"]].requires_full_batch:
        return 0.1
    max_width = max([1, *values["hidden"]])
    if values["optimizer"] == "adam":
        rate = 0.05 if row_count <= 4 * batch_size else 0.02 if row_count <= 32 * batch_size else 0.005
        return round_to_two_figures(rate * min(1, 8 / max_width))

    rate = get_activation(values["output_activation"], problem).output_learning_rate
    rate = min(
        [
            rate,
            *(get_activation(name, problem).hidden_learning_rate for name in get_hidden_activations(values)),
        ]
    )
    if values["loss"] == "cross_entropy":
        rate /= 2
    # A larger batch, larger inputs and a wider layer each increase an update's effect on the outputs.
    mean_squared_norm = float((problem.features[~problem.test_mask] ** 2).sum(axis=1).mean())
    rate /= max(1, batch_size / 4) * max(1, mean_squared_norm / 8) * max(1, max_width / 8)
    # With many updates per epoch, a smaller rate limits the influence of any one row.
    return round_to_two_figures(rate / min(4, max(1, row_count / batch_size / 16)))


def derive_goal_for(values: SettingValues, problem: Problem) -> str:
    """Return "each" for regression with the default goal, and otherwise "total".

    A `max_error` that was typed, or stored without `goal_for`, applies to the total error.
    """
    return "each" if "max_error" not in values and problem.regression_mask.any() else "total"


def derive_max_error(values: SettingValues, problem: Problem) -> float:
    return round_to_two_figures(
        len(problem.training_targets) * float(compute_target_tolerances(values, problem).sum())
    )


def derive_max_epochs(values: SettingValues, problem: Problem) -> int:
    return compute_epoch_limit(len(problem.training_targets))


def compute_epoch_limit(row_count: int) -> int:
    """Return 20,000 for a `row_count` of up to 64, and proportionally fewer for more, down to 200."""
    return int(round_to_two_figures(min(20_000, max(200, 20_000 * 64 / row_count))))


def round_to_two_figures(number: float) -> float:
    return float(f"{number:.2g}")
