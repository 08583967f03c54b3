"""Render worked answer keys from one HTML template, with placeholders for each sheet's values."""

from typing import Any

import numpy as np

from ..engine.addresses import UnitAddress, parse_element_id
from ..engine.arrays import Array
from ..engine.losses import squared_error
from ..formatting import use_unicode_minus
from ..teaching.steps import list_step_keys, passes, weight_updates
from ..teaching.steps.formulas import Equation, Formula, Term
from ..teaching.steps.notation import Node, layout_formula, make_number, make_symbol
from .generation import Homework, SheetBatch
from .grading import TermKey, get_term_key
from .markup import make_placeholder, render_formula, render_html
from .rounding import find_working_decimals

EXTRA_DECIMALS = 2  # With these, each line can be verified to the precision that the sheet asks for.


class AnswerKeyTemplate:
    """The worked steps of a `Homework`, typeset once and filled in for each sheet."""

    def __init__(self, homework: Homework) -> None:
        self.decimals = find_working_decimals(homework) + EXTRA_DECIMALS
        self.term_indices: dict[TermKey, int] = {}
        self.placeholder_terms: list[Term] = []
        self.formulas: dict[TermKey, Formula | None] = {}
        worked, rows = homework.build_worked_update(homework.generate_batch([""])), []
        for builder, indices in list_step_keys(worked):
            if builder not in (passes.explain_inputs, weight_updates.explain_new_weights):
                step = builder(worked, *indices)
                self.formulas |= {get_term_key(equation.result): equation.formula for equation in step.lines}
                lines = "<br>".join(map(self.render_equation, step.lines))
                rows.append(render_html(t'<tr><th scope="row">{step.title}</th><td>{lines:safe}</td></tr>'))
        self.html = f'<table class="solution">{"".join(rows)}</table>'

    def get_placeholder(self, term: Term, is_operand: bool = True) -> Node:
        """Return the placeholder for `term`, registering the term on first use.

        Each term has one placeholder as a result and one as an operand, which has brackets if it is negative.
        """
        if term.is_exact and term.element is None:  # A constant is the same on every sheet.
            return make_number(f"{term.value:.12g}")
        if get_term_key(term) not in self.term_indices:
            self.term_indices[get_term_key(term)] = len(self.placeholder_terms)
            self.placeholder_terms.append(term)
        return Node("mn", make_placeholder(2 * self.term_indices[get_term_key(term)] + is_operand))

    def render_equation(self, equation: Equation) -> str:
        sides = [[make_symbol(equation.result)]]
        if equation.formula is not None:
            sides += [
                layout_formula(equation.formula, make_symbol, "·"),
                layout_formula(equation.formula, self.get_placeholder, "×"),
            ]
        result = render_formula([self.get_placeholder(equation.result, is_operand=False)])
        return " = ".join([*map(render_formula, sides), f"<b>{result}</b>"])

    def compute_values(self, batch: SheetBatch) -> Array:
        """Return the value of each placeholder term in `batch`, with shape (terms, sheets)."""
        update = batch.update
        step, network = update.compute_step(), update.experiment.network
        trace, weights, weight_changes = step.trace, update.state.weights, step.optimizer_state["update"]
        unit_values = {
            "z": trace.weighted_sums,
            "o": trace.activations[1:],
            "d": [update.targets] * len(trace.errors),
            "error": [update.sign * errors for errors in trace.errors],
            "f′": trace.derivatives,
            "δ": [update.sign * deltas for deltas in trace.deltas],
        }

        def evaluate_formula(formula: Formula) -> Any:
            if not isinstance(formula, Term):
                return formula.function(*map(evaluate_formula, formula.arguments))
            if formula.element is None:  # This is a constant, E, or the softmax denominator.
                definition = self.formulas.get(get_term_key(formula))
                if formula.symbol == "E":
                    return squared_error(step.errors)[0]
                return (
                    np.full(len(batch.students), formula.value)
                    if definition is None
                    else evaluate_formula(definition)
                )
            address = parse_element_id(formula.element)
            layer, unit = address.layer, address.unit
            if isinstance(address, UnitAddress):
                layers = unit_values[formula.symbol][layer - 1] if layer else update.inputs
                return layers[0, unit]
            is_new = self.formulas.get(get_term_key(formula)) is not None
            weight_values = (
                weight_changes
                if formula.symbol.startswith("Δ")
                else weights + weight_changes
                if is_new
                else weights
            )
            return network.split_blocks(weight_values)[layer - 1][address.source, unit]

        return np.array([evaluate_formula(term) for term in self.placeholder_terms])

    def render_batch(self, batch: SheetBatch) -> list[str]:
        """Return the HTML of the answer key for each sheet in `batch`."""
        keys = []
        for sheet_values in self.compute_values(batch).T.tolist():
            texts = []
            for value in sheet_values:
                text = use_unicode_minus(f"{value:z.{self.decimals}f}".rstrip("0").removesuffix("."))
                texts += [text, f"({text})" if text[0] == "−" else text]
            keys.append(self.html.format(*texts))
        return keys
