"""Diagnosis of why a run does not learn, with a fix that is tested before it is offered.

`proofs` and `linear_separability` prove what a network cannot do. `units`, `depth`, `scales`,
`hyperparameters` and `limits` detect symptoms in the run. Each returns candidate causes with remedies.
`remedies` ranks the remedies, `trials` trains them, `attribution` selects the findings, and `search`
coordinates all of these.
"""

from .report import Diagnosis, Finding
from .search import diagnose, diagnose_without_trials
from .trend import looks_stalled

__all__ = ["Diagnosis", "Finding", "diagnose", "diagnose_without_trials", "looks_stalled"]
