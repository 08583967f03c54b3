"""Formatting of a table's rows and a network's outputs, in the table's own units and labels."""

from ..engine.arrays import Array
from ..formatting import count_decimals, use_unicode_minus
from .fields import get_fields
from .problem import Problem


def get_output_decimals(problem: Problem) -> list[int]:
    """Return, for each target column, the decimal places that give four figures of its range."""
    low, high = map(problem.unscale_outputs, problem.target_range)
    return [count_decimals(width) for width in high - low]


def format_inputs(problem: Problem, row: int) -> list[str]:
    """Return one cell for each input field of `row`."""
    return [
        field.format_cell(problem.inputs[row].tolist(), problem.false_value)
        for field in get_fields(problem.table, "inputs")
    ]


def format_answers(problem: Problem, row: int, outputs: Array) -> list[str]:
    """Return the inputs of `row`, then each target and its output. `outputs` is in the table's units."""
    cells, decimals, values = format_inputs(problem, row), get_output_decimals(problem), outputs.tolist()
    for field in get_fields(problem.table, "targets"):
        highest = max(values[column] for column in field.columns)
        number = use_unicode_minus(
            f"{highest:z.{decimals[field.columns[0]]}{'f' if abs(highest) < 1e15 else 'e'}}"
        )
        word = field.get_label(values, problem.false_value)
        cells += [
            field.format_cell(problem.raw_targets[row].tolist(), problem.false_value),
            f"{word} {number}" if word else number,
        ]
    return cells
