"""Multiple runs of one experiment from different seeds, to show how much a result depends on chance.

`variants` builds the experiments, `creation` validates them, and `training` fills in each one's `results`.
"""

from .creation import MAX_VARIATIONS, RUNS, create_multiruns
from .results import Multirun
from .training import train_multiruns

__all__ = ["MAX_VARIATIONS", "RUNS", "Multirun", "create_multiruns", "train_multiruns"]
