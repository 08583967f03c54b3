"""Enumeration of the correct training variants that a program may use, and of its possible mistakes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np

from ...engine.arrays import Array, IntArray
from ...engine.losses import PENALTIES
from ...experiment import Experiment
from ...experiment.weights import to_nested_weights
from ...teaching.mistakes import (
    ACTIVATION_NAMES,
    DERIVATIVE_MISTAKES,
    INPUT_MISTAKES,
    Mistake,
    enumerate_mistakes,
)
from .variants import Candidate, TrainingVariant, train_one_epoch

MAX_ROWS_TO_PERMUTE = 4
PROBE_PENALTY = 1e-4
COMMON_LEARNING_RATES = (
    0.001,
    0.01,
    0.02,
    0.025,
    0.05,
    0.1,
    0.15,
    0.2,
    0.25,
    0.3,
    0.4,
    0.5,
    0.6,
    0.7,
    0.75,
    0.9,
    1,
    2,
)
COMMON_BATCH_SIZES = (2, 3, 4, 8, 10, 16, 32)
COMMON_MOMENTA = (0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 0.95, 0.99)


def make_base_variant(experiment: Experiment) -> TrainingVariant:
    """Return the variant for `experiment`, with a learning rate for each common scaling of the loss.

    The loss may include a factor of ½, and may be a sum or a mean.
    """
    weights = experiment.init_state().weights
    experiment = experiment.apply_live_edits(
        {"weights": to_nested_weights(experiment.network, weights), "slope": None}
    )
    config = experiment.config
    counts = product((1, config.batch_size, len(config.inputs)), (1, config.network.sizes[-1]), (1, 2, 0.5))
    factors = dict.fromkeys(factor / row_count / output_count for row_count, output_count, factor in counts)
    rates = experiment.values["learning_rate"] * np.array(list(factors))
    return TrainingVariant(experiment, weights, np.ones_like(weights), rates)


def list_batch_variants(base: TrainingVariant) -> list[TrainingVariant]:
    config = base.experiment.config
    sizes = [size for size in (1, len(config.inputs)) if size != config.batch_size]
    variants = [base, *(variant for size in sizes for variant in base.iter_with_settings(batch_size=size))]
    return variants + [
        unshuffled
        for variant in variants
        if config.shuffle
        for unshuffled in variant.iter_with_settings(shuffle=False)
    ]


def list_loss_variants(variants: list[TrainingVariant]) -> list[TrainingVariant]:
    return [
        changed
        for variant, loss in product(variants, ("squared", "cross_entropy"))
        if loss != variant.experiment.values["loss"]
        for changed in variant.iter_with_settings(loss=loss)
    ]


def list_activation_variants(variants: list[TrainingVariant]) -> list[TrainingVariant]:
    """Return `variants` with each other pair of hidden and output activations.

    The likeliest come first: one activation throughout, or a change to only the hidden layers.
    """
    values = variants[0].experiment.values
    names = values["activation"]
    base_pair = names if isinstance(names, str) else tuple(names), values["output_activation"]
    activation_names = (*ACTIVATION_NAMES, "linear")
    pairs = set(
        product(activation_names if values["hidden"] else base_pair[:1], (*activation_names, base_pair[1]))
    ) - {base_pair}
    return [
        changed
        for hidden, output in sorted(
            pairs, key=lambda pair: ("linear" in pair, pair[1] not in (pair[0], base_pair[1]), pair)
        )
        for variant in variants
        for changed in variant.iter_with_settings(activation=hidden, output_activation=output)
    ]


def iter_layout_variants(variant: TrainingVariant) -> Iterator[TrainingVariant]:
    """Yield the correct forms of `variant` with reordered rows, negated biases or transposed weights."""
    config, weights = variant.experiment.config, variant.weights
    network, rows = config.network, range(len(config.inputs))
    if variant.updates_per_epoch > 1 and not config.shuffle:
        for order in list(permutations(rows))[1:] if len(rows) <= MAX_ROWS_TO_PERMUTE else [rows[::-1]]:
            yield replace(variant, row_order=order, note="rows in another order")

    signs = np.where(network.get_bias_mask(), -1.0, 1.0)
    for changed in variant.iter_with_settings(weights=to_nested_weights(network, weights * signs)):
        yield replace(changed, weights=weights * signs, signs=signs, note="biases subtracted as thresholds")
    transposed = weights.copy()
    for layer in network.get_layers(transposed):
        if layer.weights.shape[0] == layer.weights.shape[1]:
            layer.weights[:] = layer.weights.swapaxes(0, 1).copy()
    if (transposed != weights).any():
        for changed in variant.iter_with_settings(weights=to_nested_weights(network, transposed)):
            yield replace(changed, weights=transposed, note="transposed initial weights")


def iter_penalty_variants(variant: TrainingVariant) -> Iterator[TrainingVariant]:
    """Yield `variant` with a small penalty of each kind, both with and without the biases."""
    config = variant.experiment.config
    for name, bias_strength in product(PENALTIES, (0, PROBE_PENALTY)):
        strength = config.penalties.get(name, 0) + np.where(
            config.network.get_bias_mask(), bias_strength, PROBE_PENALTY
        )
        penalised = config._replace(penalties={**config.penalties, name: strength})
        yield replace(variant, experiment=replace(variant.experiment, config=penalised))


def iter_combined_variants(variants: list[TrainingVariant]) -> Iterator[TrainingVariant]:
    """Yield combinations of batch size, activation, loss, layout, common learning rate and momentum."""
    base = variants[0]
    rates = np.array(
        list(
            {
                *base.rates,
                *(rate * factor / base.rates[0] for rate in COMMON_LEARNING_RATES for factor in base.rates),
            }
        )
    )
    sizes = [size for size in COMMON_BATCH_SIZES if size < len(base.experiment.config.inputs)]
    variants = [
        *variants,
        *(variant for size in sizes for variant in base.iter_with_settings(batch_size=size)),
    ]
    variants += list_activation_variants(variants)
    variants = [replace(variant, rates=np.sort(rates)) for variant in variants + list_loss_variants(variants)]
    if base.experiment.values["optimizer"] == "gradient_descent":
        momenta = np.repeat([base.experiment.values["momentum"], 0.5, 0.9], len(rates))
        variants = [
            replace(variant, rates=np.tile(variant.rates, 3), momenta=momenta)
            if variant.updates_per_epoch > 1
            else variant
            for variant in variants
        ]
    yield from variants
    for variant in variants:
        yield from iter_layout_variants(variant)


def fit_learning_rate(variant: TrainingVariant, printed: Array, indices: IntArray) -> TrainingVariant:
    """Return `variant` with the learning rate that best fits `printed`, for each common momentum.

    `printed` holds the printed values of the weights at `indices`.
    """
    has_momentum = (
        variant.updates_per_epoch > 1 and variant.experiment.values["optimizer"] == "gradient_descent"
    )
    momenta = np.array([variant.experiment.values["momentum"], *COMMON_MOMENTA]) if has_momentum else None
    rates = np.full(1 if momenta is None else len(momenta), variant.rates[0])
    for _ in range(5):  # Gauss–Newton iterations.
        probes = [Candidate(replace(variant, rates=rates * step, momenta=momenta), ()) for step in (1, 1.001)]
        current, perturbed = np.hsplit(train_one_epoch(probes)[indices], 2)
        jacobian = (perturbed - current) / 0.001
        change = ((printed[:, None] - current) * jacobian).sum(axis=0) / (jacobian * jacobian).sum(axis=0)
        rates = rates * np.where(np.isfinite(change), 1 + change, 1).clip(0.2, 5)
    return replace(variant, rates=rates, momenta=momenta)


def list_single_mistakes(depth: int) -> list[tuple[Mistake, ...]]:
    return [(mistake,) for mistake in enumerate_mistakes(depth)]


def list_mistake_pairs(depth: int) -> list[tuple[Mistake, ...]]:
    def are_incompatible(first: Mistake, second: Mistake) -> bool:
        names = {first.name, second.name}
        overlap = first.layers is None or second.layers is None or first.layers == second.layers
        return len(names) == 1 or (
            overlap and (names <= set(DERIVATIVE_MISTAKES) or names <= set(INPUT_MISTAKES))
        )

    return [pair for pair in combinations(enumerate_mistakes(depth), 2) if not are_incompatible(*pair)]
