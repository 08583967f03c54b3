"""Location of an unknown mistake, at the line where the program diverges from the correct calculation."""

from itertools import combinations

import numpy as np

from ..engine.arrays import Array
from ..engine.backprop import BackpropTrace
from .fault_location import locate_missing_update
from .trace_index import SourceLocation, TraceIndex, find_calling_line
from .tracing import TracedFloat
from .tracing.lineage import collect_ancestors, find_consumers


class DivergenceLocator:
    """Compares the nodes that update `weight_index`, in `layer`, with the `expected` calculation.

    `correct_indices` lists the weights whose updates are known to be correct.
    """

    def __init__(
        self,
        trace_index: TraceIndex,
        layer: int,
        weight_index: int,
        correct_indices: list[int],
        expected: BackpropTrace,
    ) -> None:
        self.trace_index, self.layer, self.weight_index, self.expected = (
            trace_index,
            layer,
            weight_index,
            expected,
        )
        self.source, self.unit = np.argwhere(trace_index.recovered.layer_indices[layer] == weight_index)[0]
        self.step = max(
            trace_index.steps, key=lambda step: len(trace_index.get_update_ancestors([weight_index], step))
        )
        self.update_nodes = trace_index.get_update_ancestors([weight_index], self.step)
        # A node that also contributes to a correct update cannot be the mistake.
        self.correct_nodes = trace_index.get_update_ancestors(correct_indices, self.step)
        self.update_location = trace_index.locate_updates([weight_index])

    def locate(self) -> SourceLocation:
        if not self.update_nodes:
            return locate_missing_update(self.trace_index, self.weight_index)
        return (
            self.locate_after_gradient()
            or self.locate_after_error()
            or self.locate_among_factors()
            or self.update_location
        )

    def find_matches(self, rows: Array) -> list[TracedFloat]:
        return [
            node
            for node in self.trace_index.find_matches(rows, step=self.step)
            if node.index in self.update_nodes
        ]

    def find_batch_matches(self, quantity: Array) -> list[TracedFloat]:
        by_unit = quantity.reshape(-1, quantity.shape[-1])
        return [
            node
            for node in self.trace_index.find_batch_matches(by_unit, self.step)
            if node.index in self.update_nodes
        ]

    def get_line(self, node: TracedFloat) -> int:
        """Return the line of `node`, or of its caller if the same function also computes correct updates."""
        shared_site_nodes = [
            n for n in self.correct_nodes.values() if n.site[-1] == node.site[-1] and n.site != node.site
        ]
        return (
            find_calling_line(node, shared_site_nodes)
            if shared_site_nodes
            else self.trace_index.get_line(node)
        )

    def locate_after_gradient(self) -> SourceLocation | None:
        """Return the first use of the batch's correct gradient, if the program computes that gradient."""
        trace_index, recovered = self.trace_index, self.trace_index.recovered
        matches = self.find_matches(
            recovered.compute_descent(self.expected.gradient)[[self.weight_index]][:, trace_index.steps]
        )
        if not matches or recovered.batch_sizes.max() == 1:
            return None
        return SourceLocation(
            trace_index.get_line((find_consumers(matches, self.update_nodes.values()) or matches)[0]),
            self.update_location.primary_lines,
        )

    def locate_after_error(self) -> SourceLocation | None:
        """Return the first use of the last correct quantity, if there is one.

        The quantities tried are the unit's delta, the unit's error and the next layer's deltas.
        """
        layer, unit, expected, nodes = self.layer, self.unit, self.expected, self.update_nodes.values()
        error = expected.errors[layer][:, unit]
        for quantity in (expected.deltas[layer][:, unit], error, *expected.deltas[layer + 1 : layer + 2]):
            matches = self.find_batch_matches(quantity)
            upstream = collect_ancestors(matches, self.trace_index.get_step_start(self.step))
            if consumers := [node for node in find_consumers(matches, nodes) if node.index not in upstream]:
                consumer = next(
                    (n for n in nodes if n.index >= consumers[0].index and n.index not in self.correct_nodes),
                    consumers[0],
                )
                if (
                    quantity is error
                    and (derivative := self.find_wrong_derivative(consumer, matches)) is not None
                ):
                    return SourceLocation(self.get_line(derivative), (self.trace_index.get_line(consumer),))
                return SourceLocation(
                    self.get_line(consumer),
                    (*self.update_location.primary_lines, *(span.line for span in consumer.site[-2:])),
                )
        return None

    def find_wrong_derivative(self, product: TracedFloat, errors: list[TracedFloat]) -> TracedFloat | None:
        """Return the factor of `product` that is derived from the unit's sum or output but is not f′.

        The factor may be computed on another line. `errors` holds the nodes with the unit's correct error.
        """
        trace_index, expected, layer = self.trace_index, self.expected, self.layer
        if self.find_batch_matches(expected.derivatives[layer][:, self.unit]):
            return None
        values = np.concatenate([expected.activations[layer + 1], expected.weighted_sums[layer]])[
            :, self.unit
        ]
        outputs = {node.index for node in self.find_matches(trace_index.group_by_pass(values))}
        known = outputs | {node.index for node in errors}
        for factor in product.operands:
            is_new = factor.index not in known and factor.index in self.update_nodes and factor.depth > 0
            if (
                is_new
                and factor.index in trace_index.recovered.weight_dependent
                and outputs & find_known_sources(factor, known)
            ):
                return factor
        return None

    def locate_among_factors(self) -> SourceLocation | None:
        """Locate the mistake if the chain rule's factors are in another order, or no error reaches the
        weight.
        """
        trace_index, recovered = self.trace_index, self.trace_index.recovered
        upper_nodes = trace_index.get_update_ancestors(recovered.get_indices_above(self.layer), self.step)
        later_nodes = trace_index.filter_after_error(list(self.update_nodes.values()), self.step)[1:]
        later_nodes = [
            node
            for node in later_nodes
            if node.index not in upper_nodes and node.index in recovered.weight_dependent
        ]
        if products := {node.index for node in self.find_matches(self.compute_partial_products())}:
            later_nodes = [
                node for node in later_nodes if node.index not in products and node.operation == "mul"
            ]
        return (
            SourceLocation(trace_index.get_line(later_nodes[0]), self.update_location.primary_lines)
            if later_nodes
            else None
        )

    def compute_partial_products(self) -> Array:
        """Return the product of each subset of the gradient's factors, on the path from the first output."""
        layers, expected, layer = self.trace_index.recovered.layers, self.expected, self.layer
        factors = [expected.errors[-1][:, 0], expected.derivatives[-1][:, 0]]
        if layer + 1 < len(layers):
            factors += [expected.derivatives[layer][:, self.unit], layers[layer + 1].weights[self.unit, :1]]
        factors += [inputs[None] for inputs in expected.activations[layer][0, self.source : self.source + 1]]
        subsets = (subset for count in range(len(factors)) for subset in combinations(factors, count + 1))
        return self.trace_index.group_by_pass(np.array([np.prod(subset, axis=0) for subset in subsets]))


def find_known_sources(node: TracedFloat, known: set[int], depth: int = 5) -> set[int]:
    """Return the nearest ancestors of `node` that are in `known` or are `depth` operations back, by index."""
    if node.index in known or not depth:
        return {node.index}
    return {index for operand in node.operands for index in find_known_sources(operand, known, depth - 1)}
