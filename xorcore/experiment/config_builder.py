"""Build the engine's network and training configuration from settings, and reject invalid combinations."""

from dataclasses import replace

import numpy as np

from ..engine.activations import ACTIVATIONS, SOFTMAX, STEP, Activation, logistic_derivative
from ..engine.addresses import WeightAddress
from ..engine.arrays import Array
from ..engine.losses import LOSSES, PENALTIES, PERCEPTRON_RULE
from ..engine.network import Network
from ..engine.training import METHODS
from ..engine.training_state import ScheduledChange, TrainingConfig
from ..errors import Message
from ..formatting import format_count
from ..problems.problem import Problem
from ..problems.table import MAX_INPUTS
from .layer_activations import get_hidden_activations
from .options import get_option_name
from .resolved_settings import ResolvedSettings
from .settings import LM, LM_NAME, NAMES, SETTINGS, SettingValues

MAX_TRAINING_COST = 2 * 10**12  # runs × epochs × rows × weights
LM_MAX_WEIGHTS, LM_MAX_COST = 400, 2 * 10**8  # rows × outputs × weights²
CROSS_ENTROPY_NAME, SQUARED_NAME = get_option_name("cross_entropy"), get_option_name("squared")


def get_activation_names(values: SettingValues) -> dict[int, str]:
    """Return each layer's activation name, by layer number. Layer 0 is the inputs and has none."""
    return dict(enumerate([*get_hidden_activations(values), values["output_activation"]], 1))


def get_activation(name: str, problem: Problem) -> Activation:
    """Return the activation called `name`. The range of step and softmax depends on the encoding of
    `problem`.
    """
    if name == "step":
        return STEP[int(problem.false_value)]
    return SOFTMAX[int(problem.training_targets.min())] if name == "softmax" else ACTIVATIONS[name]


def find_softmax_conflict(settings: SettingValues, problem: Problem) -> Message | None:
    """Return why `settings` and `problem` rule out a softmax output, or None if they allow it."""
    if not problem.is_one_hot or np.ptp(problem.thresholds):
        return "It is for classification, so it needs several targets, with exactly one true on each row."
    if settings.get("optimizer") == LM:
        return t"It is trained with {CROSS_ENTROPY_NAME}, and {LM_NAME} minimises only squared error."
    if settings.get("loss") == "squared":
        return t"It is trained with {CROSS_ENTROPY_NAME}, and {NAMES['loss']} is {SQUARED_NAME}."
    if settings.get("slope") == "unipolar":
        return (
            t"Its derivative cancels under {CROSS_ENTROPY_NAME}, "
            t"so {NAMES['slope']} must be matched, not unipolar."
        )
    return None


def make_network(values: ResolvedSettings, problem: Problem) -> Network:
    """Return the architecture that `values` specify for the features and targets of `problem`."""
    if len(problem.feature_names) > MAX_INPUTS:
        raise SETTINGS["features"].make_conflict_error(
            values["features"],
            f"That makes {len(problem.feature_names)} inputs, and a network may have {MAX_INPUTS}.",
        )
    activations = [get_activation(name, problem) for name in get_activation_names(values).values()]
    if values["slope"] == "unipolar":
        activations = [replace(activation, derivative=logistic_derivative) for activation in activations]
    return Network(
        (len(problem.feature_names), *values["hidden"], problem.targets.shape[1]), tuple(activations)
    )


def resolve_batch_size(values: SettingValues, row_count: int) -> int:
    """Return the number of rows in a batch, for a training set of `row_count` rows."""
    return row_count if values["batch_size"] == "all" else min(row_count, values["batch_size"])


def compute_target_tolerances(values: SettingValues, problem: Problem) -> Array:
    """Return the default error per row that is allowed for each target, with shape (targets,).

    It is 0.0025 for a binary target. For a regression target it is 2% of the error of the baseline that
    predicts the mean.
    """
    targets = problem.training_targets
    if values["goal_for"] == "each":  # An outlier must not loosen the goal for the other rows.
        targets = targets.clip(*problem.inlier_range)
    varies = problem.regression_mask & (np.ptp(targets, axis=0) > 0)
    return np.where(varies, np.maximum(0.01 * targets.var(axis=0), 1e-300), 0.0025)


def compute_max_error_per_target(values: ResolvedSettings, problem: Problem) -> Array | None:
    """Return each regression target's share of `max_error`, with shape (targets, 1).

    A binary target's limit is infinite, because it must be classified correctly instead. Return None if only
    the total error is limited.
    """
    regression_mask = problem.regression_mask
    if values["goal_for"] == "total" or len(regression_mask) == 1 or not regression_mask.any():
        return None
    tolerances = compute_target_tolerances(values, problem)
    limits: Array = np.where(regression_mask, values["max_error"] * tolerances / tolerances.sum(), np.inf)
    return limits[:, None]


def find_weight_index(values: SettingValues, network: Network, address: WeightAddress) -> int | None:
    """Return the index of `address` in the weight array, or None if `network` has no such weight."""
    return address.find_index(network.sizes, has_bias=values["bias"] != "none")


def find_move_only_conflict(values: ResolvedSettings, network: Network) -> Message | None:
    """Return why `move_only` is invalid for `network`, or None if it is valid."""
    for address in map(WeightAddress.from_setting, values["move_only"]):
        index, name = find_weight_index(values, network, address), address.format_setting()
        if index is None:
            return f"This network has no weight {name}."
        if values["bias"] == "frozen" and network.get_bias_mask()[index, 0]:
            return t"Weight {name} is a bias, and {NAMES['bias']} is frozen."
    return None


def make_trainable_mask(values: ResolvedSettings, network: Network) -> Array | None:
    """Return a (weights, 1) array with 1 for a trainable weight and 0 for a frozen one, or None if all are
    trainable.
    """
    if conflict := find_move_only_conflict(values, network):
        raise SETTINGS["move_only"].make_conflict_error(values["move_only"], conflict)
    if not network.can_learn:
        return np.zeros((network.weight_count, 1))
    if not values["move_only"]:
        return None if values["bias"] == "learned" else (~network.get_bias_mask()).astype(float)
    trainable_mask = np.zeros((network.weight_count, 1))
    for address in map(WeightAddress.from_setting, values["move_only"]):
        trainable_mask[find_weight_index(values, network, address)] = 1
    return trainable_mask


def make_config(values: ResolvedSettings, problem: Problem, network: Network) -> TrainingConfig:
    """Return the configuration that trains `network` on the training set of `problem`.

    Raise `InputError` if `values` conflict, or if training would cost more than `MAX_TRAINING_COST`.
    """
    training_mask = ~problem.test_mask
    row_count = int(training_mask.sum())
    batch_size = resolve_batch_size(values, row_count)
    non_bias_mask = (~network.get_bias_mask()).astype(float)
    strengths: SettingValues = values
    config = TrainingConfig(
        network=network,
        inputs=problem.features[training_mask],
        targets=problem.targets[training_mask, :, None],
        thresholds=problem.thresholds[:, None],
        loss=PERCEPTRON_RULE if network.is_perceptron else LOSSES[values["loss"]],
        penalties={name: strengths[name] * non_bias_mask for name in PENALTIES if strengths[name]},
        trainable_mask=make_trainable_mask(values, network),
        method=METHODS[values["optimizer"]],
        batch_size=batch_size,
        shuffle=values["shuffle"] and batch_size < row_count,
        max_error=values["max_error"],
        max_error_per_target=compute_max_error_per_target(values, problem),
        max_epochs=values["max_epochs"],
        patience=values["patience"],
        changes=make_changes(values, network, row_count, batch_size),
    )
    check_loss(values, config)
    check_optimizer(values, config)
    check_cost(config, run_count=1)
    return config


def check_loss(values: ResolvedSettings, config: TrainingConfig) -> None:
    """Raise `InputError` if the loss is incompatible with the output activation or the targets."""
    if values["loss"] != "cross_entropy":
        return
    name, output = values["output_activation"], config.network.activation_functions[-1]
    low, high = output.low, output.high
    output_name, option = NAMES["output_activation"], get_option_name(name)
    if high == np.inf:
        reason = t"It treats an output as a probability, and {output_name} is {option}, which is unbounded."
    elif config.targets.min() < low or config.targets.max() > high:
        reason = t"It needs every target between {low} and {high}, because {output_name} is {option}."
    elif values["slope"] == "unipolar" and name != "logistic":
        reason = t"It cancels the output's own derivative, but {NAMES['slope']} is unipolar."
    else:
        return
    raise SETTINGS["loss"].make_conflict_error("cross_entropy", t"{reason} Use {SQUARED_NAME}.")


def check_optimizer(values: ResolvedSettings, config: TrainingConfig) -> None:
    """Raise `InputError` if the optimiser cannot handle the batch size or the size of the network."""
    name, (row_count, output_count, _), weight_count = (
        values["optimizer"],
        config.targets.shape,
        config.network.weight_count,
    )
    if config.method.requires_full_batch and config.batch_size < row_count:
        raise SETTINGS["batch_size"].make_conflict_error(
            values["batch_size"],
            t'{NAMES["optimizer"]} is {get_option_name(name)}, which is a full-batch method. Use "all".',
        )
    if name == LM and (
        weight_count > LM_MAX_WEIGHTS or row_count * output_count * weight_count**2 > LM_MAX_COST
    ):
        raise SETTINGS["optimizer"].make_conflict_error(
            LM,
            t"There are {weight_count:,} weights and {format_count(row_count, 'row')}. "
            t"It solves a linear system at each step, so it takes up to {LM_MAX_WEIGHTS} weights, "
            t"and rows × outputs × weights² up to {LM_MAX_COST:,}. "
            t"Use {get_option_name('adam')}, or a smaller network.",
        )


def check_cost(config: TrainingConfig, run_count: int) -> None:
    """Raise `InputError` if `run_count` runs of `config` could exceed `MAX_TRAINING_COST`."""
    cost = run_count * config.max_epochs * len(config.inputs) * config.network.weight_count
    if cost > MAX_TRAINING_COST:
        product = "runs × epochs × rows × weights" if run_count > 1 else "epochs × rows × weights"
        raise SETTINGS["max_epochs"].make_conflict_error(
            config.max_epochs,
            f"That is too much work: {product} is {cost:.1e}, and the limit is {MAX_TRAINING_COST:.0e}. "
            f"Use {config.max_epochs * MAX_TRAINING_COST // cost:,} or less.",
        )


def make_changes(
    values: ResolvedSettings, network: Network, row_count: int, batch_size: int
) -> dict[int, dict[int, ScheduledChange]]:
    """Return the scheduled changes, keyed by epoch and then by the first row of the batch, both counted from
    0.
    """
    changes: dict[int, dict[int, ScheduledChange]] = {}
    optimizer = values["optimizer"]
    for entry in values["changes"]:
        epoch = entry["epoch"]
        row = entry.get("row", 1) - 1
        if row >= row_count:
            raise SETTINGS["changes"].make_error(
                entry, f"The change at epoch {epoch:,} names row {row + 1}, and an epoch has {row_count}."
            )
        change = changes.setdefault(epoch - 1, {}).setdefault(row - row % batch_size, ScheduledChange({}, {}))
        for key, name in (("learning_rate", "rate"), ("momentum", "momentum")):
            if key in entry:
                if key not in get_live_settings(values):
                    raise SETTINGS["changes"].make_error(
                        entry,
                        t"The change at epoch {epoch:,} sets {NAMES[key]}, "
                        t"which cannot change during training with {get_option_name(optimizer)}.",
                    )
                change.hyperparameters[name] = entry[key]
        for layer, unit, source, value in entry.get("weights", []):
            address = WeightAddress.from_setting([layer, unit, source])
            if (index := find_weight_index(values, network, address)) is None:
                raise SETTINGS["changes"].make_error(
                    entry,
                    f"The change at epoch {epoch:,} sets weight {[layer, unit, source]}, "
                    "which this network does not have.",
                )
            change.weights[index] = value
    return changes


def get_live_settings(values: SettingValues) -> tuple[str, ...]:
    """Return the keys of the settings that the optimiser allows to change during training."""
    return METHODS[values["optimizer"]].live_settings
