"""A delta or a gradient on the selected row, written as a product of partial derivatives."""

from functools import reduce
from operator import mul

from ...engine.addresses import UnitAddress
from .formulas import Equation, Partial, Term
from .passes import has_true_derivative
from .update import ChainRule, Factor, WorkedUpdate


def make_loss_term(worked: WorkedUpdate) -> Term:
    """Return the symbol of the loss: E for the squared error, and L for cross-entropy.

    Its value is unused.
    """
    symbol = "E" if worked.experiment.values["loss"] == "squared" else "L"
    return Term(symbol, 0, f"row {worked.row + 1}" if len(worked.batch) > 1 else "")


def make_partial(numerator: Term, denominator: Term, value: float, element_id: str | None) -> Partial:
    return Partial("∂", value, element=element_id, numerator=numerator, denominator=denominator)


def make_sum_partial(worked: WorkedUpdate, layer: int, unit: int) -> Partial:
    value = -worked.sign * worked.make_delta_term(layer, unit).value
    return make_partial(
        make_loss_term(worked), worked.make_sum_term(layer, unit), value, UnitAddress(layer, unit).format()
    )


def list_sum_factors(worked: WorkedUpdate, layer: int, unit: int) -> list[Factor]:
    """Return the chain rule's factors from the loss to the weighted sum of `unit` in `layer`."""
    loss, name, trace = make_loss_term(worked), worked.unit_names[layer][unit], worked.update.trace
    # With cross-entropy the two factors cancel, so the engine never computes them separately.
    if layer == worked.last_layer and worked.experiment.values["loss"] != "squared":
        return [Factor(make_sum_partial(worked, layer, unit), "error", f"how L changes with {name}’s sum")]
    z, o = worked.make_sum_term(layer, unit), worked.make_activation_term(layer, unit)
    error = worked.make_unit_term("", trace.errors[layer - 1], layer, unit).value
    derivative = worked.make_unit_term("", trace.derivatives[layer - 1], layer, unit).value
    derivative_description = (
        f"the derivative f′ of {name}’s activation"
        if has_true_derivative(worked, layer)
        else f"the wrong derivative f′ for {name}’s activation"
    )
    return [
        Factor(
            make_partial(loss, o, -error, o.element),
            "error",
            f"how {loss.symbol} changes with {name}’s output",
        ),
        Factor(
            make_partial(o, z, derivative, o.element),
            "derivative",
            derivative_description,
        ),
    ]


def build_chain_rule(result: Partial, factors: list[Factor], sentence: str) -> ChainRule:
    formula = reduce(mul, (factor.term for factor in factors)) if len(factors) > 1 else None
    return ChainRule(sentence, Equation(result, formula), factors)


def explain_delta(worked: WorkedUpdate, layer: int, unit: int) -> ChainRule:
    loss = make_loss_term(worked).symbol
    sentence = f"δ is −∂{loss}/∂z." if worked.sign > 0 else f"δ is ∂{loss}/∂z."
    return build_chain_rule(
        make_sum_partial(worked, layer, unit), list_sum_factors(worked, layer, unit), sentence
    )


def explain_gradient(worked: WorkedUpdate, layer: int, unit: int, source: int) -> ChainRule:
    weight, z = worked.make_current_weight_term(layer, unit, source), worked.make_sum_term(layer, unit)
    if worked.is_bias(layer, source):
        input_factor = Factor(
            make_partial(z, weight, 1, weight.element), "input", "a bias’s input is always 1"
        )
    else:
        input_term = worked.make_activation_term(layer - 1, source)
        description = f"the weight’s input from {worked.unit_names[layer - 1][source]}"
        input_factor = Factor(
            make_partial(z, weight, input_term.value, input_term.element), "input", description
        )
    gradient = worked.make_weight_term("w", worked.row_gradient, layer, unit, source)
    is_full_gradient = len(worked.batch) == 1 and not (
        worked.update.penalties and not worked.is_bias(layer, source)
    )
    return build_chain_rule(
        make_partial(make_loss_term(worked), weight, gradient.value, weight.element),
        [*list_sum_factors(worked, layer, unit), input_factor],
        "This is the gradient g."
        if is_full_gradient
        else "This is the row’s contribution to the gradient g.",
    )
