"""Location of a known mistake, at the first line with a value that only the mistaken calculation has."""

import re

import numpy as np

from ..engine.activations import ACTIVATIONS
from ..engine.backprop import BackpropTrace
from ..teaching.mistakes import DERIVATIVE_MISTAKES, INPUT_MISTAKES, Mistake
from .trace_index import SourceLocation, TraceIndex, find_calling_line
from .tracing import TracedFloat
from .tracing.lineage import collect_descendants, find_consumers


def locate_mistake(
    trace_index: TraceIndex, mistake: Mistake, actual: BackpropTrace, expected: BackpropTrace
) -> SourceLocation:
    """Return the location of `mistake`. `actual` is the calculation with it, and `expected` without it."""
    (layer,) = mistake.layers or ()
    locator = MistakeLocator(trace_index, layer, actual, expected)
    location: SourceLocation | None
    if mistake.name in INPUT_MISTAKES:
        location = locator.locate_after_delta()
    elif mistake.name == "unsigned_error":
        location = locator.locate_after_error()
    elif mistake.name == "missing_derivative":
        location = locator.locate_missing_derivative()
    elif mistake.name in DERIVATIVE_MISTAKES:
        location = locator.locate_derivative(mistake)
    else:
        location = locator.locate_hidden_error()
    return location or trace_index.locate_updates(locator.indices)


class MistakeLocator:
    """Searches the nodes that update one `layer` for the line of a mistake."""

    def __init__(
        self, trace_index: TraceIndex, layer: int, actual: BackpropTrace, expected: BackpropTrace
    ) -> None:
        self.trace_index, self.layer, self.actual, self.expected = trace_index, layer, actual, expected
        self.step, block = trace_index.steps[0], trace_index.recovered.layer_indices[layer]
        self.indices, self.non_bias_indices = block.ravel().tolist(), block[:-1].ravel().tolist()
        self.update_nodes = list(trace_index.get_update_ancestors(self.indices, self.step).values())

    def find_matches(self, quantity: str) -> list[TracedFloat]:
        """Return the nodes that match the actual `quantity` but not the expected one.

        `quantity` is "errors", "derivatives" or "deltas".
        """
        trace_index = self.trace_index
        upper_nodes = trace_index.get_update_ancestors(
            trace_index.recovered.get_indices_above(self.layer), self.step
        )
        actual_rows, expected_rows = (
            trace_index.group_by_pass(getattr(trace, quantity)[self.layer])
            for trace in (self.actual, self.expected)
        )
        matches = [
            node
            for node in trace_index.find_matches(actual_rows, expected_rows)
            if node.index not in upper_nodes
        ]
        return matches if quantity == "derivatives" else trace_index.filter_after_error(matches, self.step)

    def locate_first(self, nodes: list[TracedFloat]) -> SourceLocation | None:
        return SourceLocation(self.trace_index.get_line(nodes[0])) if nodes else None

    def locate_after_error(self) -> SourceLocation | None:
        site = self.trace_index.recovered.error_nodes[0].site
        return self.locate_first(
            find_consumers([node for node in self.update_nodes if node.site == site], self.update_nodes)
        )

    def locate_hidden_error(self) -> SourceLocation | None:
        trace_index, errors = self.trace_index, self.actual.errors[self.layer]
        if matches := self.find_matches("errors"):
            return self.locate_first(matches)
        # The program may only have assigned the next layer's delta to another name.
        matches = self.find_matches("deltas") or trace_index.find_equal_nodes(errors)
        if matches and (
            line := self.find_alias_line(
                trace_index.find_matches(trace_index.group_by_pass(errors)), matches, "err"
            )
        ):
            return SourceLocation(line, (trace_index.get_line(matches[0]),))
        return self.locate_first(matches)

    def locate_derivative(self, mistake: Mistake) -> SourceLocation | None:
        trace_index = self.trace_index
        matches = self.find_matches("derivatives") or trace_index.find_equal_nodes(
            self.actual.derivatives[self.layer]
        )
        if not (consumers := find_consumers(matches, self.update_nodes)):
            return self.locate_first(self.find_matches("deltas"))
        derivative = consumers[0]
        # Multiples of the derivative match too, so follow the operands back to the earliest match.
        while matching_operands := [
            n for n in matches if any(n is operand for operand in derivative.operands)
        ]:
            derivative = matching_operands[0]
        outputs = [
            n
            for n in trace_index.find_equal_nodes(self.actual.activations[self.layer + 1])
            if n.index < derivative.index
        ]
        inner_line, call_line = (
            trace_index.get_line(derivative),
            find_calling_line(derivative, [consumers[0], *outputs[:1]]),
        )
        # If the derivative function is correct for another layer, the mistake is in the call.
        fits_other_layer = (
            ACTIVATIONS.get(mistake.variant.split(" of ")[0])
            in trace_index.recovered.network.activation_functions
        )
        return (
            SourceLocation(call_line, (inner_line,))
            if fits_other_layer or mistake.name != "wrong_derivative"
            else SourceLocation(inner_line, (call_line,))
        )

    def locate_missing_derivative(self) -> SourceLocation | None:
        if not (matches := self.find_matches("deltas")):
            return None
        first_line = self.trace_index.get_line(matches[0])
        if unit_products := [node for node in matches if self.is_multiplied_by_one(node)]:
            return SourceLocation(self.trace_index.get_line(unit_products[0]), (first_line,))
        if line := self.find_alias_line(matches, self.update_nodes, "delta|dz"):
            return SourceLocation(line, (first_line,))
        line = self.find_alias_line(matches, self.update_nodes)
        return SourceLocation(first_line, (line,) if line else ())

    def is_multiplied_by_one(self, node: TracedFloat) -> bool:
        """Return whether `node` contributes to a weight update and is a product with a factor that is always
        1.
        """
        trace_index = self.trace_index
        same_site_nodes = [
            n
            for step in trace_index.steps
            for n in trace_index.nodes[step]
            if n.site == node.site and n.operands
        ]
        has_unit_factor = all(
            n.operation == "mul" and any(factor.value == 1 for factor in n.operands) for n in same_site_nodes
        )
        return has_unit_factor and node.index in trace_index.get_update_ancestors(
            self.non_bias_indices, self.step
        )

    def find_alias_line(
        self, nodes: list[TracedFloat], later_nodes: list[TracedFloat], equivalent_name_pattern: str = "^$"
    ) -> int | None:
        """Return a line such as `delta = error` that gives one of `nodes` a name that `later_nodes` use.

        A line is skipped if its right-hand side matches `equivalent_name_pattern`.
        """
        tape = self.trace_index.recovered.tape
        uses = " ".join(
            tape.lines[span.line - 1]
            for consumer in find_consumers(nodes, later_nodes)
            for span in consumer.site
        )
        for line in sorted({line for node in nodes for line in tape.alias_lines.get(node.index, ())}):
            assigned, _, source = (
                tape.lines[line - 1].partition("#")[0].replace(".append(", "=").partition("=")
            )
            name = re.findall(r"\w+", re.sub(r"\[\w*\]", "", assigned))[-1:]
            if (
                name
                and not re.search(equivalent_name_pattern, source, re.IGNORECASE)
                and re.search(rf"\b{name[0]}\b", uses)
            ):
                return line
        return None

    def locate_after_delta(self) -> SourceLocation:
        """Return the first line that uses the layer's deltas only to update its non-bias weights."""
        trace_index = self.trace_index
        other_nodes = trace_index.get_update_ancestors(
            trace_index.recovered.get_indices_except(self.non_bias_indices), self.step
        )
        update_nodes, update_location = (
            trace_index.get_update_ancestors(self.non_bias_indices, self.step),
            trace_index.locate_updates(self.non_bias_indices),
        )
        matches = [
            n
            for n in trace_index.find_matches(trace_index.group_by_pass(self.actual.deltas[self.layer]))
            if n.index in update_nodes
        ]
        deltas = {node.index for node in matches}
        for node in update_nodes.values():
            if node.index not in other_nodes and any(operand.index in deltas for operand in node.operands):
                line = trace_index.get_line(node)
                if line != trace_index.get_line(matches[0]):
                    return SourceLocation(line, update_location.primary_lines)
        return update_location


def locate_sign_error(
    trace_index: TraceIndex, indices: list[int], correct_indices: list[int], trace: BackpropTrace
) -> SourceLocation:
    """Return the location of a sign error in the updates of the weights at `indices`.

    Several lines can correct a sign. If one of them corrects it without another edit, and without affecting
    `correct_indices`, that line is returned.
    """
    recovered, update_location = trace_index.recovered, trace_index.locate_updates(indices)
    step, errors = trace_index.steps[0], {node.site for node in recovered.error_nodes}
    for derivatives, outputs in zip(trace.derivatives, trace.activations[1:], strict=True):
        for factor in (derivatives, 1 - outputs):  # The second factor detects y·(y − 1).
            negated, unnegated = (
                [n for n in trace_index.find_equal_nodes(sign * factor) if n.site not in errors]
                for sign in (-1, 1)
            )
            if negated and not unnegated:
                return SourceLocation(trace_index.get_line(negated[0]))
    all_update_lines, error_line = (
        (*update_location.primary_lines, *update_location.related),
        trace_index.get_line(recovered.error_nodes[0]),
    )
    if not correct_indices:
        return (
            SourceLocation(error_line, all_update_lines)
            if update_location.related
            else SourceLocation(update_location.line, (error_line,))
        )
    # Find the first negation of the error that affects these weights and no correctly updated weight.
    other_nodes = trace_index.get_update_ancestors(correct_indices, step)
    error_descendants = collect_descendants(
        recovered.error_nodes, trace_index.get_update_ancestors(indices, step).values()
    )
    for index, node in error_descendants.items():
        if (
            index not in other_nodes
            and node.operation in ("neg", "sub")
            and node.operands[-1].index in error_descendants
        ):
            return SourceLocation(trace_index.get_line(node), all_update_lines)
    return update_location


def locate_missing_reset(trace_index: TraceIndex, indices: list[int]) -> SourceLocation:
    """Return the line at which the updates of `indices` add to an accumulator from the previous step."""
    update_location, accumulators = (
        trace_index.locate_updates(indices),
        trace_index.find_state_carriers(indices),
    )
    return (
        SourceLocation(trace_index.get_line(accumulators[0]), update_location.primary_lines)
        if accumulators
        else update_location
    )


def locate_missing_update(trace_index: TraceIndex, weight_index: int) -> SourceLocation:
    """Return the location to report for the weight at `weight_index`, which never changes.

    This is an update whose result is not stored, or else the nearest update or the weight's initialisation.
    """
    recovered, weight = trace_index.recovered, trace_index.recovered.get_initial_node(weight_index)
    if len(recovered.chains[weight_index] or ()) > 1:
        return trace_index.locate_updates([weight_index])
    init_line = trace_index.get_line(weight)
    unstored = (
        n
        for n in recovered.tape.nodes[: recovered.tape_positions[1]]
        if n.index not in recovered.weight_node_ids
    )
    for node in collect_descendants(recovered.error_nodes, unstored).values():
        if node.operation in ("add", "sub") and any(operand is weight for operand in node.operands):
            return SourceLocation(trace_index.get_line(node), (init_line,))
    updated_indices = [
        other
        for other in np.flatnonzero(recovered.weight_updates.any(axis=1)).tolist()
        if recovered.chains[other]
    ]
    # A bias may be constant by design.
    if not updated_indices or recovered.network.get_bias_mask()[weight_index]:
        return SourceLocation(init_line)
    layer_indices = next(block for block in recovered.layer_indices if weight_index in block)
    nearest = min(updated_indices, key=lambda other: (other not in layer_indices, abs(other - weight_index)))
    return SourceLocation(trace_index.locate_updates([nearest]).line, (init_line,))
