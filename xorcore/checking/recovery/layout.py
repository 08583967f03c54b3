"""Inference of a network's layers, and of each weight's index, from the weighted sums of its passes."""

from collections.abc import Sequence
from typing import NamedTuple

from ...engine.activations import Activation
from ...engine.network import Network
from ..tracing import TracedFloat
from .activation_matching import iter_activation_candidates
from .recovered_run import RecoveryError
from .sums import UnitSignal, WeightedSum

type UnitKey = frozenset[int]  # A unit is identified by the chain indices of its weights.
type InputsByWeight = dict[int, float]  # The constant that each weight multiplied in one pass.
NOT_LAYERED_MESSAGE = "The program's units are not arranged in fully connected layers."


class WeightSlot(NamedTuple):
    weight: int | None  # The index of the weight's chain, if it has one.
    factor: float = 1.0
    constant: TracedFloat | None = None  # A constant bias, whose value is then `factor`.


class NetworkLayout(NamedTuple):
    network: Network
    slots: list[WeightSlot]  # In the order of the engine's weight array.
    input_weights: list[int]  # For each input, the chain index of one weight that multiplies it.


def get_unit_key(weighted_sum: WeightedSum) -> UnitKey:
    return frozenset(term.weight for term in weighted_sum.terms)


def collect_upstream_sums(outputs: list[WeightedSum]) -> list[WeightedSum]:
    """Return `outputs` and all the weighted sums that they depend on, in tape order."""
    visited = dict.fromkeys(outputs)
    pending = list(visited)
    while pending:
        for term in pending.pop().terms:
            if isinstance(term.source, UnitSignal) and term.source.sum not in visited:
                visited[term.source.sum] = None
                pending.append(term.source.sum)
    return sorted(visited, key=lambda weighted_sum: weighted_sum.node.index)


def collect_inputs(outputs: list[WeightedSum]) -> InputsByWeight:
    return {
        term.weight: term.factor * (1.0 if term.source is None else term.source)
        for weighted_sum in collect_upstream_sums(outputs)
        for term in weighted_sum.terms
        if not isinstance(term.source, UnitSignal)
    }


def infer_layout(
    passes: list[list[WeightedSum]], output: Activation, sign_tested: set[WeightedSum]
) -> NetworkLayout:
    """Return the layout of the network that computed `passes`, or raise `RecoveryError`.

    `passes` holds each pass's output sums, in the same unit order. `output` is the output activation, and
    `sign_tested` holds the sums that the program compared with 0.
    """
    pass_inputs = [collect_inputs(outputs) for outputs in passes]
    input_history = {
        weight: tuple(inputs.get(weight) for inputs in pass_inputs) for weight in set().union(*pass_inputs)
    }
    is_single_row = all(len(set(values)) == 1 for values in input_history.values())
    levels: list[dict[UnitKey, list[WeightedSum]]] = [{} for _ in range(passes[0][0].level)]
    for weighted_sum in collect_upstream_sums(
        [weighted_sum for outputs in passes for weighted_sum in outputs]
    ):
        levels[weighted_sum.level - 1].setdefault(get_unit_key(weighted_sum), []).append(weighted_sum)

    slots: list[WeightSlot] = []
    input_weights: list[int] = []
    for level, units in enumerate(levels):
        biases = [find_bias(sums, input_history, is_single_row) for sums in units.values()]
        incoming = []
        for (weighted_sum, *_), bias in zip(units.values(), biases, strict=True):
            terms = [term for term in weighted_sum.terms if term.weight != bias.weight]
            if level:
                sources = [
                    get_unit_key(t.source.sum) if isinstance(t.source, UnitSignal) else None for t in terms
                ]
                order = match_order(sources, list(levels[level - 1]))
                incoming.append([WeightSlot(terms[index].weight, terms[index].factor) for index in order])
            else:
                input_weights = input_weights or [term.weight for term in terms]
                order = match_order(
                    [input_history[term.weight] for term in terms], [input_history[c] for c in input_weights]
                )
                incoming.append([WeightSlot(terms[index].weight) for index in order])
        slots += [slot for row in zip(*incoming, strict=True) for slot in row] + biases

    weights = [slot.weight for slot in slots]
    network = Network(
        (len(input_weights), *map(len, levels)),
        (*(infer_input_activation(units, sign_tested) for units in levels[1:]), output),
    )
    if not input_weights:
        raise RecoveryError("The network's inputs could not be found.")
    if any(
        weights.count(weight) > 1
        for weight, bias in zip(weights, network.get_bias_mask(), strict=True)
        if not bias
    ):
        raise RecoveryError(
            "One weight is used more than once in the forward pass. "
            "Look for a wrong index there, or for rows that are all one list, as [[0] * 2] * 3 makes them."
        )
    return NetworkLayout(network, slots, input_weights)


def match_order(actual: Sequence[object], expected: Sequence[object]) -> list[int]:
    """Return the index in `actual` of each item of `expected`. Equal items are matched in order.

    Raises `RecoveryError` unless `actual` is a permutation of `expected`.
    """
    unmatched = dict(enumerate(actual))
    order = []
    for source in expected:
        order += [index for index in unmatched if unmatched[index] == source][:1]
        unmatched.pop(order[-1] if order else -1, None)
    if unmatched or len(order) < len(expected):
        raise RecoveryError(NOT_LAYERED_MESSAGE)
    return order


def find_bias(
    sums: list[WeightedSum], input_history: dict[int, tuple[float | None, ...]], is_single_row: bool
) -> WeightSlot:
    """Return the bias of the unit whose weighted sums are `sums`.

    The bias is a weight that is added directly or whose entry in `input_history` never changes, or else a
    constant. With `is_single_row` no input changes, so only an input of ±1 can be a bias input.
    """
    terms = [term for term in sums[0].terms if term.source is None] or sums[0].terms[::-1]
    for term in terms:
        value, *others = set(input_history.get(term.weight, [None]))
        could_be_an_input = is_single_row and sums[0].level == 1 and term.source is not None
        if value and not others and (not could_be_an_input or (abs(value) == 1 and len(terms) > 2)):
            return WeightSlot(term.weight, value)
    constant_totals = {
        round(sum(contribution for _, contribution in weighted_sum.constants), 12) for weighted_sum in sums
    }
    if len(constant_totals) > 1:
        raise RecoveryError(
            "Part of a weighted sum changes from row to row, but comes from no weight that is trained."
        )
    first_constants, last_node = {constant.index for constant, _ in sums[0].constants}, sums[-1].node
    for constant, contribution in reversed(sums[-1].constants):
        # An accumulator's initial 0 is not a bias: it is a new node in each pass, and is the first term.
        is_persistent = (
            constant.index in first_constants and constant.site != last_node.site and len(sums) > 1
        )
        is_added_last = (
            constant is last_node.operands[-1] and last_node.depth > sums[0].node.depth and len(terms) > 1
        )
        if contribution or is_persistent or (is_added_last and constant.site == last_node.site):
            return WeightSlot(None, sum(contribution for _, contribution in sums[-1].constants), constant)
    return WeightSlot(None, 0.0)


def infer_input_activation(
    units: dict[UnitKey, list[WeightedSum]], sign_tested: set[WeightedSum]
) -> Activation:
    """Return the activation function of the layer that feeds `units`, or raise `RecoveryError`."""
    sources = [term.source for sums in units.values() for weighted_sum in sums for term in weighted_sum.terms]
    signals = [source for source in sources if isinstance(source, UnitSignal)]
    for activation, matches in iter_activation_candidates(signals, sign_tested):
        if matches.all():
            return activation
    line = signals[0].sum.node.site[-1].line
    raise RecoveryError(
        f"The activation function applied to the sum on line {line} is not one that the lab knows."
    )
