"""The worked steps of the displayed update, for the Arithmetic panel."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from ..errors import InputError
from ..teaching.steps import Step, build_step
from ..teaching.steps.formulas import Equation, format_row
from ..teaching.steps.notation import Node, TypesetEquation, make_number, make_symbol, typeset_equation
from .positions import find_dependency_keys, find_step_index
from .snapshot import RunSnapshot

STEPS_PER_PAGE, MAX_TABLE_ROWS = 8, 66


class StepTableView(TypedDict):
    head: Sequence[str]
    rows: list[list[str | Node]]
    omitted_row_count: int


class FactorView(TypedDict):
    symbol: Node
    description: str


class ChainRuleView(TypedDict):
    sentence: str
    line: TypesetEquation
    factors: list[FactorView]


class StepView(TypedDict):
    title: str
    sentence: str
    chain_rule: ChainRuleView | None
    lines: list[TypesetEquation]
    table: StepTableView | None
    code: Sequence[tuple[str, str]]


class WorkedStepsView(TypedDict):
    element: str | None  # This is the unit or weight whose dependency chain the steps form, if any.
    step: int
    count: int
    first: int  # This is the index of the first of `steps`.
    steps: list[StepView]
    is_retyped: bool  # This is true if typed weights have replaced some of the updated ones.


def describe_worked_steps(snapshot: RunSnapshot, decimal_places: int) -> WorkedStepsView:
    """Return the displayed step, or the steps of its phase, with numbers rounded to `decimal_places`.

    If a unit or weight is selected, the steps are those that it depends on. Steps count from 0.
    """
    position = snapshot.position
    if position is None:
        raise InputError(snapshot.no_position_reason or "Pause to see the arithmetic of the next update.")
    element = snapshot.selected_element
    worked, phase = position.worked, position.phases[position.phase]
    chain_keys = find_dependency_keys(worked, element)
    keys = chain_keys or position.keys
    if chain_keys:
        step = max(
            0, sum(find_step_index(key, position.keys) <= position.last_step_index for key in chain_keys) - 1
        )
        visible_indices = range(step - step % STEPS_PER_PAGE, len(chain_keys))[:STEPS_PER_PAGE]
    else:
        visible_indices = (
            phase.steps[:STEPS_PER_PAGE]
            if position.step is None
            else range(position.last_step_index, position.last_step_index + 1)
        )
        step = visible_indices[-1]
    return {
        "element": element if chain_keys else None,
        "step": step,
        "count": len(keys),
        "first": visible_indices[0],
        "steps": [
            describe_step(build_step(worked, keys[index]), decimal_places) for index in visible_indices
        ],
        "is_retyped": position.is_update_applied
        and not np.array_equal(snapshot.state.weights, worked.new_weights),
    }


def describe_step(step: Step, decimal_places: int) -> StepView:
    def typeset_row(row: Sequence[str | Equation]) -> list[str | Node]:
        return [
            make_number(text, term.element) if term else text
            for text, term in format_row(row, decimal_places)
        ]

    return {
        "title": step.title,
        "sentence": step.sentence,
        "code": step.code,
        "lines": [typeset_equation(line, decimal_places) for line in step.lines],
        "chain_rule": step.chain_rule
        and {
            "sentence": step.chain_rule.sentence,
            "line": typeset_equation(step.chain_rule.line, decimal_places),
            "factors": [
                {"symbol": make_symbol(term), "description": description}
                for term, _, description in step.chain_rule.factors
            ],
        },
        "table": None
        if step.table is None
        else {
            "head": step.table.header,
            "rows": [typeset_row(row) for row in step.table.rows[:MAX_TABLE_ROWS]],
            "omitted_row_count": max(0, len(step.table.rows) - MAX_TABLE_ROWS),
        },
    }
