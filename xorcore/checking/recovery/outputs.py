"""Identification of the sums that are a network's outputs, and of the constants that are its targets."""

from collections import Counter, defaultdict

import numpy as np

from ...engine.activations import Activation
from ..tracing import Site, TracedFloat
from ..tracing.lineage import iter_ancestors
from ..tracing.tape import Span
from .activation_matching import LINEAR, iter_activation_candidates
from .layout import UnitKey, get_unit_key
from .recovered_run import RecoveryError
from .sums import TargetComparison, WeightedSum
from .weight_chains import WeightChain

NO_TARGETS_MESSAGE = "The target that each output is compared with could not be found."


def list_upstream_weights(comparisons: list[TargetComparison]) -> list[int]:
    """Return the chain indices of the weights that `comparisons` depend on."""
    dependency_mask = 0
    for comparison in comparisons:
        dependency_mask |= comparison.signal.sum.dependency_mask
    return [weight for weight in range(dependency_mask.bit_length()) if dependency_mask >> weight & 1]


def filter_likely_targets(comparisons: list[TargetComparison]) -> list[TargetComparison]:
    """Return the `comparisons` whose constant is likely to be a target.

    A target varies between rows, unlike the 1 in 1 − y. If no constant varies, any subtraction is accepted.
    """
    keys = [(get_unit_key(comparison.signal.sum), comparison.node.site[-1]) for comparison in comparisons]
    constants: dict[tuple[UnitKey, Span], set[float | None]] = defaultdict(set)
    for key, comparison in zip(keys, comparisons, strict=True):
        constants[key].add(comparison.constant)
    varying_spans = {span for (_, span), values in constants.items() if len(values) > 1}
    resolved_units = {unit for unit, span in constants if span in varying_spans}
    return [
        comparison
        for (unit, span), comparison in zip(keys, comparisons, strict=True)
        if span in varying_spans or (unit not in resolved_units and comparison.node.operation != "add")
    ]


def partition_by_use(
    comparisons: list[TargetComparison], chains: list[WeightChain]
) -> tuple[list[TargetComparison], list[TargetComparison]]:
    """Split the last layer's `comparisons` into those that an update in `chains` depends on, and the rest.

    The rest come from the program's logging and testing.
    """
    for level in sorted({comparison.signal.sum.level for comparison in comparisons}, reverse=True):
        level_comparisons = [comparison for comparison in comparisons if comparison.signal.sum.level == level]
        used = {
            node.index
            for node in iter_ancestors(
                [chains[weight][-1] for weight in list_upstream_weights(level_comparisons)]
            )
        }
        if used_comparisons := [
            comparison for comparison in level_comparisons if comparison.node.index in used
        ]:
            return used_comparisons, [
                comparison for comparison in level_comparisons if comparison.node.index not in used
            ]
        if any(comparison.constant != 1 for comparison in level_comparisons):
            raise RecoveryError(
                "The updates do not seem to depend on the difference between output and target."
            )
    raise RecoveryError(
        "No network was found: no activation of a weighted sum is compared with a target. "
        "If there is one, check that each update is added to the old weight."
    )


def infer_output_activation(
    comparisons: list[TargetComparison], sign_tested: set[WeightedSum]
) -> tuple[Activation, list[TargetComparison]]:
    """Return the activation function that matches the most `comparisons`, and those that it matches.

    A comparison with the constant 1 is weak evidence, because it may be the 1 − y of a derivative.
    """
    informative = np.array([comparison.constant != 1 for comparison in comparisons])
    options = list(iter_activation_candidates([comparison.signal for comparison in comparisons], sign_tested))
    is_nonlinear = any(
        activation.low > -np.inf and (matches & informative).sum() * 2 >= informative.sum() > 0
        for activation, matches in options[:4]
    )

    def score(option: tuple[Activation, np.ndarray]) -> tuple[bool, int, int]:
        activation, matches = option
        return (
            not (is_nonlinear and activation is LINEAR),
            (matches & informative).sum(),
            0 if informative.any() else matches.sum(),
        )

    activation, matches = max(options, key=score)
    if not matches.any() or (matches & informative).sum() * 4 < informative.sum():
        raise RecoveryError("The activation function of the output layer is not one that the lab knows.")
    return activation, [
        comparison for comparison, is_match in zip(comparisons, matches, strict=True) if is_match
    ]


def select_main_network(
    comparisons: list[TargetComparison], chains: list[WeightChain]
) -> tuple[list[TargetComparison], list[UnitKey]]:
    """Return the `comparisons` and the output units of the network that has the most comparisons.

    A program may train several networks in sequence.
    """
    unit_counts = Counter(get_unit_key(comparison.signal.sum) for comparison in comparisons)
    units = [unit for unit in unit_counts if not any(unit < other for other in unit_counts)]
    lifetimes = {}
    for unit in units:
        unit_comparisons = [
            comparison for comparison in comparisons if get_unit_key(comparison.signal.sum) <= unit
        ]
        lifetimes[unit] = (
            unit_comparisons[0].node.index,
            max(chains[weight][-1].index for weight in list_upstream_weights(unit_comparisons)),
        )
    first_position, last_position = lifetimes[max(units, key=lambda unit: unit_counts[unit])]
    outputs = [
        unit for unit in units if lifetimes[unit][0] <= last_position and first_position <= lifetimes[unit][1]
    ]
    return [c for c in comparisons if any(get_unit_key(c.signal.sum) <= unit for unit in outputs)], outputs


def resolve_target(comparisons: list[TargetComparison], activation: Activation) -> tuple[float, TracedFloat]:
    """Return the target of one output in one pass, and the node of `comparisons` that uses it."""
    candidates = [
        (comparison.constant, comparison.node)
        for comparison in comparisons
        if comparison.constant is not None
    ]
    # `p[target_class] -= 1` subtracts nothing from the other outputs, so their target is 0.
    if not candidates and activation.is_softmax:
        return 0.0, comparisons[0].node
    by_site: dict[Site, set[float]] = defaultdict(set)
    for constant, node in candidates:
        by_site[node.site].add(constant)
    if len({constant for constant, _ in candidates} - {1}) > 1 or any(
        len(values) > 1 for values in by_site.values()
    ):
        raise RecoveryError(
            f"On line {candidates[0][1].site[-1].line}, one row's output is compared with several targets. "
            "Check that outputs and targets have the same shape, and that no two rows have the same inputs."
        )
    return min(candidates, key=lambda pair: pair[0] == 1)


def count_repeats(comparisons: list[TargetComparison]) -> int:
    """Return the largest number of distinct sums that `comparisons` use at one site."""
    return max(Counter(site for site, _ in {(c.node.site, c.signal.sum) for c in comparisons}).values())
