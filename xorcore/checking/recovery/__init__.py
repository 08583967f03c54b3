"""Recovery of a program's network, training set and weight updates from its tape."""

from .outputs import NO_TARGETS_MESSAGE
from .passes import recover_run
from .recovered_run import ParameterGroup, RecoveredRun, RecoveryError, StructuralError, TraceTruncatedError

__all__ = [
    "NO_TARGETS_MESSAGE",
    "ParameterGroup",
    "RecoveredRun",
    "RecoveryError",
    "StructuralError",
    "TraceTruncatedError",
    "recover_run",
]
