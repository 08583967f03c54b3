"""Checking a student's implementation of one function of the reference program.

`cases` defines the test networks, `function_runner` calls the function, `grading` compares the results, and
`mistake_matching` explains a mismatch.
"""

from .grading import check_exercise

__all__ = ["check_exercise"]
