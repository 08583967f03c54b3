"""The checker, which verifies the backpropagation in a learner's program.

`tracing` records the program's arithmetic, and `recovery` finds the network and its updates in that record.
`search` finds the mistakes that reproduce those updates, `inconclusive_checks` rules out other causes, and
`faults` locates each mistake. `checker` runs these stages in order.

`exercise` checks a single function, and `printout` checks weights printed by a program in any language.
"""

from .checker import check_source
from .report import Report

__all__ = ["Report", "check_source"]
