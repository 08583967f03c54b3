"""Find how many decimals a student must keep for every answer to be within the tolerance.

The tolerance decides which sheet an id gets, so it is fixed. A large learning rate or large values amplify
rounding errors, and then the working needs more decimals than the tolerance has.
"""

from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from ..engine.addresses import UnitAddress, WeightAddress, parse_element_id
from ..engine.arrays import Array
from ..teaching.steps.formulas import Formula, Term
from .answers import PendingUpdate
from .generation import SHEETS_PER_BATCH, Homework
from .grading import TermKey, get_term_key, iter_equations

# These give a result with no more decimals than their arguments.
EXACT_FUNCTIONS = {np.add, np.subtract, np.negative, np.maximum, np.sign}
PERTURBATION = 1e-7
TOLERANCE_IN_ROUNDINGS = 9.9  # The tolerance is 10 rounding errors, less the rounding in the answer key.


@lru_cache(maxsize=2)
def find_working_decimals(homework: Homework) -> int:
    """Return the decimals that cover the worst case on a fixed sample of the experiment's sheets."""
    amplification = compute_rounding_error_bounds(
        homework, homework.choose_sheets(np.arange(SHEETS_PER_BATCH))
    ).max()
    return homework.decimals + next(
        extra for extra in count() if amplification <= TOLERANCE_IN_ROUNDINGS * 10**extra
    )


def count_operations(formula: Formula | None) -> int:
    if formula is None or isinstance(formula, Term):
        return 0
    return (formula.function not in EXACT_FUNCTIONS) + sum(map(count_operations, formula.arguments))


def get_given_values(term: Term, update: PendingUpdate) -> Array | float:
    """Return a weight, input or target for each sheet in `update`, or else the constant `term.value`."""
    match parse_element_id(term.element) if term.element else None:
        case WeightAddress(layer, unit, source):
            return update.experiment.network.split_blocks(update.state.weights)[layer - 1][source, unit, :]
        case UnitAddress(0, unit):
            return update.inputs[0, unit, :]
        case UnitAddress(_, unit) if term.is_exact:
            return update.targets[0, unit, :]
    return term.value


def compute_rounding_error_bounds(homework: Homework, update: PendingUpdate) -> Array:
    """Return the first-order bound on each answer's error, in roundings, with shape (answers, sheets).

    The bound is Σ |∂answer/∂result| over the results of all the operations that a student rounds. Row 0 of
    each value is exact, and row n has the nth of those results perturbed.
    """
    worked = homework.build_worked_update(homework.generate_batch([""]))
    formulas = {
        get_term_key(line.result): line.formula for line in iter_equations(worked, homework.answer_specs)
    }
    shape = 1 + sum(map(count_operations, formulas.values())), update.state.weights.shape[1]
    row_indices = count(1)
    values: dict[TermKey, Array] = {}

    def evaluate_perturbed(formula: Formula) -> Any:
        if isinstance(formula, Term):
            return values.get(get_term_key(formula), get_given_values(formula, update))
        result = formula.function(*map(evaluate_perturbed, formula.arguments)) + np.zeros(shape)
        if formula.function not in EXACT_FUNCTIONS:
            is_rounded = np.abs(result[0] - result[0].round(homework.decimals)) > 1e-13
            result[next(row_indices)] += PERTURBATION * is_rounded
        return result

    for term_key, formula in formulas.items():
        if formula is not None:
            values[term_key] = evaluate_perturbed(formula) + np.zeros(shape)

    bounds = []
    for spec in homework.answer_specs:
        answer = values[get_term_key(spec.get_term(worked))]
        bound = np.abs(answer[1:] - answer[0]).sum(axis=0) / PERTURBATION
        if spec.quantity == "new_weight" and not worked.is_bias(spec.layer, spec.source):
            # The input amplifies the rounding of η·δ. In another order of factors, η or δ does.
            terms = (
                worked.make_activation_term(spec.layer - 1, spec.source),
                worked.make_delta_term(spec.layer, spec.unit),
            )
            input_size, delta_size = (np.abs(evaluate_perturbed(term) + np.zeros(shape))[0] for term in terms)
            bound += np.maximum(np.maximum(homework.settings["learning_rate"], delta_size) - input_size, 0)
        bounds.append(bound)
    return np.array(bounds)
