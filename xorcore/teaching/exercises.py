"""Exercises in which a student fills in the blanked lines of a function of the reference program."""

import re
from typing import NamedTuple

from .program import ALGORITHM


class Exercise(NamedTuple):
    function: str
    available_names: str  # A description of the variables that the student's code may use.


WEIGHTS_NOTE = "W[k][j, i] connects unit i to unit j of the next layer."
EXERCISES = {
    "forward": Exercise(
        "forward", f"{WEIGHTS_NOTE}\nb[k] has that layer's biases.\nf[k](z) is its activation."
    ),
    "deltas": Exercise(
        "backward",
        f"{WEIGHTS_NOTE}\nf_prime[k](y) is that layer's derivative at output y.\n"
        "a is what forward returned. error is target - output.",
    ),
    "update": Exercise(
        "update", f"{WEIGHTS_NOTE}\nb[k] has that layer's biases.\nlearning_rate scales each update."
    ),
}
BLANKED_LINE_PATTERN = re.compile(
    r"^( +(?:z|hidden_error|delta\[\S+\]|[Wb]\[k\]) \+?= | +a\.append\().*", re.MULTILINE
)


def get_solution(name: str) -> str:
    """Return the reference program's source for the function of exercise `name`."""
    heading = f"def {EXERCISES[name].function}("
    return next(part for part in ALGORITHM.split("\n\n\n") if part.startswith(heading)).strip() + "\n"


def build_template(name: str) -> str:
    """Return the starting code of exercise `name`: its solution, with each computation replaced by `...`."""

    def replace_with_blank(match: re.Match[str]) -> str:
        return f"{match[1]}...{')' * match[1].endswith('(')}"

    notes = "".join(f"# {line}\n" for line in EXERCISES[name].available_names.splitlines())
    return (
        f"{notes}import numpy as np\n\n\n{BLANKED_LINE_PATTERN.sub(replace_with_blank, get_solution(name))}"
    )
