"""Conversion of a program's network, data, initial weights and hyperparameters to the lab's settings."""

from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..experiment import Experiment
from ..experiment.weights import to_nested_weights
from .faults import estimate_learning_rate
from .recovery import RecoveredRun
from .recovery.activation_matching import get_activation_name
from .search import Hypothesis


class Batching(NamedTuple):
    rows: list[tuple[float, ...]]  # Each row's inputs followed by its targets, in order of first use.
    batch_size: int
    is_in_order: bool
    is_complete: bool  # Whether the tape probably covers the whole training set, as when a row repeats.

    @property
    def is_full_batch(self) -> bool:
        return self.batch_size >= len(self.rows)


def infer_batching(recovered: RecoveredRun) -> Batching:
    visited_rows = [
        tuple(row) for row in np.concatenate([recovered.inputs[0], recovered.targets[0]]).T.tolist()
    ]
    rows, batch_size = list(dict.fromkeys(visited_rows)), int(recovered.batch_sizes.max())
    is_in_order = all(row == rows[index % len(rows)] for index, row in enumerate(visited_rows))
    if is_in_order and not recovered.starts_at_first_step:
        rows = rows[-batch_size:] + rows[:-batch_size]
    return Batching(
        rows,
        batch_size,
        is_in_order,
        len(visited_rows) > len(rows) or recovered.step_count == 1 or batch_size == len(visited_rows),
    )


def infer_momentum(hypothesis: Hypothesis) -> float:
    momenta = [group_fit.momentum for group_fit in hypothesis.matched_fits.values()]
    return next((round_to_six_figures(momentum) for momentum in momenta if 0 < momentum < 1 - 1e-6), 0.0)


def infer_learning_rates(hypothesis: Hypothesis) -> list[float]:
    rates = [abs(group_fit.rate) for group_fit in hypothesis.matched_fits.values() if group_fit.rate]
    return list(dict.fromkeys(float(f"{round_to_six_figures(rate):.3g}") for rate in rates))


def round_to_six_figures(number: float) -> float:
    return float(f"{number:.6g}")


def infer_settings(
    original: RecoveredRun, recovered: RecoveredRun, hypothesis: Hypothesis
) -> tuple[dict[str, Any] | None, list[str]]:
    """Return the settings and their differences from the program, or None and the reason why there are none.

    `original` is the run from the program's own initial weights. `recovered` is the run that `hypothesis` was
    fitted to.
    """
    activation_names = []
    for activation in recovered.network.activation_functions:
        if (name := get_activation_name(activation)) is None:
            return None, [f"The lab cannot open it, since it does not offer {activation.label}."]
        activation_names.append(name)
    *hidden, output = activation_names
    batching, input_count, rate = (
        infer_batching(original),
        recovered.network.sizes[0],
        estimate_learning_rate(hypothesis),
    )
    biases = np.flatnonzero(recovered.network.get_bias_mask())
    learned = [recovered.weight_updates[weight_index].any() for weight_index in biases]
    present = [
        bool(recovered.chains[weight_index]) or weight_index in recovered.constant_biases
        for weight_index in biases
    ]
    decay = next((group_fit.decay for group_fit in hypothesis.matched_fits.values()), 0.0)
    settings = {
        "data": {
            "inputs": [list(row[:input_count]) for row in batching.rows],
            "targets": [list(row[input_count:]) for row in batching.rows],
        },
        "hidden": list(recovered.network.sizes[1:-1]),
        **({"activation": hidden if len(set(hidden)) > 1 else hidden[0]} if hidden else {}),
        "output_activation": output,
        "bias": "learned" if any(learned) else "frozen" if any(present) else "none",
        "loss": "squared" if hypothesis.loss == "absolute" else hypothesis.loss,
        "optimizer": hypothesis.optimizer,
        "learning_rate": round_to_six_figures(rate),
        **({"momentum": infer_momentum(hypothesis)} if infer_momentum(hypothesis) else {}),
        **({"l2": round_to_six_figures(decay / rate / batching.batch_size)} if decay else {}),
        "batch_size": "all" if batching.is_full_batch else batching.batch_size,
        "shuffle": not batching.is_in_order and not batching.is_full_batch,
        "weights": to_nested_weights(recovered.network, original.initial_weights),
    }
    has_tied_weights = recovered.tied_weight_matrix.sum() > len(recovered.chains)
    fits = [group_fit for group_fit in hypothesis.matched_fits.values() if group_fit.rate]
    has_several_rates = len(infer_learning_rates(hypothesis)) > 1
    has_other_momentum = (
        any(fit.previous_gradient for fit in fits) or len({round(fit.momentum, 4) for fit in fits}) > 1
    )
    has_other_biases = any(learned) and (has_tied_weights or not all(learned))
    differences = {
        "The lab gives every unit a bias of its own, and trains them all.": has_other_biases,
        f"The lab has one learning rate for all the weights, and uses {rate:.3g}.": has_several_rates,
        "The lab keeps the learning rate constant.": np.ptp(hypothesis.schedule) > 0,
        "The lab has one kind of momentum, and uses it on every weight.": has_other_momentum,
        "The lab adds nothing to a derivative.": bool(recovered.flat_spot_offsets),
        "The lab uses squared error.": hypothesis.loss == "absolute",
        "The lab shuffles the rows in a different order.": settings["shuffle"],
        f"The training set has only the {len(batching.rows)} traced rows.": not batching.is_complete,
    }
    try:
        Experiment.from_settings(settings)
    except InputError as error:
        return None, [f"The lab cannot open it: {error}"]
    return settings, [difference for difference, applies in differences.items() if applies]
