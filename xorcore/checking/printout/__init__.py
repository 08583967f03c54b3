"""Checking a program in any language by the weights that it prints after one epoch, without running it.

`starter_code` gives the initial weights, and `numbers` parses the text. `candidates` lists correct and
mistaken training procedures, and `variants` computes their weights. `search` looks for those weights in the
printout, `verdict` decides the result, and `messages` writes the report.
"""

from .starter_code import LANGUAGES, generate_starter_code, get_starter_experiment
from .verdict import check_printout, check_printout_task

__all__ = [
    "LANGUAGES",
    "check_printout",
    "check_printout_task",
    "generate_starter_code",
    "get_starter_experiment",
]
