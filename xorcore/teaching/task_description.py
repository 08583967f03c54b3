"""One sentence that states a network's task. It is derived from the table, so it is true after any edit."""

import numpy as np

from ..formatting import format_count, join_with_and, use_unicode_minus
from ..problems.fields import Field, get_fields
from ..problems.problem import Problem, find_binary_columns

MAX_NAMES, MAX_NAME_LENGTH = 3, 24
GATE_DESCRIPTIONS = {
    "AND": "This [neural network] tries to learn AND: output 1 when all inputs are 1, and {false} otherwise.",
    "OR": "This [neural network] tries to learn OR: output 1 when any input is 1, and {false} otherwise.",
    "NAND": (
        "This [neural network] tries to learn NAND: output 1 when not all inputs are 1, "
        "and {false} otherwise."
    ),
    "NOR": "This [neural network] tries to learn NOR: output 1 when no input is 1, and {false} otherwise.",
    "XOR": (
        "This [neural network] tries to learn XOR: output 1 when exactly one input is 1, "
        "and {false} otherwise."
    ),
    "XNOR": (
        "This [neural network] tries to learn XNOR: output 1 when both inputs are equal, "
        "and {false} otherwise."
    ),
    "parity": (
        "This [neural network] tries to learn parity: output 1 when an odd number of inputs are 1, "
        "and {false} otherwise."
    ),
}


def describe_task(problem: Problem) -> str:
    """Return a sentence that says what a network learns from `problem`.

    The first square brackets mark the words that the page links to the glossary's "network" entry.
    """
    if gate_description := describe_logic_gate(problem):
        return gate_description
    inputs = format_field_names(get_fields(problem.table, "inputs"), "input")
    targets = format_field_names(get_fields(problem.table, "targets"), "output")
    examples = format_count(int((~problem.test_mask).sum()), "example")
    if np.array_equal(problem.inputs, problem.raw_targets):
        return f"This [neural network] tries to reconstruct {inputs}, learning from {examples}."
    return f"This [neural network] tries to predict {targets} from {inputs}, learning from {examples}."


def format_field_names(fields: list[Field], noun: str) -> str:
    """Return the names of `fields` as a list, or a count of `noun` if they are too many or too long."""
    names = [field.name for field in fields]
    if len(names) > MAX_NAMES or max(map(len, names)) > MAX_NAME_LENGTH:
        return format_count(len(names), noun)
    return join_with_and(names)


def describe_logic_gate(problem: Problem) -> str | None:
    """Return a sentence that names the logic gate and its rule, or None if `problem` is not a gate.

    A gate is a complete truth table whose target depends only on how many inputs are 1.
    """
    row_count, input_count = problem.inputs.shape
    if (
        input_count < 2
        or row_count != 2**input_count
        or problem.raw_targets.shape[1] != 1
        or "categories" in problem.table
    ):
        return None
    cells = np.hstack([problem.inputs, problem.raw_targets])
    is_one, targets = problem.inputs == 1, problem.raw_targets[:, 0]
    is_complete = len(set(map(tuple, is_one.tolist()))) == row_count
    if not is_complete or not (find_binary_columns(cells, 0) | find_binary_columns(cells, -1)).all():
        return None
    counts = is_one.sum(axis=1)
    gates = {
        "AND": counts == input_count,
        "OR": counts > 0,
        "NAND": counts < input_count,
        "NOR": counts == 0,
        "XOR": (counts == 1) if input_count == 2 else None,
        "XNOR": (counts != 1) if input_count == 2 else None,
        "parity": counts % 2 == 1,
    }
    for name, truth_values in gates.items():
        if truth_values is not None and (truth_values == (targets == 1)).all():
            return GATE_DESCRIPTIONS[name].format(false=use_unicode_minus(f"{int(targets.min())}"))
    return None
