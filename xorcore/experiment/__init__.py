"""Experiments: their settings and defaults, the examples, and serialisation as links and files."""

from .experiment import Experiment
from .settings import SETTINGS

__all__ = ["SETTINGS", "Experiment"]
