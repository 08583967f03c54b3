"""The result of recovery in the engine's data structures, and the errors that recovery raises."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array, IntArray
from ...engine.network import Layer, Network, forward
from ..tracing import Tape, TracedFloat
from .activation_matching import is_rectifier
from .weight_chains import WeightChain


class RecoveryError(Exception):
    """The program could not be analysed. `reason` is the explanation for the learner.

    `has_training` is False if the program is known never to update a weight.
    """

    def __init__(self, reason: str, has_training: bool = True) -> None:
        super().__init__(reason)
        self.has_training = has_training


class TraceTruncatedError(RecoveryError):
    """The tape filled up before it recorded enough updates."""


class StructuralError(RecoveryError):
    """A mistake in the program's structure, which leaves no valid network to compare the updates with."""

    def __init__(self, reason: str, line: int, expected_formula: str, impact: str) -> None:
        super().__init__(reason)
        self.line, self.expected_formula, self.impact = line, expected_formula, impact


class ParameterGroup(NamedTuple):
    """The weights or the biases of one layer, which are assumed to share a learning rate."""

    layer: int
    kind: str  # Either "weights" or "biases".


@dataclass
class RecoveredRun:
    """The network, data and weight history that were recovered from a tape.

    A pass is the forward and backward computation for one row. A step is the passes that lead to one update.
    A weight index refers to the engine's weight array. Passes use the engine's network axis.
    """

    tape: Tape
    weight_dependent: set[int]  # Indices of the nodes that depend on a weight.
    network: Network
    chains: list[WeightChain | None]  # By weight index. None for an absent or constant bias.
    factors: Array  # (weights, 1): the multiplier of the program's own weight, such as −1 for a threshold.
    constant_biases: dict[int, TracedFloat]  # By weight index.
    initial_weights: Array  # (weights, 1)
    weights: Array  # (weights, steps + 1): before each step, and after the last.
    tape_positions: list[int]  # For each column of `weights`, a tape index at which it was current.
    inputs: Array  # (1, inputs, passes)
    targets: Array  # (1, outputs, passes)
    steps: IntArray  # (passes,): the step that each pass belongs to.
    row_multiplicities: Array  # (passes,): how many times each pass's row occurs in its batch.
    error_nodes: list[TracedFloat]  # For each pass, the node that compares the first output with its target.
    comparison_ids: set[int]  # Indices of the nodes that compare any output with a constant.
    starts_at_first_step: bool  # Whether the first recovered step is the program's first step.
    derivative_at_kink: float = 0.0  # A ReLU's derivative is undefined at 0, so a program may choose it.
    flat_spot_offsets: tuple[float, ...] = ()  # The constant added to each layer's derivative, if any.

    @property
    def step_count(self) -> int:
        return len(self.tape_positions) - 1

    @cached_property
    def layers(self) -> list[Layer]:
        return self.network.get_layers(self.weights[:, self.steps])

    @cached_property
    def weight_updates(self) -> Array:
        """The change of each weight in each step, with shape (weights, steps)."""
        return np.diff(self.weights)

    @cached_property
    def batch_sizes(self) -> Array:
        return np.bincount(self.steps, self.row_multiplicities).astype(float)

    @cached_property
    def layer_indices(self) -> list[IntArray]:
        """The weight indices of each layer, with shape (inputs + 1, units). The last row is the biases."""
        return self.network.get_weight_indices()

    @cached_property
    def groups(self) -> dict[ParameterGroup, list[int]]:
        groups = {}
        for layer, block in enumerate(self.layer_indices):
            groups[ParameterGroup(layer, "weights")] = block[:-1].ravel().tolist()
            if biases := [weight_index for weight_index in block[-1].tolist() if self.chains[weight_index]]:
                groups[ParameterGroup(layer, "biases")] = biases
        return groups

    def get_indices_above(self, layer: int) -> list[int]:
        """Return the weight indices of all the layers after `layer`."""
        return list(range(self.layer_indices[layer].max() + 1, len(self.chains)))

    def get_indices_except(self, excluded: list[int]) -> list[int]:
        return sorted(set(range(len(self.chains))) - set(excluded))

    @cached_property
    def weight_node_ids(self) -> set[int]:
        """The tape indices of every value of every weight."""
        return {node.index for chain in self.chains for node in chain or []}

    @cached_property
    def table_values(self) -> set[float]:
        return {*self.inputs.ravel().tolist(), *self.targets.ravel().tolist()}

    def get_first_error(self, step: int) -> TracedFloat:
        return self.error_nodes[int((self.steps == step).argmax())]

    def get_initial_node(self, weight_index: int) -> TracedFloat:
        return chain[0] if (chain := self.chains[weight_index]) else self.constant_biases[weight_index]

    @property
    def has_relu_at_zero(self) -> bool:
        pairs = zip(self.layers, forward(self.layers, self.inputs)[0], strict=True)
        return any(is_rectifier(layer.activation) and (sums == 0).any() for layer, sums in pairs)

    def compute_descent(self, gradient: Array) -> Array:
        """Return each step's descent direction, with shape (weights, steps).

        `gradient` has shape (weights, passes). The result allows for the program's tied and scaled weights.
        """
        by_step = -gradient @ (
            (self.steps[:, None] == np.arange(self.step_count)) * self.row_multiplicities[:, None]
        )
        shared: Array = self.factors * (self.tied_weight_matrix @ (self.factors * by_step))
        return shared

    @cached_property
    def tied_weight_matrix(self) -> Array:
        """A (weights, weights) matrix that is 1 where two weight indices refer to the same variable.

        A bias that a whole layer shares receives the sum of the gradients at all its indices.
        """
        chain_ids = np.array(
            [
                chain[-1].index if chain else -1 - weight_index
                for weight_index, chain in enumerate(self.chains)
            ]
        )
        matrix: Array = (chain_ids[:, None] == chain_ids).astype(float)
        return matrix

    def get_update_nodes(self, weight_index: int, step: int) -> list[TracedFloat]:
        """Return the nodes for the values that the weight at `weight_index` was assigned during `step`."""
        return [
            n
            for n in (self.chains[weight_index] or [])[1:]
            if self.tape_positions[step] <= n.index < self.tape_positions[step + 1]
        ]
