"""The worked steps that update the weights. Each optimiser has a function in `OPTIMIZER_LINES`.

That function takes a weight and its gradient's term, and returns the equations of the weight's update and the
sentences that explain them.
"""

from functools import reduce
from operator import add, neg, sub
from typing import NamedTuple

import numpy as np

from ...engine import optimizers
from ...engine.arrays import Array
from ...engine.losses import PENALTIES
from .formulas import Equation, Formula, Term, sum_terms, trace_formula
from .update import Step, Table, WorkedUpdate

MAX_EXPANDED_ROWS = 10


class WeightTerms(NamedTuple):
    """Builds the terms of one weight's update."""

    worked: WorkedUpdate
    layer: int
    unit: int
    source: int

    @property
    def is_bias(self) -> bool:
        return self.worked.is_bias(self.layer, self.source)

    def make_term(self, symbol: str, values: Array, note: str = "") -> Term:
        return self.worked.make_weight_term(symbol, values, self.layer, self.unit, self.source, note)

    def make_current_term(self, symbol: str, name: str) -> Term:
        return self.make_term(symbol, self.worked.update.optimizer_state[name])

    def make_previous_term(self, symbol: str, name: str, initial_value: float = 0.0) -> Term:
        initial_values = np.full_like(self.worked.new_weights, initial_value)
        return self.make_term(symbol, self.worked.state.optimizer_state.get(name, initial_values), "last")

    @property
    def rate(self) -> Term:
        return Term("η", float(self.worked.state.hyperparameters.rate), is_exact=True)

    def multiply_delta_by_input(self, batch_index: int | None = None, rate: Term | None = None) -> Formula:
        """Return δ × input for the row at `batch_index`, or the selected row, times `rate` if it is given."""
        worked, layer, unit, source = self
        delta: Formula = worked.make_delta_term(layer, unit, batch_index)
        if worked.experiment.network.is_perceptron:
            pair = (
                worked.make_unit_term("d", worked.targets, layer, unit, batch_index),
                worked.make_activation_term(layer, unit, batch_index),
            )
            delta = sub(*pair[:: worked.sign])
        scaled = rate * delta if rate else delta
        return (
            scaled if self.is_bias else scaled * worked.make_activation_term(layer - 1, source, batch_index)
        )


def format_update_product(weight: WeightTerms, is_negated: bool) -> str:
    """Return a row's term in the update of `weight`, such as "delta × input" or "−error"."""
    factor = "error" if weight.worked.experiment.network.is_perceptron else "delta"
    product = factor if weight.is_bias else f"{factor} × input"
    return f"−{product}" if is_negated else product


def explain_gradient_descent(weight: WeightTerms, gradient: Term | None) -> tuple[list[Equation], str]:
    if gradient:
        step = -(weight.rate * gradient)
        sentence = "It moves against its gradient g, times the learning rate."
    else:
        step = weight.multiply_delta_by_input(rate=weight.rate)
        step = step if weight.worked.sign > 0 else -step
        product = format_update_product(weight, is_negated=weight.worked.sign < 0)
        sentence = f"It moves by {product} × the learning rate."
    momentum, change = weight.worked.state.hyperparameters.momentum, weight.make_current_term("Δw", "update")
    if momentum is None:
        return [Equation(change, step)], sentence
    gradient_term, velocity_term = (
        weight.make_current_term("step", "step"),
        weight.make_current_term("carried", "carried"),
    )
    momentum_term = Term("α", float(momentum), is_exact=True) * weight.make_previous_term("Δw", "update")
    lines = [
        Equation(gradient_term, step),
        Equation(velocity_term, momentum_term),
        Equation(change, gradient_term + velocity_term),
    ]
    return lines, f"{sentence} Momentum adds a fraction of its previous update."


def explain_adam(weight: WeightTerms, gradient: Term | None) -> tuple[list[Equation], str]:
    assert gradient
    lines, corrected = [], []
    averages = [("m", optimizers.BETA1, gradient), ("v", optimizers.BETA2, gradient * gradient)]
    for number, (name, decay, sample) in enumerate(averages, 1):
        beta, average = Term("β", decay, str(number), is_exact=True), weight.make_current_term(name, name)
        beta_t = Term("βᵗ", float(weight.worked.update.optimizer_state[f"beta{number}_t"][0, 0]), str(number))
        corrected.append(weight.make_current_term(f"{name}\u0302", f"{name}_hat"))
        lines += [
            Equation(average, beta * weight.make_previous_term(name, name) + (1 - beta) * sample),
            Equation(corrected[-1], average / (1 - beta_t)),
        ]
    denominator = trace_formula(np.sqrt, corrected[1]) + Term("ε", optimizers.EPSILON, is_exact=True)
    lines.append(
        Equation(weight.make_current_term("Δw", "update"), -(weight.rate * corrected[0] / denominator))
    )
    return lines, "It moves against the moving average of its gradient g, divided by g's root mean square."


def explain_rprop(weight: WeightTerms, gradient: Term | None) -> tuple[list[Equation], str]:
    assert gradient
    factor, size = weight.make_current_term("k", "factor"), weight.make_current_term("s", "step_size")
    scaled = factor * weight.make_previous_term("s", "step_size", weight.rate.value)
    if size.value in (optimizers.MIN_STEP_SIZE, optimizers.MAX_STEP_SIZE):
        scaled = trace_formula(
            np.minimum if size.value == optimizers.MAX_STEP_SIZE else np.maximum, scaled, size.value
        )
    lines, change = [Equation(size, scaled)], weight.make_current_term("Δw", "update")
    if factor.value < 1:
        lines.append(Equation(change))
        return lines, "It does not move, and its step size s shrinks, as its gradient g changed sign."
    lines.append(Equation(change, -(trace_formula(np.sign, gradient) * size)))
    if factor.value > 1:
        return lines, "It moves against its gradient g, by a step size s that grows because g kept its sign."
    return lines, "It moves against its gradient g, by an unchanged step size s."


OPTIMIZER_LINES = {"gradient_descent": explain_gradient_descent, "adam": explain_adam, "rprop": explain_rprop}


def explain_gradient_sum(weight: WeightTerms) -> list[Equation]:
    """Return the equations that sum the rows' and regularisation's gradients. The last one's result is g."""
    worked, layer, unit, source = weight
    row_count = len(worked.batch)
    penalties = {} if weight.is_bias else worked.update.penalties
    data_gradient = weight.make_term("g", worked.update.trace.gradient, "rows" if penalties else "")
    sign_first, join = (neg, sub) if worked.sign > 0 else (lambda contribution: contribution, add)
    if row_count <= MAX_EXPANDED_ROWS:
        first, *rest = (
            weight.multiply_delta_by_input(batch_index if row_count > 1 else None)
            for batch_index in range(row_count)
        )
        lines = [Equation(data_gradient, reduce(join, rest, sign_first(first)))]
    else:
        inputs = 1.0 if weight.is_bias else worked.activations[layer - 1][:, source, 0]
        others = np.delete(worked.update.trace.deltas[layer - 1][:, unit, 0] * inputs, worked.index_in_batch)
        other_rows_gradient = Term("g", -float(others.sum()), f"the other {row_count - 1:,} rows")
        lines = [
            Equation(
                data_gradient,
                sign_first(weight.multiply_delta_by_input(worked.index_in_batch)) + other_rows_gradient,
            )
        ]

    for name, values in penalties.items():
        strength = Term("λ", worked.experiment.get_value(name), name.upper(), is_exact=True)
        coefficient = Term("n", row_count, is_exact=True) * strength if row_count > 1 else strength
        formula = coefficient * trace_formula(
            PENALTIES[name], worked.make_current_weight_term(layer, unit, source)
        )
        lines.append(Equation(weight.make_term("g", values, name.upper()), formula))
    if penalties:
        lines.append(
            Equation(weight.make_term("g", worked.update.gradient), sum_terms(line.result for line in lines))
        )
    return lines


def get_update_citation(worked: WorkedUpdate) -> str:
    return "program.perceptron_rule" if worked.experiment.network.is_perceptron else "program.update"


def explain_weight_update(worked: WorkedUpdate, layer: int, unit: int, source: int) -> Step:
    weight, optimizer = WeightTerms(worked, layer, unit, source), worked.experiment.values["optimizer"]
    is_bias, gradient_equations = weight.is_bias, explain_gradient_sum(weight)
    is_regularized = len(gradient_equations) > 1
    if optimizer == "gradient_descent" and len(worked.batch) == 1 and not is_regularized:
        gradient_equations = []  # The textbook's formula, η·δ·input, does not need g.
    lines, update_sentence = OPTIMIZER_LINES[optimizer](
        weight, gradient_equations[-1].result if gradient_equations else None
    )
    updated_weight = worked.make_current_weight_term(layer, unit, source) + lines[-1].result
    lines.append(Equation(weight.make_term("w", worked.new_weights, "new"), updated_weight))

    name = worked.describe_weight(layer, unit, source)
    sentences = [update_sentence]
    code = [(get_update_citation(worked), "b[k] +=" if is_bias else "W[k] +=")]
    if worked.experiment.network.is_perceptron:
        sentences.append("This is the perceptron rule.")
    if gradient_equations:
        product = format_update_product(weight, is_negated=worked.sign > 0)
        sentences.append(
            f"Here g is {product}, summed over the batch."
            if len(worked.batch) > 1
            else f"Here g is {product}."
        )
        if is_regularized:
            sentences.append("Regularisation adds to g.")
    if not worked.is_plain_sgd:
        code = [("backprop.compute_gradient", "-sum_outer_products")]
        code += [("training.compute_gradient_step", "penalties[name]")] * is_regularized
        code += [(f"optimizers.{optimizer}", "")]
    return Step(f"Update {name}", " ".join(sentences), [*gradient_equations, *lines], code)


def explain_damping_trials(worked: WorkedUpdate) -> Step:
    rows: list[list[str | Equation]] = [
        [
            str(number),
            f"{attempt.damping[0]:.3g}",
            Equation(Term("E", min(1e300, attempt.cost[0]))),
            "accepted" if attempt.accepted[0] else "rejected",
        ]
        for number, attempt in enumerate(worked.update.trials, 1)
    ]
    cost, error_label = "E", "before"
    sentence = (
        "Solving (JᵀJ + μI) Δw = Jᵀ(d − o) gives a step for every weight at once. "
        "It is kept only if E falls, and otherwise tried again with ten times the μ."
    )
    if worked.experiment.values["l2"]:
        cost, error_label = "regularised E", "regularised, before"
        sentence = (
            "Solving (JᵀJ + nλI + μI) Δw = Jᵀ(d − o) − nλw, for n rows and with λ = 0 on the biases, "
            "gives a step for every weight at once. "
            "It is kept only if the regularised E falls, and otherwise tried again with ten times the μ."
        )
    return Step(
        "Try a step",
        sentence,
        [
            Equation(Term("E", float(worked.update.cost_before[0]), error_label)),
            Equation(Term("μ", float(worked.update.optimizer_state["damping"][0]), "next")),
        ],
        [
            ("levenberg_marquardt.compute_lm_step", snippet)
            for snippet in ("solve_linear_system", "accepted =", "damping / 10")
        ],
        table=Table(["trial", "μ", f"{cost} after", "result"], rows),
    )


def explain_new_weights(worked: WorkedUpdate, *unit_address: int) -> Step:
    """Return the step that tabulates the new weights.

    `unit_address` is empty, or is a layer and a unit, to list only that unit's weights.
    """
    columns = (worked.state.weights, worked.update.optimizer_state["update"], worked.new_weights)

    def make_row(layer: int, unit: int, source: int) -> list[str | Equation]:
        name = worked.format_weight_label(layer, unit, source)
        before, change, after = (
            worked.make_weight_term("w", values, layer, unit, source) for values in columns
        )
        return [name, Equation(after, before + change)]

    units = [unit_address] if unit_address else worked.units
    rows = [make_row(layer, unit, source) for layer, unit in units for source in worked.get_sources(layer)]
    snippet = "" if worked.experiment.values["bias"] == "learned" else "W[k] +="
    code = (
        (get_update_citation(worked), snippet)
        if worked.is_plain_sgd
        else ("training.train_batch", "weights +=")
    )
    sentence = "All the weights are updated together, and training continues from here."
    table = Table(["weight", "before", "update", "after"], rows)
    if not worked.experiment.network.can_learn:
        code = ("activations.step_derivative", "")
        sentence = "No weight moves: backpropagation needs a derivative, and a step function's is 0."
        return Step("No update", sentence, [], [code], table)
    return Step("New weights", sentence, [], [code], table=table)
