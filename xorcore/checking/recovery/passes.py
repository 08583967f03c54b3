"""Recovery of a program's training passes: their inputs, their targets and the weights that they used."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from math import inf

import numpy as np

from ...engine.activations import Activation
from ...engine.arrays import Array
from ...engine.network import forward
from ..tracing import Tape
from .layout import NetworkLayout, UnitKey, collect_inputs, collect_upstream_sums, get_unit_key, infer_layout
from .outputs import (
    NO_TARGETS_MESSAGE,
    count_repeats,
    filter_likely_targets,
    infer_output_activation,
    list_upstream_weights,
    partition_by_use,
    resolve_target,
    select_main_network,
)
from .recovered_run import RecoveredRun, RecoveryError, TraceTruncatedError
from .structural_checks import check_biases, check_rows, check_subtraction, get_input_row
from .sums import TapeScanner, TargetComparison, WeightedSum
from .weight_chains import WeightChain, find_chains, find_frozen_weights, get_initial_value

MAX_WEIGHTS, OVERFLOW_THRESHOLD = 1_500, 1e6
OVERFLOW_MESSAGE = "The weights overflow immediately. Try a smaller learning rate, or smaller inputs."
NO_TRAINING_MESSAGE = (
    "The program never trains: no weight was seen to change. Check that it calls its training loop, "
    "and that each update is stored back into the weights."
)
TOO_LARGE_MESSAGE = (
    "The network or the batch is too large to trace. "
    "The same code can be checked with fewer units, or on the first 100 rows of the training set."
)
NO_UPDATE_YET_MESSAGE = (
    "No weight had changed when the lab stopped the program. "
    "Check that the updates are inside the training loop, and are stored back into the weights. "
    "If a batch has hundreds of rows, try fewer."
)
UNTRACKED_WEIGHTS_MESSAGE = (
    "The weights could not be traced. Check that each update is added to the old weight."
)


@dataclass
class ForwardPass:
    tape_position: int
    comparisons: dict[UnitKey, list[TargetComparison]] = field(default_factory=lambda: defaultdict(list))

    def get_sums(self, outputs: list[UnitKey]) -> list[WeightedSum]:
        return [self.comparisons[unit][0].signal.sum for unit in outputs]


def recover_run(tape: Tape, finished: bool, skipped_steps: int = 0) -> RecoveredRun:
    """Return the training run that `tape` records, without its first `skipped_steps` steps.

    `finished` is whether the program ran to its end. Raises `RecoveryError` if no run can be recovered.
    """
    chains = find_chains(tape)
    if not chains:
        raise (
            RecoveryError(NO_TRAINING_MESSAGE, has_training=False)
            if finished
            else RecoveryError(NO_UPDATE_YET_MESSAGE)
        )
    chains += find_frozen_weights(tape, chains)
    scanner = TapeScanner(tape, chains)
    activation, comparisons, overflows = find_training_comparisons(scanner, chains)
    comparisons, outputs = select_main_network(comparisons, chains)
    batches = group_into_batches(comparisons, chains, outputs)[skipped_steps:]
    tape_positions = [batch[0].tape_position for batch in batches] + [len(tape.nodes)]
    if overflows or not finished:  # The last step on the tape is incomplete.
        batches, tape_positions = batches[:-1], tape_positions[:-1]
    if len(batches) < (1 if overflows or finished else 2):  # Detecting momentum takes two steps.
        if overflows or not tape.is_full:
            raise RecoveryError(OVERFLOW_MESSAGE if overflows else UNTRACKED_WEIGHTS_MESSAGE)
        # This is the number of multiplications in one update.
        product_count = len(list_upstream_weights(comparisons)) * len(
            {get_input_row(comparison.signal.sum) for comparison in comparisons}
        )
        raise TraceTruncatedError(
            TOO_LARGE_MESSAGE if product_count > MAX_WEIGHTS else UNTRACKED_WEIGHTS_MESSAGE
        )
    if any(
        len(forward_pass.comparisons) < len(outputs)
        for batch in batches[1:] or batches
        for forward_pass in batch
    ):
        raise RecoveryError(NO_TARGETS_MESSAGE)

    # Weights that start as integers, or as copies of one node, are distinguishable only after an update.
    later_sums = [
        forward_pass.get_sums(outputs) for batch in batches[1:] or batches for forward_pass in batch
    ]
    dependency_count = later_sums[-1][0].dependency_mask.bit_count()
    is_first_batch_complete = all(
        len(p.comparisons) == len(outputs)
        and p.get_sums(outputs)[0].dependency_mask.bit_count() == dependency_count
        for p in batches[0]
    )
    first_sums = (
        [forward_pass.get_sums(outputs) for forward_pass in batches[0]]
        if is_first_batch_complete and len(batches) > 1
        else []
    )
    layout = infer_layout(first_sums + later_sums, activation, scanner.sign_tested)
    if layout.network.weight_count > MAX_WEIGHTS:
        raise RecoveryError(TOO_LARGE_MESSAGE)
    if not all(
        len(forward_pass.comparisons) == len(outputs)
        and collect_inputs(forward_pass.get_sums(outputs)).keys() >= {*layout.input_weights}
        for forward_pass in batches[0]
    ):
        batches, tape_positions = batches[1:], tape_positions[1:]
    if not batches:
        raise RecoveryError(NO_TARGETS_MESSAGE)

    weights = get_weights_at(layout, chains, tape_positions)
    passes = [(step, forward_pass) for step, batch in enumerate(batches) for forward_pass in batch]
    pass_inputs = [collect_inputs(forward_pass.get_sums(outputs)) for _, forward_pass in passes]
    target_pairs = [
        [resolve_target(forward_pass.comparisons[unit], activation) for unit in outputs]
        for _, forward_pass in passes
    ]
    initial_weights = np.array(
        [[p.factor * (1 if p.weight is None else get_initial_value(chains[p.weight]))] for p in layout.slots]
    )
    counts = np.array([count_repeats(forward_pass.comparisons[outputs[0]]) for _, forward_pass in passes])
    recovered = RecoveredRun(
        tape=tape,
        weight_dependent=scanner.weight_dependent,
        network=layout.network,
        chains=[None if slot.weight is None else chains[slot.weight] for slot in layout.slots],
        factors=np.array([[1.0 if slot.weight is None else slot.factor] for slot in layout.slots]),
        constant_biases={
            index: slot.constant for index, slot in enumerate(layout.slots) if slot.constant is not None
        },
        initial_weights=initial_weights,
        weights=weights,
        tape_positions=tape_positions,
        inputs=np.array([[[inputs[column] for inputs in pass_inputs] for column in layout.input_weights]]),
        targets=np.array([[target for target, _ in row] for row in target_pairs]).T[None],
        steps=np.array([step for step, _ in passes]),
        # A program may compute every output several times, so the common factor is removed.
        row_multiplicities=counts / np.gcd.reduce(counts),
        error_nodes=[row[0][1] for row in target_pairs],
        comparison_ids={comparison.node.index for comparison in comparisons},
        starts_at_first_step=bool((initial_weights == weights[:, :1]).all()),
    )
    verify_recovery(
        recovered,
        np.array(
            [
                [weighted_sum.value for weighted_sum in forward_pass.get_sums(outputs)]
                for _, forward_pass in passes
            ]
        ).T,
    )
    return recovered


def find_training_comparisons(
    scanner: TapeScanner, chains: list[WeightChain]
) -> tuple[Activation, list[TargetComparison], bool]:
    """Return the output activation, the comparisons used in training, and whether the weights overflow."""
    comparisons, unused = partition_by_use(filter_likely_targets(scanner.comparisons), chains)
    # An incorrect program may soon overflow, and the nodes after that point are uninformative.
    overflow_positions = [
        n.index
        for weight in list_upstream_weights(comparisons)
        for n in chains[weight]
        if not abs(n.value) < OVERFLOW_THRESHOLD
    ]
    comparisons = [
        comparison
        for comparison in comparisons
        if comparison.signal.sum.node.index < min(overflow_positions, default=inf)
    ]
    if not comparisons:
        raise RecoveryError(OVERFLOW_MESSAGE)
    activation, comparisons = infer_output_activation(comparisons, scanner.sign_tested)
    check_subtraction(comparisons)
    check_biases(comparisons, chains)
    check_rows(
        comparisons,
        unused,
        min(chains[w][-1].site[-1].line for w in get_unit_key(comparisons[-1].signal.sum)),
    )
    if scanner.frozen_layer_consumers & {
        term.weight
        for weighted_sum in collect_upstream_sums([comparisons[-1].signal.sum])
        for term in weighted_sum.terms
    }:
        raise RecoveryError("The inputs seem to go through a layer whose weights never change.")
    return activation, comparisons, bool(overflow_positions)


def group_into_batches(
    comparisons: list[TargetComparison], chains: list[WeightChain], outputs: list[UnitKey]
) -> list[list[ForwardPass]]:
    """Group `comparisons` into passes, and the passes between consecutive weight updates into batches."""
    update_positions = sorted(
        n.index for weight in list_upstream_weights(comparisons) for n in chains[weight][1:]
    )

    steps: dict[int, dict[object, ForwardPass]] = defaultdict(dict)
    rows: dict[WeightedSum, object] = {}
    for comparison in comparisons:
        weighted_sum = comparison.signal.sum
        if weighted_sum not in rows:
            rows[weighted_sum] = get_input_row(weighted_sum)
        step = steps[bisect_left(update_positions, weighted_sum.node.index)]
        unit = next(unit for unit in outputs if get_unit_key(weighted_sum) <= unit)
        step.setdefault(rows[weighted_sum], ForwardPass(weighted_sum.node.index)).comparisons[unit].append(
            comparison
        )
    return [
        sorted(steps[key].values(), key=lambda forward_pass: forward_pass.tape_position)
        for key in sorted(steps)
    ]


def get_weights_at(layout: NetworkLayout, chains: list[WeightChain], tape_positions: list[int]) -> Array:
    """Return the weights that were current at each of `tape_positions`, with shape (weights, positions)."""
    weights = np.ones((len(layout.slots), len(tape_positions)))
    for row, slot in zip(weights, layout.slots, strict=True):
        if slot.weight is not None:
            chain = chains[slot.weight]
            current = np.searchsorted([node.index for node in chain[1:]], tape_positions)
            row[:] = np.array([node.value for node in chain])[current]
        row *= slot.factor
    return weights


def verify_recovery(recovered: RecoveredRun, weighted_sums: Array) -> None:
    """Raise `RecoveryError` unless `recovered` matches the outputs and has consistent targets.

    `weighted_sums` holds the program's output sums, with shape (outputs, passes). A residual in the updates
    is evidence of a mistake only if this check passes.
    """
    if not np.allclose(
        forward(recovered.layers, recovered.inputs)[0][-1][0], weighted_sums, rtol=1e-8, atol=1e-10
    ):
        raise RecoveryError(
            "The outputs do not match the current weights, so the forward pass could not be traced."
        )
    table: dict[bytes, bytes] = {}
    for inputs, targets in zip(recovered.inputs[0].T, recovered.targets[0].T, strict=True):
        if table.setdefault(inputs.tobytes(), targets.tobytes()) != targets.tobytes():
            raise RecoveryError(
                "The same inputs have different targets. Check that inputs and targets stay aligned."
            )
    if len(set(table.values())) == 1 < len(table):
        raise RecoveryError(f"{NO_TARGETS_MESSAGE} Every row seems to have the same one.")
