"""A replay of one update, with a named term for each of the engine's values."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ...engine.addresses import UnitAddress, WeightAddress
from ...engine.arrays import Array
from ...engine.backprop import backprop
from ...engine.execution import epochs
from ...engine.levenberg_marquardt import LEVENBERG_MARQUARDT
from ...engine.training import METHODS
from ...engine.training_state import TrainingState
from ...errors import InputError
from ...experiment import Experiment
from ...history import History
from .formulas import Equation, Term, iter_terms

# δ is minus ∂E/∂z in Rumelhart, Mitchell and Fausett, as in the engine, and plus in Bishop and Nielsen.
DeltaSign = Literal["minus", "plus"]
DELTA_SIGNS: dict[DeltaSign, int] = {"minus": 1, "plus": -1}  # Multiplies the engine's errors and deltas.


class Factor(NamedTuple):
    term: Term
    part: Literal["error", "derivative", "input"]
    description: str


class ChainRule(NamedTuple):
    sentence: str
    line: Equation
    factors: list[Factor]


class Table(NamedTuple):
    header: Sequence[str]
    # An equation fills a cell for each operand, and then one for its result.
    rows: Sequence[Sequence[str | Equation]]


class Step(NamedTuple):
    title: str
    sentence: str
    lines: Sequence[Equation]
    # Each is a function in `listing`, and a substring of the lines to cite, or "" for all of them.
    code: Sequence[tuple[str, str]]
    table: Table | None = None
    chain_rule: ChainRule | None = None

    @property
    def all_lines(self) -> list[Equation]:
        return [self.chain_rule.line, *self.lines] if self.chain_rule else list(self.lines)

    @property
    def elements(self) -> list[str]:
        """The ids of the diagram's elements that the step uses."""
        terms = [term for line in self.lines for term in (line.result, *iter_terms(line.formula))]
        return list(dict.fromkeys(term.element for term in terms if term.element))


def get_worked_epoch(history: History, epoch: int) -> int:
    """Return the epoch from which the worked steps start when `epoch` is displayed.

    At the end of a run, they show its last epoch.
    """
    return min(epoch, max(0, history.latest.epoch - history.has_ended))


class WorkedUpdate:
    """The update that uses table row `row`, counted from 0, in the epoch after `state`.

    Layer 0 is the inputs. A weight's source is the index of a unit in the previous layer, or that layer's
    size for the bias. With `single_row`, the update is computed directly from `state`, as if the row were the
    whole table.
    """

    @np.errstate(all="ignore")
    def __init__(
        self,
        experiment: Experiment,
        state: TrainingState,
        row: int,
        single_row: bool = False,
        delta_sign: DeltaSign = "minus",
    ) -> None:
        config, problem, test_mask = experiment.config, experiment.problem, experiment.problem.test_mask
        if not 0 <= row < len(test_mask):
            raise InputError(f"row cannot be {row + 1}. The table has rows 1 to {len(test_mask):,}.")
        rows = np.array([row]) if single_row else np.flatnonzero(~test_mask)
        if single_row:
            config = config._replace(
                inputs=problem.features[rows], targets=problem.targets[rows, :, None], shuffle=False
            )
        elif test_mask[row]:
            raise InputError(f"Row {row + 1} is a test row, so no update uses it. Choose a training row.")
        self.experiment, self.epoch, self.row = experiment, state.epoch + 1, row
        self.sign = DELTA_SIGNS[delta_sign]
        self.has_deltas = config.method is not LEVENBERG_MARQUARDT
        self.unit_names = experiment.unit_names
        self.sizes = experiment.network.sizes
        self.last_layer = len(self.sizes) - 1
        self.units = [(layer, unit) for layer, size in enumerate(self.sizes) if layer for unit in range(size)]
        self.has_bias = experiment.has_bias

        self.order: list[int] = rows[epochs.get_row_order(config, state)[:, 0]].tolist()
        self.index_in_batch = self.order.index(row) % config.batch_size
        batch_start = self.order.index(row) - self.index_in_batch
        batch = slice(batch_start, batch_start + config.batch_size)
        self.batch = self.order[batch]
        while state.row < batch_start:
            state = epochs.advance(config, state, until_row=batch_start)
        self.state = state

        inputs, self.targets = epochs.get_ordered_rows(config, state, batch)
        self.layers = config.network.get_layers(state.weights)
        self.update = epochs.compute_next_update(config, state, inputs, self.targets)
        self.weighted_sums, self.activations = self.update.trace[:2]
        self.errors = self.targets - self.activations[-1]
        # Whether the reference program implements this update in full.
        self.is_plain_sgd = config.method is METHODS["gradient_descent"] and len(self.batch) == 1
        self.is_plain_sgd &= state.hyperparameters.momentum is None and not config.penalties
        self.new_weights = state.weights + self.update.optimizer_state["update"]

    @cached_property
    def is_finite(self) -> bool:
        values = [self.new_weights, *self.weighted_sums, *self.activations]
        values += [*self.update.trace.deltas, self.update.gradient] if self.has_deltas else []
        return all(np.isfinite(array).all() for array in values)

    @cached_property
    @np.errstate(all="ignore")
    def row_gradient(self) -> Array:
        """The selected row's contribution to the batch's gradient."""
        row = slice(self.index_in_batch, self.index_in_batch + 1)
        inputs, targets = self.activations[0][row], self.targets[row]
        return backprop(self.layers, self.experiment.config.loss, inputs, targets).gradient

    def get_sources(self, layer: int) -> range:
        return range(self.sizes[layer - 1] + self.has_bias)

    def get_trainable_sources(self, layer: int, unit: int) -> list[int]:
        config = self.experiment.config
        if config.trainable_mask is None:
            return list(self.get_sources(layer))
        is_trainable = config.network.split_blocks(config.trainable_mask)[layer - 1][:, unit, 0]
        return [source for source in self.get_sources(layer) if is_trainable[source]]

    def is_bias(self, layer: int, source: int) -> bool:
        return source == self.sizes[layer - 1]

    def make_unit_term(
        self, symbol: str, values: Array, layer: int, unit: int, batch_index: int | None = None
    ) -> Term:
        """Return the term for `unit` of `layer` in `values`, of shape (batch rows, units, 1).

        `batch_index` selects a row of the batch other than the selected one.
        """
        name = self.unit_names[layer][unit] + (
            "" if batch_index is None else f", row {self.batch[batch_index] + 1}"
        )
        value = values[self.index_in_batch if batch_index is None else batch_index, unit, 0]
        return Term(symbol, float(value), name, UnitAddress(layer, unit).format(), is_exact=symbol == "d")

    def make_sum_term(self, layer: int, unit: int) -> Term:
        return self.make_unit_term("z", self.weighted_sums[layer - 1], layer, unit)

    def make_activation_term(self, layer: int, unit: int, batch_index: int | None = None) -> Term:
        output = self.make_unit_term("o", self.activations[layer], layer, unit, batch_index)
        if layer:
            return output
        row_label = "" if batch_index is None else f"row {self.batch[batch_index] + 1}"
        return Term(
            self.unit_names[0][unit],
            output.value,
            row_label,
            output.element,
            is_exact=True,
            is_column_name=True,
        )

    def make_delta_term(self, layer: int, unit: int, batch_index: int | None = None) -> Term:
        return self.make_unit_term(
            "δ", self.sign * self.update.trace.deltas[layer - 1], layer, unit, batch_index
        )

    def make_weight_term(
        self, symbol: str, values: Array, layer: int, unit: int, source: int, note: str = ""
    ) -> Term:
        """Return the term for one weight in `values`, of shape (weights, 1).

        For a bias, the w in `symbol` becomes b. `note` is appended to the subscript.
        """
        name = self.unit_names[layer][unit]
        if self.is_bias(layer, source):
            symbol = symbol.replace("w", "b")
        else:
            name = f"{self.unit_names[layer - 1][source]}→{name}"
        value = self.experiment.network.split_blocks(values)[layer - 1][source, unit, 0]
        return Term(
            symbol,
            float(value),
            f"{name}, {note}" if note else name,
            WeightAddress(layer, unit, source).format(),
        )

    def make_current_weight_term(self, layer: int, unit: int, source: int) -> Term:
        return self.make_weight_term("w", self.state.weights, layer, unit, source)

    def format_weight_label(self, layer: int, unit: int, source: int) -> str:
        """Return a weight's label in a table, such as "x1 → h1" or "bias of h1"."""
        if self.is_bias(layer, source):
            return f"bias of {self.unit_names[layer][unit]}"
        return f"{self.unit_names[layer - 1][source]} → {self.unit_names[layer][unit]}"

    def describe_weight(self, layer: int, unit: int, source: int) -> str:
        """Return a noun phrase for a weight, such as "the weight x1 → h1" or "the bias of h1"."""
        if self.is_bias(layer, source):
            return f"the bias of {self.unit_names[layer][unit]}"
        return f"the weight {self.unit_names[layer - 1][source]} → {self.unit_names[layer][unit]}"
