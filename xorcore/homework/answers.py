"""Define the values that a sheet asks for, and compute them with and without a known mistake."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Array
from ..engine.execution.epochs import compute_next_update
from ..engine.training import GradientStep
from ..engine.training_state import TrainingState
from ..experiment import Experiment
from ..teaching.mistakes import Mistake, build_mistaken_config
from ..teaching.steps import WorkedUpdate
from ..teaching.steps.formulas import Term

QUANTITIES = ["sum", "output", "delta", "new_weight"]

# Sheets are chosen so that these mistakes change an answer. Changing the keys changes every student's sheet.
COMMON_MISTAKES = {
    Mistake("wrong_sign"): "This is what you get with the update's sign reversed.",
    Mistake("updated_weights"): "This is what you get with the already updated weight.",
    Mistake("missing_input"): "This is what you get without multiplying by the weight's input.",
    Mistake("bias_not_updated"): "This is what you get if the bias is not updated.",
    Mistake("missing_weights"): (
        "This is what you get if δ is backpropagated without being multiplied by the weight."
    ),
    Mistake("raw_error"): "This is what you get if the error is backpropagated in place of δ.",
    Mistake("missing_derivative"): "This is what you get without the activation's derivative.",
    Mistake("wrong_input"): "This is what you get with the unit's own output in place of the weight's input.",
    Mistake("derivative_of_sum"): (
        "This is what you get with the sum z in the derivative, in place of the output."
    ),
    Mistake("activation_twice"): (
        "This is what you get if the activation is applied a second time inside the derivative."
    ),
}
RARE_MISTAKES = {
    Mistake("wrong_derivative", None, "logistic"): (
        "This is what you get with the derivative of the sigmoid (logistic)."
    ),
    Mistake("wrong_derivative", None, "tanh"): "This is what you get with the derivative of tanh.",
    Mistake("unsigned_error", None, "absolute"): "This is what you get if the error loses its sign.",
    Mistake("unsigned_error", None, "squared"): (
        "This is what you get with the squared error in place of the error."
    ),
}
# `PendingUpdate` computes these mistakes of hand calculation itself. A program that makes one still reduces
# the error, so they are not among the mistakes of `teaching.mistakes`.
NO_RATE, NO_BIAS = Mistake("missing_rate"), Mistake("missing_bias")
OMISSIONS = {
    NO_RATE: "This is what you get without multiplying by the learning rate η.",
    NO_BIAS: "This is what you get if a sum leaves out its bias.",
}


def get_mistake_feedback(experiment: Experiment) -> dict[Mistake, str]:
    """Return the feedback for each mistake. If two give the same answer, the first is reported."""
    hidden = tuple(range(len(experiment.values["hidden"])))
    hidden_layer_mistakes = {
        Mistake("missing_derivative", hidden): "This is what you get without the hidden unit's derivative."
    }
    return COMMON_MISTAKES | hidden_layer_mistakes | OMISSIONS | RARE_MISTAKES


class AnswerSpec(NamedTuple):
    """One value that a student must compute. `quantity` is one of QUANTITIES."""

    label: str
    quantity: str
    layer: int  # Layer 0 is the input layer.
    unit: int
    source: int  # For a weight, the index in the previous layer. That layer's size means the bias.
    tolerance: float

    def get_term(self, worked: WorkedUpdate) -> Term:
        address = self.layer, self.unit
        if self.quantity == "new_weight":
            return worked.make_weight_term("w", worked.new_weights, *address, self.source, "new")
        term_builders = {
            "sum": worked.make_sum_term,
            "output": worked.make_activation_term,
            "delta": worked.make_delta_term,
        }
        return term_builders[self.quantity](*address)


def list_answer_specs(experiment: Experiment, tolerance: float) -> list[AnswerSpec]:
    """Return a spec for every value of one update of `experiment`, in order of calculation."""
    names = experiment.unit_names
    units = [(layer, unit, name) for layer, row in enumerate(names) if layer for unit, name in enumerate(row)]
    backward_order = sorted(units, key=lambda unit_info: -unit_info[0])
    specs = []
    for layer, unit, name in units:
        specs.append(AnswerSpec(f"Sum z of {name}", "sum", layer, unit, 0, tolerance))
        specs.append(AnswerSpec(f"Output of {name}", "output", layer, unit, 0, tolerance))
    specs += [
        AnswerSpec(f"δ of {name}", "delta", layer, unit, 0, tolerance) for layer, unit, name in backward_order
    ]
    for layer, unit, name in backward_order:
        labels = [f"New weight {source} → {name}" for source in names[layer - 1]]
        labels += [f"New bias of {name}"] * (experiment.values["bias"] == "learned")
        specs += [
            AnswerSpec(label, "new_weight", layer, unit, source_index, tolerance)
            for source_index, label in enumerate(labels)
        ]
    return specs


class PendingUpdate(NamedTuple):
    """The state and data for one update that has not been applied, for any number of networks."""

    experiment: Experiment
    state: TrainingState
    inputs: Array  # (rows, inputs, networks)
    targets: Array  # (rows, outputs, networks)
    sign: int  # The sign convention of δ, where 1 is the engine's.
    index_in_batch: int = 0  # The index of the row that the answers refer to.

    def compute_step(self, mistake: Mistake | None = None) -> GradientStep:
        """Return the gradient step, computed with `mistake` if one is given. `state` is not mutated."""
        config, state = self.experiment.config, self.state
        if mistake == NO_RATE:
            rate = np.ones_like(state.hyperparameters.rate)
            state = state._replace(hyperparameters=state.hyperparameters._replace(rate=rate))
        elif mistake == NO_BIAS:
            state = state._replace(weights=np.where(config.network.get_bias_mask(), 0.0, state.weights))
        elif mistake:
            config = build_mistaken_config([mistake], self.experiment)
        result: GradientStep = compute_next_update(config, state, self.inputs, self.targets)
        return result

    def compute_answers(self, specs: Sequence[AnswerSpec], mistake: Mistake | None = None) -> Array:
        """Return the answers to `specs`, computed with `mistake` if given, with shape (specs, networks)."""
        result = self.compute_step(mistake)
        weights = self.experiment.network.split_blocks(self.state.weights + result.optimizer_state["update"])
        unit_values = {
            "sum": result.trace.weighted_sums,
            "output": result.trace.activations[1:],
            "delta": [self.sign * deltas for deltas in result.trace.deltas],
        }
        return np.array(
            [
                weights[spec.layer - 1][spec.source, spec.unit]
                if spec.quantity == "new_weight"
                else unit_values[spec.quantity][spec.layer - 1][self.index_in_batch, spec.unit]
                for spec in specs
            ]
        )


def are_distinguishable(first: float, second: float, tolerance: float) -> bool:
    """Return whether no number is within `tolerance` of both `first` and `second`."""
    return abs(first - second) > 2 * tolerance
