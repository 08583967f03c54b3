"""Detection of the weighted sums on a tape, and of the nodes that compare their outputs with targets.

One scan classifies each node as a constant, a multiple of a weighted sum, another function of one weighted
sum, or none of these.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ..tracing.tape import Tape, TracedFloat
from .weight_chains import WeightChain

MAX_EPSILON = 1e-5  # A constant this small is assumed to be added only to avoid division by 0.


@dataclass(eq=False, slots=True)
class WeightedSum:
    terms: tuple[WeightedTerm, ...]
    constants: tuple[tuple[TracedFloat, float], ...]  # Each added constant, and its contribution to `value`.
    value: float
    node: TracedFloat  # The node that completes the sum.
    level: int  # The layer number: 1 if all its inputs are constants, and 0 for a weight alone.
    dependency_mask: int  # One bit for each weight that it depends on.


class UnitSignal(NamedTuple):
    """A value that is a function of one weighted sum."""

    sum: WeightedSum
    value: float
    gain: float | None  # The ratio of `value` to the sum, or None if the function is not linear.
    is_softmax: bool = False  # A softmax output also depends on the layer's other sums.


class WeightedTerm(NamedTuple):
    weight: int  # The index of the weight's chain.
    source: UnitSignal | float | None  # The value that the weight multiplies, or None for a bias.
    factor: float


class TargetComparison(NamedTuple):
    """A subtraction or division that combines a signal with a constant, which may be a target."""

    signal: UnitSignal
    constant: float | None  # None if `node` is the softmax output itself.
    node: TracedFloat
    is_added: bool = False  # Whether the node adds −`constant`, with no negation on the tape.


class TapeScanner:
    """Classifies every node of `tape`, given the weights in `chains`."""

    def __init__(self, tape: Tape, chains: list[WeightChain]) -> None:
        self.signals: dict[int, UnitSignal] = {}
        self.weight_dependent: set[int] = set()  # Indices of the nodes that depend on a weight.
        self.comparisons: list[TargetComparison] = []
        self.sign_tested: set[WeightedSum] = set()  # The sums that the program compared with 0.
        self.activated_constants: set[int] = set()  # Constant nodes that resemble the output of a layer.
        self.frozen_layer_consumers: set[int] = set()  # The weights that multiply one of those constants.
        chain_counts = Counter(node.index for chain in chains for node in chain)
        weights = {
            n.index: weight
            for weight, chain in enumerate(chains)
            for n in chain
            if chain_counts[n.index] == 1
        }
        for node in tape.nodes:
            weight_dependent = [
                operand for operand in node.operands if operand.index in self.weight_dependent
            ]
            signal: UnitSignal | None
            if (weight := weights.get(node.index)) is not None:
                weight_term = WeightedSum(
                    (WeightedTerm(weight, None, 1.0),), (), node.value, node, 0, 1 << weight
                )
                signal = UnitSignal(weight_term, node.value, 1.0)
            elif weight_dependent:
                signal = self.classify_node(node, weight_dependent)
            else:
                if node.operands:
                    self.record_constant(node)
                continue
            self.weight_dependent.add(node.index)
            if signal:
                self.signals[node.index] = signal
                if node.index in tape.sign_tested and signal.gain:
                    self.sign_tested.add(signal.sum)

    def record_constant(self, node: TracedFloat) -> None:
        argument = node.operands[-1]
        is_sum_argument = argument.depth > 0 and argument.operation in ("add", "sub", "neg")
        is_activation = is_sum_argument and node.operation in ("exp", "tanh", "pow", "limit")
        if is_activation or any(operand.index in self.activated_constants for operand in node.operands):
            self.activated_constants.add(node.index)

    def classify_node(self, node: TracedFloat, dependent_operands: list[TracedFloat]) -> UnitSignal | None:
        """Return the signal that `node` holds, if any, and record any comparison with a target.

        `dependent_operands` are the operands of `node` that depend on a weight.
        """
        operation = node.operation
        if operation == "div" and (softmax_signal := self.match_softmax(node)):
            self.comparisons.append(TargetComparison(softmax_signal, None, node))
            return softmax_signal
        first, last = (
            self.signals.get(dependent_operands[0].index),
            self.signals.get(dependent_operands[-1].index),
        )
        if not first or not last:
            return None
        if len(dependent_operands) < len(node.operands) == 2:
            return self.classify_with_constant(node, first, dependent_operands[0] is node.operands[0])
        if operation == "neg" and first.gain:
            return UnitSignal(first.sum, node.value, -first.gain)
        if first.sum is last.sum:
            return UnitSignal(first.sum, node.value, None) if first.sum.level else None
        if operation in ("add", "sub") and first.gain and last.gain:
            return add_sums(
                node, [(first.sum, first.gain), (last.sum, last.gain * get_operation_sign(node))], ()
            )
        if operation == "mul":
            for weight, source in ((first, last), (last, first)):
                if (
                    is_weight(weight)
                    and source.sum.level
                    and not weight.sum.dependency_mask & source.sum.dependency_mask
                ):
                    return multiply_by_weight(node, weight, source)
        return None

    def classify_with_constant(
        self, node: TracedFloat, signal: UnitSignal, is_left_operand: bool
    ) -> UnitSignal | None:
        """Classify a `node` that combines `signal` with a constant. `is_left_operand` refers to `signal`."""
        constant, operation = node.operands[is_left_operand], node.operation
        if operation == "add" and signal.gain is None and 0 < constant.value <= MAX_EPSILON:
            return signal
        if signal.sum.level and operation == "sub":
            self.comparisons.append(TargetComparison(signal, constant.value, node))
        # The subtraction may be written as target + (−output), or as output + (−target).
        if signal.sum.level and operation == "add":
            output = get_negated_operand(node.operands[not is_left_operand])
            if output is not None and output.index in self.signals:
                self.comparisons.append(TargetComparison(self.signals[output.index], constant.value, node))
            else:
                self.comparisons.append(
                    TargetComparison(
                        signal, 0.0 - constant.value, node, get_negated_operand(constant) is None
                    )
                )
        # Cross-entropy computes target / output.
        if signal.sum.level and operation == "div" and not is_left_operand:
            self.comparisons.append(TargetComparison(signal, abs(constant.value), node))
        if signal.gain and operation in ("add", "sub"):
            signs = (1, get_operation_sign(node)) if is_left_operand else (get_operation_sign(node), 1)
            return add_sums(
                node, [(signal.sum, signal.gain * signs[0])], ((constant, constant.value * signs[1]),)
            )
        if operation == "mul" and is_weight(signal):
            if constant.index in self.activated_constants:
                self.frozen_layer_consumers.add(signal.sum.terms[0].weight)
            return multiply_by_weight(node, signal, constant.value)
        if (
            signal.gain
            and constant.value
            and (operation == "mul" or (operation == "div" and is_left_operand))
        ):
            scale = constant.value if operation == "mul" else 1 / constant.value
            return UnitSignal(signal.sum, node.value, signal.gain * scale)
        return UnitSignal(signal.sum, node.value, None)

    def match_softmax(self, node: TracedFloat) -> UnitSignal | None:
        numerator, denominator = node.operands
        if (
            numerator.operation not in ("exp", "pow")
            or denominator.operation != "add"
            or denominator.index in self.signals
        ):
            return None
        exponent = numerator.operands[-1]
        if exponent.operation == "sub":  # Programs often subtract the largest sum first.
            sides = [self.signals.get(side.index) for side in exponent.operands]
            if sides[0] and sides[1] and sides[0].sum.level == sides[1].sum.level:
                exponent = exponent.operands[0]
        signal = self.signals.get(exponent.index)
        return UnitSignal(signal.sum, node.value, None, is_softmax=True) if signal and signal.gain else None


def get_negated_operand(node: TracedFloat) -> TracedFloat | None:
    if node.operation == "mul" and -1 in (factor.value for factor in node.operands):
        return node.operands[node.operands[0].value == -1]
    return node.operands[0] if node.operation == "neg" else None


def get_operation_sign(node: TracedFloat) -> int:
    return -1 if node.operation == "sub" else 1


def is_weight(signal: UnitSignal) -> bool:
    weighted_sum = signal.sum
    return (
        bool(signal.gain)
        and not weighted_sum.level
        and len(weighted_sum.terms) == 1
        and not weighted_sum.constants
    )


def multiply_by_weight(node: TracedFloat, weight: UnitSignal, source: UnitSignal | float) -> UnitSignal:
    level, dependency_mask = (
        (source.sum.level, source.sum.dependency_mask) if isinstance(source, UnitSignal) else (0, 0)
    )
    gain = weight.gain or 1.0
    term = WeightedTerm(weight.sum.terms[0].weight, source, 1.0)
    weighted_sum = WeightedSum(
        (term,), (), node.value / gain, node, level + 1, dependency_mask | weight.sum.dependency_mask
    )
    return UnitSignal(weighted_sum, node.value, gain)


def add_sums(
    node: TracedFloat,
    parts: list[tuple[WeightedSum, float]],
    constants: tuple[tuple[TracedFloat, float], ...],
) -> UnitSignal | None:
    """Return the signal of `node`, which adds `constants` and the (sum, scale) pairs in `parts`.

    The sum is normalised so that its products have a factor of 1: −w·x − b is the sum w·x + b with a gain of
    −1.
    """
    deepest, gain = max(parts, key=lambda part: part[0].level)
    if len(parts) == 2 and parts[0][0].dependency_mask & parts[1][0].dependency_mask & get_direct_weight_mask(
        parts[0][0]
    ):
        return None  # A repeated weight indicates a total over rows, not a unit's sum.
    terms: tuple[WeightedTerm, ...] = ()
    constants, dependency_mask = (
        tuple((constant, contribution / gain) for constant, contribution in constants),
        0,
    )
    for part, scale in parts:
        ratio = scale / gain
        terms += part.terms if ratio == 1 else tuple(t._replace(factor=t.factor * ratio) for t in part.terms)
        constants += tuple((constant, contribution * ratio) for constant, contribution in part.constants)
        dependency_mask |= part.dependency_mask
    return UnitSignal(
        WeightedSum(terms, constants, node.value / gain, node, deepest.level, dependency_mask),
        node.value,
        gain,
    )


def get_direct_weight_mask(weighted_sum: WeightedSum) -> int:
    return sum({1 << term.weight for term in weighted_sum.terms})
