"""Execution of a learner's program: once untraced, and once with every float operation recorded."""

from .program import ExecutionResult, Program
from .tape import Site, Tape, TracedFloat

__all__ = ["ExecutionResult", "Program", "Site", "Tape", "TracedFloat"]
