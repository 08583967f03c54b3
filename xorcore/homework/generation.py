"""Generate each student's weights and data row from their id, the seed and the experiment.

An id determines an unbounded sequence of candidates. Its sheet is the first candidate in which no answer is
near zero and every detectable mistake changes an answer. Many candidates are evaluated at once, along the
engine's network axis.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Array, IntArray
from ..engine.random_numbers import sample_uniform
from ..errors import InputError
from ..experiment import SETTINGS, Experiment
from ..experiment.weights import to_nested_weights
from ..teaching.steps import DELTA_SIGNS, WorkedUpdate
from ..teaching.steps.update import DeltaSign
from .answers import COMMON_MISTAKES, PendingUpdate, list_answer_specs
from .seeds import Seed, derive_set_id, derive_student_seed

# At a smaller rate, backpropagating through an updated weight is barely detectable in four decimals.
DEFAULT_SETTINGS = {"hidden": [2], "learning_rate": 2}
INHERITED_KEYS = ["encoding", "hidden", "activation", "output_activation", "bias", "loss", "learning_rate"]
# Any other value of these settings would change the plain update formula, Δw = η·δ·input.
REQUIRED_SETTINGS: dict[str, Any] = {
    "optimizer": "gradient_descent",
    "l1": 0,
    "l2": 0,
    "slope": "matched",
    "move_only": [],
}
MAX_WEIGHTS, MAX_LAYER_WIDTH, MAX_HIDDEN_LAYERS = 30, 5, 3  # A larger network does not fit on a page.

# No choice is 0 or ±1, which would hide a missing factor.
WEIGHT_CHOICES = np.array([tenths / 10 for tenths in range(-15, 16) if abs(tenths) not in (0, 10)])
INPUT_CHOICES = np.array([tenths / 10 for tenths in range(-9, 10) if abs(tenths) > 1])
DECIMALS = range(4, 9)
MIN_MARGIN_FACTOR = 4  # The minimum margin of a valid candidate, as a multiple of the tolerance.
CALIBRATION_CANDIDATES = 1_024  # The number of candidates sampled to choose the tolerance.
MIN_VALID_CANDIDATES = 8  # The number of those that must be valid.
CANDIDATES_PER_ROUND = 16  # The number of candidates for each student in one round of the search.
MAX_ROUNDS = 400
SHEETS_PER_BATCH = 100


def compute_tolerance(decimals: int) -> float:
    """Return ten times the largest error of one rounding to `decimals`."""
    return 5 / 10.0**decimals


class SheetBatch(NamedTuple):
    """The sheets of `students`. `update` has one network for each student."""

    students: Sequence[str]
    update: PendingUpdate


class Homework:
    """The settings and tolerance shared by all sheets of one experiment. `seed` defaults to its seed."""

    def __init__(self, experiment: Experiment, delta: DeltaSign = "minus", seed: Seed | None = None) -> None:
        validate_experiment(experiment)
        self.delta = delta
        self.seed: Seed = experiment.values["seed"] if seed is None else seed
        self.unit_names = experiment.unit_names
        self.settings = {key: experiment.get_value(key) for key in INHERITED_KEYS}
        self.target_rows = np.rint(10 * experiment.problem.training_targets) / 10 + 0.0
        row = self.make_table([0.5] * len(self.unit_names[0]), self.target_rows[0].tolist())
        # The template is a sheet with placeholder inputs and weights.
        self.template = Experiment.from_settings({"data": row, **self.settings})
        self.initial_state = self.template.init_state()

        # Choose the fewest decimals at which enough candidates are valid.
        self.answer_specs = list_answer_specs(self.template, 0)
        min_magnitudes, mistake_effects = self.compute_margins(
            self.sample_candidates(np.arange(CALIBRATION_CANDIDATES), 0, 1)
        )
        min_margin = MIN_MARGIN_FACTOR * compute_tolerance(DECIMALS[-1])
        # Some mistakes are undetectable: omitting a linear unit's derivative changes nothing.
        self.detectable_mistakes = np.flatnonzero(
            (mistake_effects[:, min_magnitudes > min_margin] > min_margin).any(axis=1)
        )
        min_margins = np.vstack([min_magnitudes, mistake_effects[self.detectable_mistakes]]).min(axis=0)
        valid_counts = {
            decimals: int((min_margins > MIN_MARGIN_FACTOR * compute_tolerance(decimals)).sum())
            for decimals in DECIMALS
        }
        required_count = max(MIN_VALID_CANDIDATES, valid_counts[DECIMALS[-1]] // 10)
        if valid_counts[DECIMALS[-1]] < required_count:
            raise make_small_margin_error()
        self.decimals = min(decimals for decimals in DECIMALS if valid_counts[decimals] >= required_count)
        self.tolerance = compute_tolerance(self.decimals)
        self.answer_specs = list_answer_specs(self.template, self.tolerance)

    @cached_property
    def set_id(self) -> str:
        """The identifier of everything that a sheet depends on, except the student's id."""
        settings = [self.delta, self.settings, self.unit_names, self.target_rows.tolist()]
        return derive_set_id(self.seed, json.dumps(settings))

    def make_table(self, inputs: list[float], targets: list[float]) -> dict[str, Any]:
        column_names = {"input_names": self.unit_names[0], "target_names": self.unit_names[-1]}
        return {"inputs": [inputs], "targets": [targets], **column_names}

    def make_update(self, values: Array) -> PendingUpdate:
        """Return the update for `values`, which has a column of weights, inputs and targets per network."""
        weight_count, input_count = self.template.network.weight_count, len(self.unit_names[0])
        state = self.initial_state._replace(weights=values[:weight_count])
        row = (
            values[None, weight_count : weight_count + input_count],
            values[None, weight_count + input_count :],
        )
        return PendingUpdate(self.template, state, *row, DELTA_SIGNS[self.delta])

    def sample_candidates(self, seeds: IntArray, round_number: int, per_seed: int) -> Array:
        """Return `per_seed` candidates for each of `seeds`, in the layout that `make_update` takes.

        The shape is (weights + inputs + targets, per_seed × seeds).
        """
        network = self.template.network
        weight_count = network.weight_count
        # A candidate needs a sample for each weight and input, and one to select its row of targets.
        values_per_candidate = weight_count + network.sizes[0] + 1
        samples = sample_uniform(seeds, round_number, values_per_candidate * per_seed).reshape(
            values_per_candidate, -1
        )

        def select_choices(choices: Array, values: Array) -> Array:
            return choices[(values * len(choices)).astype(np.intp)]

        weights = select_choices(WEIGHT_CHOICES, samples[:weight_count])
        if not self.template.has_bias:
            weights = np.where(network.get_bias_mask(), 0.0, weights)
        return np.vstack(
            [
                weights,
                select_choices(INPUT_CHOICES, samples[weight_count:-1]),
                select_choices(self.target_rows, samples[-1]).T,
            ]
        )

    @np.errstate(all="ignore")
    def compute_margins(self, values: Array) -> tuple[Array, Array]:
        """Return two arrays that measure how well each candidate in `values` exposes mistakes.

        The first, with shape (candidates,), is the smallest magnitude of any answer or weight change. The
        second, with shape (mistakes, candidates), is the largest change that each common mistake makes to an
        answer.
        """
        update = self.make_update(values)
        correct, blocks = (
            update.compute_answers(self.answer_specs),
            self.template.network.split_blocks(update.state.weights),
        )
        weight_changes = [
            answer - blocks[spec.layer - 1][spec.source, spec.unit]
            for spec, answer in zip(self.answer_specs, correct, strict=True)
            if spec.quantity == "new_weight"
        ]
        mistake_effects = [
            np.abs(update.compute_answers(self.answer_specs, mistake) - correct).max(axis=0)
            for mistake in COMMON_MISTAKES
        ]
        return np.abs(np.vstack([correct, *weight_changes])).min(axis=0), np.array(mistake_effects)

    def generate_batch(self, students: Sequence[str]) -> SheetBatch:
        seeds = np.array([derive_student_seed(self.seed, student) for student in students], dtype=np.int64)
        return SheetBatch(students, self.choose_sheets(seeds))

    def choose_sheets(self, seeds: IntArray) -> PendingUpdate:
        """Return the first suitable candidate of each seed."""
        selected = self.sample_candidates(seeds, 0, 1)
        pending = np.arange(len(seeds))
        for round_number in range(MAX_ROUNDS):
            values = self.sample_candidates(seeds[pending], round_number, CANDIDATES_PER_ROUND)
            min_magnitudes, mistake_effects = self.compute_margins(values)
            min_margins = np.vstack([min_magnitudes, mistake_effects[self.detectable_mistakes]]).min(axis=0)
            is_valid = (min_margins > MIN_MARGIN_FACTOR * self.tolerance).reshape(CANDIDATES_PER_ROUND, -1)
            first_index = is_valid.argmax(axis=0) * len(pending) + np.arange(len(pending))
            selected[:, pending] = values[:, first_index]
            pending = pending[~is_valid.any(axis=0)]
            if not len(pending):
                return self.make_update(selected)
        raise make_small_margin_error()

    def generate_sheets(self, students: Sequence[str]) -> Iterator[SheetBatch]:
        """Yield the sheets of `students` in batches of SHEETS_PER_BATCH."""
        return (
            self.generate_batch(students[first_index : first_index + SHEETS_PER_BATCH])
            for first_index in range(0, len(students), SHEETS_PER_BATCH)
        )

    def get_sheet_settings(self, batch: SheetBatch, sheet_index: int) -> dict[str, Any]:
        """Return the sheet at `sheet_index` as an experiment's settings. Its first epoch is the update."""
        _, state, inputs, targets, *_ = batch.update
        data = self.make_table(inputs[0, :, sheet_index].tolist(), targets[0, :, sheet_index].tolist())
        return {
            "data": data,
            **self.settings,
            "weights": to_nested_weights(self.template.network, state.weights[:, [sheet_index]]),
        }

    def build_worked_update(self, batch: SheetBatch, sheet_index: int = 0) -> WorkedUpdate:
        experiment = Experiment.from_settings(self.get_sheet_settings(batch, sheet_index))
        return WorkedUpdate(experiment, experiment.init_state(), 0, delta_sign=self.delta)


@cache
def get_default_experiment() -> Experiment:
    return Experiment.from_settings(DEFAULT_SETTINGS)


def validate_experiment(experiment: Experiment) -> None:
    """Raise `InputError` unless `experiment` uses plain backpropagation and fits on a sheet."""
    for key, required in REQUIRED_SETTINGS.items():
        if experiment.get_value(key) != required:
            setting = SETTINGS[key]
            raise setting.make_conflict_error(
                experiment.get_value(key),
                t"A sheet is one update of plain backpropagation, "
                t"so it must be {setting.describe_value(required)}.",
            )
    if experiment.network.has_step_units:
        raise InputError("A sheet is one update of backpropagation, which cannot pass through a step unit.")
    sizes = experiment.network.sizes
    weight_count = experiment.network.weight_count
    if weight_count > MAX_WEIGHTS or max(sizes) > MAX_LAYER_WIDTH or len(sizes) - 2 > MAX_HIDDEN_LAYERS:
        raise InputError(
            f"A {experiment.network.name} network is too large for a sheet, which has room for "
            f"{MAX_WEIGHTS} weights and biases, {MAX_LAYER_WIDTH} units in a layer "
            f"and {MAX_HIDDEN_LAYERS} hidden layers."
        )


def make_small_margin_error() -> InputError:
    return InputError(
        "With these settings nearly every sheet would have an answer that is zero, or a weight that barely "
        "changes. Use a larger learning rate, fewer units or another activation."
    )
