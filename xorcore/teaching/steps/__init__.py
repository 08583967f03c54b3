"""One weight update, step by step, with numbers that a student can check.

`update` replays the engine and records its values. `passes` and `weight_updates` give the formula for each
value, and `notation` renders formulas for the page, a terminal or LaTeX.
"""

from .order import StepKey, build_step, list_dependency_keys, list_step_keys
from .update import DELTA_SIGNS, Step, WorkedUpdate, get_worked_epoch

__all__ = [
    "DELTA_SIGNS",
    "Step",
    "StepKey",
    "WorkedUpdate",
    "build_step",
    "get_worked_epoch",
    "list_dependency_keys",
    "list_step_keys",
]
