"""Random reinitialisation of a program whose initial weights could hide mistakes.

Equal, tiny or saturating weights hide mistakes, as do ReLUs that are all active or all inactive. Such a
program is traced again, and each weight is replaced by a random value when the program creates it.
"""

from collections import Counter
from itertools import compress

import numpy as np

from ..engine import random_numbers
from .recovery import RecoveredRun
from .recovery.activation_matching import is_rectifier
from .search import compute_trace
from .tracing import Site, TracedFloat
from .tracing.tape import Replacements

MIN_WEIGHT_MAGNITUDE, SATURATION_THRESHOLD = 0.05, 1e-4
INIT_WIDTH = 2.4


def has_degenerate_init(recovered: RecoveredRun) -> bool:
    """Return whether the weights of `recovered` could hide a mistake."""
    trace = compute_trace(recovered, "squared", ())
    for layer, outputs, derivatives in zip(
        recovered.layers, trace.activations[1:], trace.derivatives, strict=True
    ):
        active_outputs = outputs[0][derivatives[0].any(axis=1)]
        has_duplicate_units = len({unit.round(9).tobytes() for unit in active_outputs}) < len(active_outputs)
        if is_rectifier(layer.activation):
            is_saturated = np.ptp(derivatives) == 0 or len(active_outputs) < min(2, outputs.shape[1])
        else:
            is_saturated = (abs(derivatives) < SATURATION_THRESHOLD).mean() > 0.5
        if has_duplicate_units or is_saturated or np.abs(layer.weights[..., 0]).max() < MIN_WEIGHT_MAGNITUDE:
            return True
    # Each site that updates weights must have a nonzero gradient for at least one of them.
    sites = [chain[-1].site if chain else None for chain in recovered.chains]
    return bool(set(sites) - {None, *compress(sites, map(np.any, trace.gradient))})


def make_random_replacements(recovered: RecoveredRun, attempt: int) -> tuple[Replacements, int]:
    """Return random replacements for the weights, and the number of initial steps to skip with them.

    Each weight is replaced at its first node that no other weight shares. `attempt` is the random seed.
    """
    chains = {chain[-1].index: chain for chain in recovered.chains if chain}.values()
    chain_counts = Counter(node.index for chain in chains for node in chain)
    selected: list[TracedFloat] = []
    for chain in chains:
        before = [node for node in chain if node.index < recovered.tape_positions[0]]
        unshared = (
            before[-1:]
            if recovered.starts_at_first_step and before and chain_counts[before[-1].index] == 1
            else []
        )
        later = [node for node in chain[1:] if node.index >= recovered.tape_positions[0]]
        selected += unshared or later[:1] or before[-1:]
    values = (random_numbers.sample_uniform(np.array([attempt]), 0, len(selected))[:, 0] - 0.5) * INIT_WIDTH
    new_values = {node.index: float(value) for node, value in zip(selected, values, strict=True)}
    replacements: Replacements = {}
    visits: Counter[Site] = Counter()
    for node in recovered.tape.nodes[: max(new_values) + 1]:
        if node.index in new_values:
            replacements.setdefault(node.site, {})[visits[node.site]] = new_values[node.index]
        visits[node.site] += 1
    is_replaced_before_training = (
        recovered.starts_at_first_step and max(new_values) < recovered.tape_positions[0]
    )
    return replacements, 0 if is_replaced_before_training else 2
