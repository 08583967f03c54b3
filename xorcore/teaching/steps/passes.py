"""The worked steps of the forward pass and the backward pass."""

from math import inf

import numpy as np

from ...engine.losses import cross_entropy_constant, squared_error
from ...experiment.config_builder import get_activation, get_activation_names
from ...formatting import use_unicode_minus
from .formulas import Apply, Equation, Formula, Term, evaluate, sum_terms, trace_formula
from .update import Step, WorkedUpdate

MAX_EXPONENT = 20  # Above this, softmax is shown with the largest sum subtracted, as the engine computes it.


def explain_inputs(worked: WorkedUpdate) -> Step:
    values = worked.experiment.values
    row_number = worked.row + 1
    if values["scale_inputs"]:
        sentence = f"Row {row_number} of the table is the input, scaled to the range −1 to 1."
    elif values["features"]:
        sentence = f"Row {row_number} of the table is the input, with the extra features computed from it."
    else:
        sentence = f"Row {row_number} of the table is the input."
    if len(worked.batch) > 1:
        sentence += f" The {len(worked.batch):,} rows of its batch all use the same weights."
    lines = [Equation(worked.make_activation_term(0, unit)) for unit in range(worked.sizes[0])]
    return Step("Inputs", sentence, lines, [("program.forward", "a = [x]")])


def explain_weighted_sum(worked: WorkedUpdate, layer: int, unit: int) -> Step:
    name, source_count = worked.unit_names[layer][unit], worked.sizes[layer - 1]
    terms = [
        worked.make_current_weight_term(layer, unit, index) * worked.make_activation_term(layer - 1, index)
        for index in range(source_count)
    ]
    terms += [worked.make_current_weight_term(layer, unit, source_count)] * worked.has_bias
    return Step(
        f"Weighted sum of {name}",
        f"{name} multiplies each input by its weight and adds them up, with its bias."
        if worked.has_bias
        else f"{name} multiplies each input by its weight and adds them up.",
        [Equation(worked.make_sum_term(layer, unit), sum_terms(terms))],
        [("program.forward", "z =")],
    )


def explain_activation(worked: WorkedUpdate, layer: int, unit: int) -> Step:
    name, f = worked.unit_names[layer][unit], worked.layers[layer - 1].activation
    if f.is_softmax:
        return explain_softmax(worked, layer, unit)
    low, high = use_unicode_minus(str(f.low)), use_unicode_minus(str(f.high))
    if f.is_step:
        sentence = f"{name} is a step unit: it outputs 1 if its sum is above 0, and otherwise {low}."
    elif f.high < inf:
        sentence = (
            f"{name} applies the {f.label} activation function to its sum, which gives {low} to {high}."
        )
    else:
        sentence = f"{name} applies the {f.label} activation function to its sum."
    return Step(
        f"Output of {name}",
        sentence,
        [
            Equation(
                worked.make_activation_term(layer, unit),
                trace_formula(f.function, worked.make_sum_term(layer, unit)),
            )
        ],
        [("program.forward", "a.append"), (f"program.{f.function.__name__}", "")],
    )


def explain_softmax(worked: WorkedUpdate, layer: int, unit: int) -> Step:
    name, f = worked.unit_names[layer][unit], worked.layers[-1].activation
    sums = [worked.make_sum_term(layer, index) for index in range(worked.sizes[layer])]
    largest = max(sums, key=lambda term: term.value)
    is_shifted = abs(largest.value) > MAX_EXPONENT
    powers = [trace_formula(np.exp, z - largest if is_shifted else z) for z in sums]
    denominator = Term("S", evaluate(sum_terms(powers), lambda term: term.value))
    probability: Formula = powers[unit] / denominator
    sentence = (
        f"Softmax raises e to each output's sum, and gives {name} its fraction of the total, "
        "rescaled to the range −1 to 1."
        if f.low
        else f"Softmax raises e to each output's sum, and gives {name} its fraction of the total: "
        "a probability."
    )
    if is_shifted:
        sentence += " Subtracting the largest sum from each changes no fraction, and prevents overflow."
    return Step(
        f"Output of {name}",
        sentence,
        [
            Equation(denominator, sum_terms(powers)),
            Equation(worked.make_activation_term(layer, unit), 2 * probability - 1 if f.low else probability),
        ],
        [("program.forward", "a.append"), (f"program.{f.function.__name__}", "")],
    )


def explain_error(worked: WorkedUpdate) -> Step:
    layer, lines = worked.last_layer, []
    for unit in range(worked.sizes[layer]):
        target = worked.make_unit_term("d", worked.targets, layer, unit)
        first, second = (target, worked.make_activation_term(layer, unit))[:: worked.sign]
        lines.append(Equation(make_output_error_term(worked, unit), first - second))
    row_loss = Term(
        "E", float(squared_error(worked.errors)[worked.index_in_batch, 0]), f"row {worked.row + 1}"
    )
    lines.append(Equation(row_loss, 0.5 * sum_terms(line.result * line.result for line in lines)))
    target_name = "scaled target" if worked.experiment.values["scale_targets"] else "target"
    loop = "program.train_perceptron" if worked.experiment.network.is_perceptron else "program.train"
    difference = f"{target_name} − output" if worked.sign > 0 else f"output − {target_name}"
    return Step(
        "Error",
        f"The error is {difference}, and half its square is this row's contribution to E.",
        lines,
        [(loop, "error ="), (loop, "E +=")],
    )


def make_output_error_term(worked: WorkedUpdate, unit: int) -> Term:
    return worked.make_unit_term("error", worked.sign * worked.errors, worked.last_layer, unit)


def has_true_derivative(worked: WorkedUpdate, layer: int) -> bool:
    """Return whether backpropagation uses the derivative that matches the activation of `layer`."""
    matching_activation = get_activation(
        get_activation_names(worked.experiment.values)[layer], worked.experiment.problem
    )
    return worked.layers[layer - 1].activation.derivative is matching_activation.derivative


def explain_derivative(worked: WorkedUpdate, layer: int, unit: int) -> tuple[Equation, str, tuple[str, str]]:
    """Return the equation for f′ of `unit` in `layer`, a sentence that says what f′ is, and its code."""
    f = worked.layers[layer - 1].activation
    value = worked.make_unit_term("f′", worked.update.trace.derivatives[layer - 1], layer, unit)
    formula = trace_formula(f.derivative, worked.make_activation_term(layer, unit))
    description = "f′ is the derivative of its activation function."
    if not has_true_derivative(worked, layer):
        description = f"Here f′ is o(1 − o), which is the wrong derivative for a {f.label} unit."
    line = Equation(value, formula if isinstance(formula, Apply) else None)
    return line, description, (f"program.{f.derivative.__name__}", "")


def explain_output_delta(worked: WorkedUpdate, layer: int, unit: int) -> Step:
    name = worked.unit_names[layer][unit]
    factor, description, source = explain_derivative(worked, layer, unit)
    sentence = f"By the chain rule, the delta of {name} is its error times f′. {description}"
    code = [("program.backward", "delta[-1] ="), source]
    if worked.experiment.values["loss"] == "cross_entropy":
        factor = Equation(Term("c", cross_entropy_constant(worked.layers[-1].activation), name))
        sentence = f"Cross-entropy cancels the derivative, so {name}'s delta is its error times a constant."
        code = [("losses.cross_entropy_delta", ""), ("backprop.backward", "loss.delta")]
    lines = [
        factor,
        Equation(worked.make_delta_term(layer, unit), make_output_error_term(worked, unit) * factor.result),
    ]
    return Step(f"Delta of {name}", sentence, lines, code)


def explain_hidden_delta(worked: WorkedUpdate, layer: int, unit: int) -> Step:
    name, next_units = worked.unit_names[layer][unit], range(worked.sizes[layer + 1])
    hidden_error = worked.make_unit_term(
        "error", worked.sign * worked.update.trace.errors[layer - 1], layer, unit
    )
    contributions = (
        worked.make_current_weight_term(layer + 1, next_unit, unit)
        * worked.make_delta_term(layer + 1, next_unit)
        for next_unit in next_units
    )
    factor, description, source = explain_derivative(worked, layer, unit)
    return Step(
        f"Delta of {name}",
        f"The error is backpropagated to {name} along its outgoing weights, not yet updated. "
        f"The chain rule then multiplies it by f′. {description}",
        [
            Equation(hidden_error, sum_terms(contributions)),
            factor,
            Equation(worked.make_delta_term(layer, unit), hidden_error * factor.result),
        ],
        [("program.backward", "hidden_error"), source],
    )
