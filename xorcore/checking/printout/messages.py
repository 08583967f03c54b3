"""The text of a printout's report."""

from typing import Any

import numpy as np

from ...engine.arrays import Array, Mask
from ...experiment import Experiment
from ...teaching.mistakes import CATALOGUE, DERIVATIVE_MISTAKES, Mistake
from ..impact import ImpactEstimator, compute_diagnosis
from ..messages import LOSS_NAMES, describe_batch_size, describe_expected_formula
from ..names import describe_architecture
from ..report import MistakeJson, Report, Verdict, make_mistake_json
from .search import Match, PrintoutSearch
from .variants import TrainingVariant

MAX_LISTED_WEIGHTS = 12
PARAMETER_NOTES = {"weights": "It affects only the weights.", "biases": "It affects only the biases."}


def format_title(match: Match) -> str:
    """Return the quoted titles of the mistakes in `match`."""
    return (
        " with ".join(f"“{CATALOGUE[mistake.name].title}”" for mistake in match.mistakes) or "correct updates"
    )


def build_experiment(variant: TrainingVariant, rate_index: int) -> Experiment:
    """Return the experiment of `variant`, with the learning rate and the momentum at `rate_index`."""
    edits: dict[str, Any] = {"learning_rate": float(f"{variant.rates[rate_index]:.4g}")}
    if variant.momenta is not None:
        edits["momentum"] = float(variant.momenta[rate_index])
    return next(variant.iter_with_settings(**edits), variant).experiment


def describe_variant(variant: TrainingVariant, rate_index: int) -> str:
    experiment = build_experiment(variant, rate_index)
    values, config = experiment.values, experiment.config
    rate = variant.rates[rate_index]
    parts = [
        describe_architecture(config.network),
        LOSS_NAMES[values["loss"]],
        f"learning rate {rate:.3g} (with your constant factors)"
        if rate_index and variant.momenta is None
        else f"learning rate {rate:.3g}",
        f"momentum {values['momentum']:g}" if values["momentum"] else "",
        describe_batch_size(config.batch_size, variant.updates_per_epoch == 1),
        variant.note,
    ]
    return ", ".join(filter(None, parts))


def list_weight_names(search: PrintoutSearch, experiment: Experiment) -> list[str]:
    units = experiment.unit_names
    names = [
        f"the weight from {source} to {unit}" if source is not None else f"the bias of {unit}"
        for layer in range(len(units) - 1)
        for source in [*units[layer], None]
        for unit in units[layer + 1]
    ]
    return [names[index] for index in search.trainable_indices]


def build_report(
    verdict: Verdict, summary: str, mistakes: list[MistakeJson], variant: TrainingVariant, rate_index: int
) -> Report:
    experiment = build_experiment(variant, rate_index)
    return Report(
        verdict,
        summary,
        mistakes,
        experiment=experiment.derived | experiment.explicit_settings,
        differences=["The lab takes the rows in the training set's order."] * bool(variant.row_order),
        diagnosis=compute_diagnosis(experiment),
    )


def report_correct(search: PrintoutSearch, match: Match, equivalents: list[Match]) -> Report:
    """Return the report for a correct `match`. `equivalents` are mistakes that give identical weights."""
    summary = f"Your weights are right: {describe_variant(match.variant, match.rate_index)}."
    if match.variant.experiment.values["loss"] != search.requested_loss == "squared":
        summary += " If you meant squared error, the output's delta lacks its derivative."
    if undetectable := dict.fromkeys(
        format_title(other) for other in equivalents if is_undetectable(other, match)
    ):
        summary += f" One epoch of this cannot show {' or '.join(undetectable)}."
    return build_report("right", summary, [], match.variant, match.rate_index)


def is_undetectable(mistake: Match, correct: Match) -> bool:
    """Return whether the report should warn that `mistake` gives the same weights as `correct`.

    Some derivative mistakes are correct for this network, or only scale the learning rate, and are omitted.
    """
    return mistake.rate_index == correct.rate_index and mistake.names.isdisjoint(DERIVATIVE_MISTAKES)


def report_known_mistakes(search: PrintoutSearch, match: Match, equivalents: list[Match]) -> Report:
    experiment = build_experiment(match.variant, match.rate_index)
    expected = match.variant.train_one_epoch()[search.trainable_indices, match.rate_index]
    names, estimator = list_weight_names(search, experiment), ImpactEstimator(experiment, len(match.mistakes))
    entries = []
    for mistake in match.mistakes:
        corrected = match.variant.train_one_epoch(tuple(set(match.mistakes) - {mistake}))[
            search.trainable_indices, match.rate_index
        ]
        example_index = int(np.abs(match.weights - corrected).argmax())
        entry = make_mistake_json(
            mistake.name,
            None,
            names[example_index],
            match.occurrence.values[example_index],
            expected[example_index],
        )
        entry["message"] = " ".join([entry["message"], *list_location_notes(mistake, experiment)])
        entry["should"] = describe_expected_formula(mistake, experiment.network)
        entry["cost"] = estimator.describe_impact([mistake])
        entries.append(entry)

    description = describe_variant(match.variant, match.rate_index)
    if match.names == {"bias_not_updated"}:
        summary = f"Your biases are never updated, but the rest is right: {description}."
    else:
        summary = f"Your weights are wrong. They are just what {format_title(match)} gives for {description}."
    if equivalent_titles := dict.fromkeys(
        format_title(other) for other in equivalents if len(other.mistakes) == len(match.mistakes)
    ):
        summary += f" {' or '.join(equivalent_titles)} would give the same numbers."
    return build_report("wrong", summary, entries, match.variant, match.rate_index)


def list_location_notes(mistake: Mistake, experiment: Experiment) -> list[str]:
    """Return the sentences that say which parameters and layer `mistake` is limited to, if any."""
    notes = [PARAMETER_NOTES[mistake.variant]] if mistake.variant in PARAMETER_NOTES else []
    if mistake.layers is not None:
        is_output = mistake.layers == (len(experiment.values["hidden"]),)
        notes.append("This is in the output units." if is_output else "This is in the hidden units.")
    return notes


def report_unknown_mistake(
    search: PrintoutSearch,
    variant: TrainingVariant,
    rate_index: int,
    actual: Array,
    expected: Array,
    differs: Mask,
) -> Report:
    """Return the report for `actual` weights that no candidate matches.

    `expected` holds the correct weights and `differs` marks the mismatches. All have shape (trainable
    weights,).
    """
    names, differences = list_weight_names(search, variant.experiment), np.abs(actual - expected) * differs
    # With several updates per epoch, one wrong update changes all the other weights slightly.
    worst = np.flatnonzero(differences > (differences.max() / 10 if variant.updates_per_epoch > 1 else 0))
    listed_names = [names[index] for index in worst[:MAX_LISTED_WEIGHTS]]
    listed_names += [f"{len(worst) - MAX_LISTED_WEIGHTS} more"] * (len(worst) > MAX_LISTED_WEIGHTS)
    example_index = int(differences.argmax())
    entry = make_mistake_json(
        "other", None, names[example_index], actual[example_index], expected[example_index]
    )
    entry["message"] += f" Wrong: {', '.join(listed_names)}."
    if len(worst) < len(names):
        has_small_differences = differs.sum() > len(worst)
        entry["message"] += " The rest are much closer." if has_small_differences else " The rest are right."
    summary = (
        f"Your weights are wrong for {describe_variant(variant, rate_index)}, "
        "and no mistake that the lab knows gives them. First make sure that your program has the same "
        "initial weights and training set, and no extras such as weight decay."
    )
    return build_report("wrong", summary, [entry], variant, rate_index)
