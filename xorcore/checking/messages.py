"""The text of a program's report: the summary, and an entry for each mistake."""

import numpy as np

from ..engine.network import Network
from ..experiment import Experiment
from ..formatting import format_count
from ..teaching.mistakes import CATALOGUE, DERIVATIVE_MISTAKES, Mistake
from .faults import Fault, estimate_learning_rate
from .impact import ImpactEstimator, describe_update_angle
from .inferred_settings import infer_batching, infer_learning_rates, infer_momentum
from .names import describe_layer
from .recovery import RecoveredRun, StructuralError
from .recovery.activation_matching import get_activation_name
from .report import MistakeJson, Report, make_mistake_json
from .search import Hypothesis

LOSS_NAMES = {"squared": "squared error", "cross_entropy": "cross-entropy", "absolute": "absolute error"}
DERIVATIVE_FORMULAS = {
    "logistic": "y·(1 − y)",
    "bipolar_sigmoid": "(1 − y²) / 2",
    "tanh": "1 − y²",
    "relu": "1 if y > 0, otherwise 0",
    "linear": "1",
}


def describe_network(recovered: RecoveredRun) -> str:
    shape = recovered.network.name
    *hidden, output = (activation.label for activation in recovered.network.activation_functions)
    article = "an" if shape.startswith(("8", "11-", "18-")) else "a"
    has_biases = recovered.constant_biases or any(
        recovered.chains[p] for p in np.flatnonzero(recovered.network.get_bias_mask())
    )
    if set(hidden) <= {output}:
        description = f"{article} {shape} {output} network"
    else:
        layers = " then ".join(dict.fromkeys(hidden))
        description = f"{article} {shape} network ({layers} hidden units, {output} output)"
    return description if has_biases else f"{description} with no biases"


def describe_batch_size(batch_size: int, is_full_batch: bool) -> str:
    if batch_size == 1:
        return "stochastic gradient descent"
    if is_full_batch:
        return "full-batch gradient descent"
    return f"mini-batch gradient descent (batch size {batch_size})"


def describe_expected_formula(mistake: Mistake, network: Network) -> str:
    """Return the formula that `mistake` gets wrong, with the layer's f′ if the mistake is in a derivative."""
    formula = CATALOGUE[mistake.name].expected_formula
    activation = network.activation_functions[(mistake.layers or (0,))[0]]
    derivative = DERIVATIVE_FORMULAS.get(get_activation_name(activation) or "")
    if mistake.name in DERIVATIVE_MISTAKES and derivative:
        return f"{formula}, where f′ = {derivative} for a {activation.label} unit whose output is y."
    return f"{formula}."


def describe_learning_rate(recovered: RecoveredRun, hypothesis: Hypothesis) -> str:
    """Describe the fitted learning rates, with a note if they vary or are not literals in the program."""
    rates = infer_learning_rates(hypothesis) or [estimate_learning_rate(hypothesis)]
    values = " and ".join(f"{rate:g}" for rate in rates)
    description = f"learning rates {values}" if len(rates) > 1 else f"learning rate {values}"
    if np.ptp(hypothesis.schedule) > 0:
        return f"{description} (before its schedule)"
    is_literal = any(
        f"{node.value:.3g}" == f"{rates[0]:g}" for node in recovered.tape.nodes[:5_000] if not node.operands
    )
    return description if is_literal or rates == [1] else f"{description} (with your constant factors)"


def describe_training(recovered: RecoveredRun, hypothesis: Hypothesis) -> str:
    """Return a comma-separated list of the network, loss and hyperparameters that the program uses."""
    batching = infer_batching(recovered)
    fits = hypothesis.matched_fits.values()
    offsets_text = " and ".join(dict.fromkeys(f"{term:g}" for term in recovered.flat_spot_offsets if term))
    parts = [
        describe_network(recovered),
        LOSS_NAMES[hypothesis.loss],
        "Adam" if hypothesis.optimizer == "adam" else None,
        describe_learning_rate(recovered, hypothesis),
        f"momentum {infer_momentum(hypothesis):g}" if infer_momentum(hypothesis) else None,
        "a previous-gradient term" if any(group_fit.previous_gradient for group_fit in fits) else None,
        "weight decay" if any(group_fit.decay for group_fit in fits) else None,
        f"{offsets_text} added to f′ (Fahlman’s flat-spot term)" if offsets_text else None,
        describe_batch_size(batching.batch_size, batching.is_full_batch),
        "shuffled rows" if batching.batch_size == 1 and not batching.is_in_order else None,
    ]
    return ", ".join(filter(None, parts))


def summarize_result(recovered: RecoveredRun, hypothesis: Hypothesis, mistakes: list[MistakeJson]) -> str:
    if not mistakes:
        return f"Your updates are right: {describe_training(recovered, hypothesis)}."
    lines = sorted({mistake["line"] for mistake in mistakes if mistake["line"]})
    names = {mistake["name"] for mistake in mistakes}
    if names == {"bias_not_updated"} and hypothesis.is_complete:
        description = describe_training(recovered, hypothesis)
        return f"Your biases are never updated, but the rest is right: {description}."
    mistake_count, line_list = format_count(len(names), "mistake"), " and ".join(map(str, lines))
    if len(lines) > 1:
        summary = f"Your updates are wrong: {mistake_count} on lines {line_list}."
    elif lines:
        summary = f"Your updates are wrong: {mistake_count} on line {line_list}."
    else:
        summary = f"Your updates are wrong: {mistake_count}."
    network = (
        describe_training(recovered, hypothesis) if hypothesis.is_complete else describe_network(recovered)
    )
    return f"{summary} The program trains {network}."


def build_mistake_entries(
    recovered: RecoveredRun, hypothesis: Hypothesis, faults: list[Fault], experiment: Experiment | None
) -> list[MistakeJson]:
    """Return one report entry for each mistake name and line in `faults`, merging the layers of a line.

    `experiment` is used to measure each mistake's effect on training, unless it is None.
    """
    by_name: dict[str, list[Mistake]] = {}
    by_line: dict[tuple[str, int | None], list[Fault]] = {}
    for fault in faults:
        if not fault.is_partial:
            by_name.setdefault(fault.mistake.name, []).append(fault.mistake)
        by_line.setdefault((fault.mistake.name, fault.location.line), []).append(fault)
    estimator = ImpactEstimator(experiment, len(by_name)) if experiment and by_name else None
    costs = (
        {name: estimator.describe_impact(mistakes) for name, mistakes in by_name.items()} if estimator else {}
    )

    entries: list[MistakeJson] = []
    for (name, line), (fault, *other_faults) in by_line.items():
        layers = sorted({layer for member in (fault, *other_faults) for layer in member.mistake.layers or ()})
        message = f"{CATALOGUE[name].message} {fault.detail}".strip()
        if name == "bias_not_updated" and not fault.is_partial:
            message += " The rest is right." if len(by_line) == 1 else " The rest has a mistake too."
        if not fault.is_partial and len(layers) < len(recovered.layer_indices):
            message += f" This is in {' and '.join(describe_layer(recovered, layer) for layer in layers)}."
        indices = [weight_index for member in (fault, *other_faults) for weight_index in member.indices]
        entry = make_mistake_json(name, line, fault.quantity, fault.actual, fault.expected)
        entry["message"], entry["should"] = (
            message,
            describe_expected_formula(Mistake(name, tuple(layers)), recovered.network),
        )
        related = {
            line_number for member in (fault, *other_faults) for line_number in member.location.related
        }
        entry["related_lines"] = sorted(related - {line})
        cost = f"{describe_update_angle(recovered, hypothesis, indices)} {costs.get(name, '')}".strip()
        entry["cost"] = cost or "These weights cannot learn."
        entries.append(entry)
    return entries


def report_structural_error(error: StructuralError) -> Report:
    mistake = make_mistake_json("other", error.line)
    mistake["message"], mistake["should"], mistake["cost"] = str(error), error.expected_formula, error.impact
    return Report("wrong", f"Your updates are wrong: 1 mistake on line {error.line}.", [mistake])
