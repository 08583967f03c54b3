"""The input point that the Try it fields and the input plane share."""

from collections.abc import Sequence

from ..engine.arrays import Array
from ..errors import InputError
from ..formatting import parse_number
from ..problems.fields import get_fields
from ..problems.problem import Problem, encode_rows


def read_point(
    problem: Problem, input_texts: Sequence[str] | None, row: int
) -> tuple[Array, list[str | None]]:
    """Parse `input_texts`, and return the input vector and an error message, or None, for each input.

    An input that is missing or invalid takes its value from `row` of the table. There is one text for each
    input column. A categorical field has its label in its first column and the others empty, or, if the point
    came from the plane, a number in each.
    """
    point, input_errors = problem.inputs[row].copy(), list[str | None]([None] * problem.inputs.shape[1])
    for field in get_fields(problem.table, "inputs") if input_texts else ():
        texts = [text for column, text in enumerate(input_texts or ()) if column in field.columns]
        try:
            if any(texts[1:]):
                point[field.columns] = [parse_number(text) for text in texts]
            elif texts:
                point[field.columns] = encode_rows([field.parse(texts[0])], problem.false_value)[0]
        except InputError as error:
            input_errors[field.columns[0]] = str(error)
    return point, input_errors


def choose_default_axes(problem: Problem) -> list[int]:
    """Return two inputs for the plane's axes, preferring single-column fields to one-hot columns."""
    scalar_columns = [
        field.columns[0] for field in get_fields(problem.table, "inputs") if len(field.columns) == 1
    ]
    return scalar_columns[:2] if len(scalar_columns) > 1 else [0, 1]
