"""Checks for reasons other than a mistake why the updates might not match the gradient.

A mistake misuses the operations of backpropagation. A variant, such as another loss, regularisation or a
schedule, adds operations of its own. If the checker finds such an operation, the verdict is "unsure", because
the author's intent is unknown.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..engine.arrays import Array, Mask
from .extra_terms import find_penalty_term
from .fitting import MATCH_TOLERANCE, MISMATCH_THRESHOLD, fit_update_rule
from .recovery import NO_TARGETS_MESSAGE, ParameterGroup, RecoveredRun, RecoveryError
from .recovery.activation_matching import is_rectifier
from .search import Hypothesis
from .trace_index import TraceIndex
from .tracing import Site, TracedFloat
from .tracing.lineage import collect_descendants

# The operations that backpropagation applies to an error. "exp" occurs when the error is mistakenly passed to
# a derivative.
BACKPROP_OPERATIONS = ("add", "sub", "neg", "mul", "div", "pow", "limit", "exp")


def require_conclusive(
    trace_index: TraceIndex,
    hypothesis: Hypothesis,
    group: ParameterGroup,
    wrong_indices: list[int],
    direction: Array,
) -> None:
    """Raise `RecoveryError` if something other than a mistake could explain the residual of `group`."""
    for reason in iter_inconclusive_reasons(trace_index, hypothesis, group, wrong_indices, direction):
        raise RecoveryError(reason)


def iter_inconclusive_reasons(
    trace_index: TraceIndex,
    hypothesis: Hypothesis,
    group: ParameterGroup,
    wrong_indices: list[int],
    direction: Array,
) -> Iterator[str]:
    """Yield a message for each other possible cause of the mismatched updates at `wrong_indices`."""
    recovered = trace_index.recovered
    if (unsupported_node := trace_index.find_unsupported_operation()) is not None:
        yield (
            "The updates are not plain gradient descent: "
            f"line {trace_index.get_line(unsupported_node)} uses an operation that the lab cannot analyse."
        )
    if (transform_node := find_error_transform(trace_index)) is not None:
        yield (
            f"Line {trace_index.get_line(transform_node)} transforms the error or weights its rows. "
            "That may be a mistake, or a loss or a learning rate rule that the lab does not know."
        )
    if hypothesis.fits[group].residual < MISMATCH_THRESHOLD:
        yield "The updates are close to the gradient, but not close enough to be called right."
    if recovered.network.activation_functions[group.layer].is_softmax:
        yield "The output is a softmax, and the updates are not those of cross-entropy."
    if (recovered.targets == 1).all():
        yield NO_TARGETS_MESSAGE
    if has_unrecovered_rows(trace_index):
        yield "The forward pass could be traced for only some of its rows."
    if not is_update_simultaneous(recovered) or has_unrecovered_pass(trace_index):
        yield "The program runs another forward pass between the updates of one weight and another."
    update_line = trace_index.locate_updates(wrong_indices).line
    if is_intermittent(recovered, group, wrong_indices, direction):
        yield (
            f"Line {update_line} does not treat its weights alike in every update. That is right if they "
            "are meant to be trained only intermittently. To have them checked, update them every time."
        )
    if (penalty_node := find_penalty_term(trace_index)) is not None:
        yield (
            f"Line {trace_index.get_line(penalty_node)} adds a small term that does not come from the error. "
            "It may be a mistake, or regularisation that the lab does not know. "
            "Remove it to have the rest checked."
        )
    for schedule in trace_index.find_schedules():
        if (
            fit_update_rule(recovered, wrong_indices, direction / hypothesis.schedule * schedule).residual
            <= MATCH_TOLERANCE
        ):
            yield f"The learning rate on line {update_line} has its own schedule. The lab supports only one."
    if uses_unknown_optimizer(trace_index, hypothesis, wrong_indices, direction):
        yield "The gradient looks right, but is mixed with earlier ones in a way that the lab does not know."


def find_error_transform(trace_index: TraceIndex) -> TracedFloat | None:
    """Return a node that transforms the error in a way that backpropagation does not, or None.

    Backpropagation only scales and adds errors. Other losses apply a nonlinear function, compare the error
    with a threshold, or weight the rows.
    """
    recovered, network = trace_index.recovered, trace_index.recovered.network
    errors = {node.index for node in recovered.error_nodes}
    error_descendants = collect_descendants(recovered.error_nodes, trace_index.nodes[trace_index.steps[0]])
    # An error is validly multiplied by 0 only if that 0 is an input or a ReLU's derivative.
    no_zeros = len(network.sizes) > 2 and not is_rectifier(network.activation_functions[-1])
    scales: dict[Site, set[float]] = defaultdict(set)
    for node in error_descendants.values():
        first, last = node.operands[0], node.operands[-1]
        is_power = node.operation == "pow" and first.index in error_descendants and last.value != 1
        is_square = node.operation == "mul" and first is last
        is_mask = no_zeros and node.index not in errors and not errors.isdisjoint((first.index, last.index))
        if node.operation not in BACKPROP_OPERATIONS or is_power or is_square:
            return node
        if node.index in recovered.tape.compared or (is_mask and node.operation == "limit"):
            return node
        if node.operation == "mul":
            site_scales = scales[node.site]
            constants = [factor for factor in node.operands if factor.index not in recovered.weight_dependent]
            site_scales |= {factor.value for factor in constants if not is_scaled_input(factor, recovered)}
            if len(site_scales) > 1 and (
                is_mask or (min(site_scales) > 0 and not site_scales <= recovered.table_values)
            ):
                return node
    return None


def is_scaled_input(node: TracedFloat, recovered: RecoveredRun) -> bool:
    """Return whether `node` is a multiple of an input, as in (rate·x)·δ. Factors of 0 and 1 are ignored."""
    values = {factor.value for factor in node.operands} - {0, 1}
    return node.operation == "mul" and not values.isdisjoint(recovered.table_values)


def has_unrecovered_rows(trace_index: TraceIndex) -> bool:
    recovered, step = trace_index.recovered, trace_index.steps[0]
    site = recovered.get_first_error(step).site
    errors = [node.index for node in trace_index.nodes[step] if node.site == site and node.operands]
    return not recovered.comparison_ids.issuperset(errors)


def is_intermittent(
    recovered: RecoveredRun, group: ParameterGroup, wrong_indices: list[int], direction: Array
) -> bool:
    """Return whether the weights at `wrong_indices` are updated in only some steps.

    Skipping the same rows in every epoch does not count, because that is a mistake.
    """
    indices = recovered.groups[group]
    idle: Mask = np.logical_and(
        direction[indices].any(axis=0), ~recovered.weight_updates[indices].any(axis=0)
    )
    steps = range(recovered.step_count - (recovered.step_count > 4))  # The last update may be undetected.
    rows = [recovered.inputs[..., recovered.steps == step].tobytes() for step in steps]
    updates = [
        (idle[step], *(len(recovered.get_update_nodes(weight_index, step)) for weight_index in wrong_indices))
        for step in steps
    ]
    depends_on_row = len(set(zip(rows, updates, strict=True))) == len(set(rows)) < len(rows)
    return len(set(updates)) > 1 and not depends_on_row


def is_update_simultaneous(recovered: RecoveredRun) -> bool:
    """Return whether a step updates the whole network, rather than one layer or one weight."""
    layer_updated = np.array(
        [recovered.weight_updates[block.ravel()].any(axis=0) for block in recovered.layer_indices]
    )
    every_layer = layer_updated[layer_updated.any(axis=1)].all(axis=0).any()
    return bool(every_layer and (np.count_nonzero(recovered.weight_updates, axis=0) > 2).mean() > 0.5)


def has_unrecovered_pass(trace_index: TraceIndex) -> bool:
    """Return whether a step uses updated weights in a forward pass that was not recovered."""
    weights = trace_index.recovered.weight_node_ids
    for step, nodes in trace_index.nodes.items():
        tape_position = trace_index.recovered.tape_positions[step]
        products = [
            (n, w.index) for n in nodes if n.operation == "mul" for w in n.operands if w.index in weights
        ]
        forward_sites = {node.site for node, _ in products if node.index <= tape_position}
        if any(node.site in forward_sites for node, weight in products if weight > tape_position):
            return True
    return False


def uses_unknown_optimizer(
    trace_index: TraceIndex, hypothesis: Hypothesis, wrong_indices: list[int], direction: Array
) -> bool:
    """Return whether the updates at `wrong_indices` combine the correct gradient with earlier state."""
    update_nodes, gradients = (
        trace_index.get_update_ancestors(wrong_indices, trace_index.steps[0]),
        (direction / hypothesis.schedule)[:, trace_index.steps],
    )
    has_gradient = all(
        any(node.index in update_nodes for node in trace_index.find_matches(gradients[[weight_index]]))
        for weight_index in wrong_indices[:3]
    )
    descends = bool(
        (trace_index.recovered.weight_updates[wrong_indices] * direction[wrong_indices]).sum() > 0
    )
    return has_gradient and descends and bool(trace_index.find_state_carriers(wrong_indices))


def require_no_conditional_update(recovered: RecoveredRun, weight_index: int) -> None:
    """Raise `RecoveryError` if the weight at `weight_index` has a conditional update that has not run.

    Such a weight is constant on the tape, but may change after tracing stops.
    """
    tape = recovered.tape
    init_source = " ".join(
        tape.lines[span.line - 1] for span in recovered.get_initial_node(weight_index).site
    )
    executed_lines = {span.line for node in tape.nodes[recovered.tape_positions[-2] :] for span in node.site}
    for line, name in iter_conditional_updates(ast.parse("\n".join(tape.lines))) if tape.is_full else ():
        if line not in executed_lines and name in re.findall(r"\w+", init_source):
            raise RecoveryError(
                f"Line {line} updates {name} conditionally, and the lab traces only the first updates. "
                "To have it checked, update it every time."
            )


def iter_conditional_updates(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Yield (line, name) for each `name += …` or `name = name + …` inside an `if` statement of `tree`."""
    for branch in ast.walk(tree):
        if isinstance(branch, ast.If) and "__name__" not in ast.unparse(branch.test):
            for node in ast.walk(branch):
                match node:
                    case ast.AugAssign(target, ast.Add() | ast.Sub()) | ast.Assign(
                        [target], ast.BinOp(op=ast.Add() | ast.Sub())
                    ):
                        yield node.lineno, ast.unparse(target).partition("[")[0].rpartition(".")[2]
