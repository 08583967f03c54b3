"""Detection of small terms that a program adds to its updates and that do not depend on the error.

Regularisation and Fahlman's flat-spot term have this form. A + typed instead of a × does not, because it has
no small constant factor.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from .recovery.sums import MAX_EPSILON
from .search import compute_trace
from .trace_index import TraceIndex
from .tracing import TracedFloat
from .tracing.lineage import collect_ancestors, collect_descendants

MAX_TERM_SCALE = 0.25  # The maximum of the sigmoid's derivative.


class ExtraTerm(NamedTuple):
    sum_node: TracedFloat  # The addition or subtraction that has `term` as an operand.
    term: TracedFloat


def iter_extra_terms(trace_index: TraceIndex) -> Iterator[ExtraTerm]:
    """Yield the extra terms of the first indexed step, other than momentum and weight decay."""
    recovered, step = trace_index.recovered, trace_index.steps[0]
    nodes, step_start = trace_index.nodes[step], trace_index.get_step_start(step)
    errors = [node for node in nodes if node.index in recovered.comparison_ids]
    forward_nodes, error_descendants = (
        collect_ancestors(errors, step_start),
        collect_descendants(errors, nodes),
    )

    def expand_factors(node: TracedFloat, power: int = 1) -> list[tuple[TracedFloat, int]]:
        is_leaf = node.index < step_start or node.index in forward_nodes or node.index in error_descendants
        if is_leaf or node.operation not in ("mul", "div", "neg"):
            return [(node, power)]
        powers = power, -power if node.operation == "div" else power
        return [
            factor for pair in zip(node.operands, powers, strict=False) for factor in expand_factors(*pair)
        ]

    products = [node for node in error_descendants.values() if node.operation == "mul"]
    rates = {
        n.index: n.value for node in products for operand in node.operands for n, _ in expand_factors(operand)
    }

    def is_rate(factor: TracedFloat, sum_node: TracedFloat) -> bool:
        """Return whether `factor` is the learning rate.

        If `sum_node` is an update with no error term, an equal value counts too: the literal may be repeated.
        """
        is_whole_update = (
            sum_node.index in recovered.weight_node_ids and sum_node.index not in error_descendants
        )
        return factor.index in rates or (is_whole_update and factor.value in rates.values())

    for sum_node in nodes:
        if sum_node.operation not in ("add", "sub") or sum_node.index in forward_nodes:
            continue
        for term in sum_node.operands:
            if not term.value or term.index in error_descendants or term.index in recovered.weight_node_ids:
                continue
            powers = expand_factors(term)
            varying = [factor for factor, _ in powers if factor.index in recovered.weight_dependent]
            scale = prod(
                np.abs(factor.value) ** power
                for factor, power in powers
                if factor.index not in recovered.weight_dependent
                and not (factor.value in recovered.table_values or is_rate(factor, sum_node))
            )
            is_momentum_or_decay = len(varying) == 1 and varying[0].index < step_start
            if MAX_EPSILON < scale < MAX_TERM_SCALE and not is_momentum_or_decay:
                yield ExtraTerm(sum_node, term)


def find_penalty_term(trace_index: TraceIndex) -> TracedFloat | None:
    """Return a sum that adds a possible regularisation term, or None.

    A constant in an update counts only if the program tests the signs of its weights, as L1 does.
    """
    recovered = trace_index.recovered
    depends_on_sign = not recovered.tape.compared.isdisjoint(recovered.weight_node_ids)
    update_location = trace_index.locate_updates(recovered.get_indices_except([]))
    for sum_node, term in iter_extra_terms(trace_index):
        in_update = trace_index.get_line(sum_node) in (update_location.line, *update_location.related)
        is_drift = in_update and not term.operands and not depends_on_sign
        if sum_node.index in recovered.weight_dependent and not is_drift:
            return sum_node
    return None


def find_flat_spot_offsets(trace_index: TraceIndex) -> tuple[float, ...]:
    """Return the constant that the program adds to each layer's derivative, with 0 where it adds none."""
    constants = {
        term.value
        for _, term in iter_extra_terms(trace_index)
        if term.index not in trace_index.recovered.weight_dependent
    }
    return tuple(
        max(
            (
                constant
                for constant in constants
                if constant > 0 and trace_index.find_equal_nodes(derivatives + constant)
            ),
            default=0.0,
        )
        for derivatives in compute_trace(trace_index.recovered, "squared", ()).derivatives
    )
