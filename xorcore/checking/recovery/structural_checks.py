"""Checks for structural mistakes, which are detected before any update is compared with the gradient."""

from .layout import collect_upstream_sums
from .recovered_run import RecoveryError, StructuralError
from .sums import TargetComparison, WeightedSum
from .weight_chains import WeightChain


def check_biases(comparisons: list[TargetComparison], chains: list[WeightChain]) -> None:
    """Raise `StructuralError` if a unit has a separate bias for each row.

    Adding a matrix of deltas to a bias vector causes this, through broadcasting.
    """
    biases: dict[frozenset[int], set[int]] = {}
    for weighted_sum in collect_upstream_sums([comparison.signal.sum for comparison in comparisons]):
        bias_weights = [term.weight for term in weighted_sum.terms if term.source is None]
        if len(bias_weights) == 1:
            unit = frozenset(term.weight for term in weighted_sum.terms if term.source is not None)
            biases.setdefault(unit, set()).update(bias_weights)
    for unit, unit_biases in biases.items():
        if unit and len(unit_biases) > 1 and all(len(chains[bias]) > 2 for bias in unit_biases):
            raise StructuralError(
                "Each training row has its own bias, where a unit should have one for all the rows.",
                chains[min(unit_biases)][-1].site[-1].line,
                "b ← b + η·(δ summed over the rows), with one bias for each unit.",
                "The biases can memorise the training set, so a low error says nothing about other inputs.",
            )


def check_subtraction(comparisons: list[TargetComparison]) -> None:
    """Raise `StructuralError` if `comparisons` add the target to the output.

    That equals subtracting a negated target, so the updates alone would not reveal it. If the added constants
    have both signs, the intent is unknown and a plain `RecoveryError` is raised.
    """
    additions = [comparison for comparison in comparisons if comparison.is_added]
    signs = {comparison.constant > 0 for comparison in additions if comparison.constant}
    if False in signs:
        line = additions[0].node.site[-1].line
        if True in signs:
            raise RecoveryError(
                f"Line {line} adds to the output. That is right only if it adds minus the target."
            )
        reason = "The target is added to the output, where one should be subtracted from the other."
        raise StructuralError(
            reason, line, "error = target − output.", "The network is trained toward minus its targets."
        )


def check_rows(used: list[TargetComparison], unused: list[TargetComparison], update_line: int) -> None:
    """Raise `StructuralError` at `update_line` if the `used` comparisons cover only one of several rows.

    `unused` holds the comparisons that no update depends on. An update that is indented outside the loop over
    the rows learns from only the last row.
    """
    sites = {comparison.node.site for comparison in used}
    earlier_unused = [c for c in unused if c.node.site in sites and c.node.index < used[-1].node.index]
    learned, ignored = (
        {get_input_row(comparison.signal.sum) for comparison in group} for group in (used, earlier_unused)
    )
    if len(learned) == 1 and len(ignored - learned) > 0 and len(earlier_unused) >= len(used):
        raise StructuralError(
            "The program computes every row's error, but learns from only one row.",
            update_line,
            "an update for each row, inside the loop over the rows; or one from all their gradients.",
            "The other rows are never learned.",
        )


def get_input_row(output: WeightedSum) -> tuple[float, ...]:
    """Return the constant inputs of the first unit of the first layer that `output` depends on."""
    while sources := [term.source for term in output.terms if isinstance(term.source, tuple)]:
        output = sources[0].sum
    return tuple(term.source for term in output.terms if isinstance(term.source, float))
