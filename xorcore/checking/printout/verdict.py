"""The verdict on a printout.

The search tries correct variants, then single mistakes, then pairs of mistakes, and then the nearest weights.
"""

import re
from collections.abc import Iterator

import numpy as np

from ...engine.arrays import Array
from ...errors import InputError
from ...experiment import Experiment
from ...formatting import format_count
from ...tasks import Task, run_to_completion
from ..report import Report
from . import candidates, messages
from .numbers import REQUIRED_RESOLUTION, Printout, parse_numbers
from .search import MAX_UPDATES, PrintoutSearch
from .starter_code import get_starter_experiment
from .variants import Candidate, TrainingVariant

MAX_PRINTOUT_LENGTH = 200_000
MORE_DIGITS_HINT = "Print every weight with at least 6 decimals, and check again."
RETRY_HINT = "Use the given initial weights, train for exactly one epoch, and print every weight and bias."


def check_printout(text: str, experiment: Experiment | None = None) -> Report:
    """Report whether `text` contains the weights after one epoch of `experiment`.

    `experiment` defaults to the starter experiment. Raises `InputError` if `text` is empty or too long.
    """
    return run_to_completion(check_printout_task(text, experiment))


def check_printout_task(text: str, experiment: Experiment | None = None) -> Task[Report]:
    """Run `check_printout` as a task that yields between batches of candidates."""
    if not text.strip():
        raise InputError("The printout is empty. It needs the weights that your program printed.")
    if len(text) > MAX_PRINTOUT_LENGTH:
        raise InputError(
            f"The printout has {len(text):,} characters, and the limit is {MAX_PRINTOUT_LENGTH:,}. "
            "Print only the weights."
        )
    base = candidates.make_base_variant(experiment or get_starter_experiment())
    task = analyze_printout(PrintoutSearch(Printout(list(parse_numbers(text))), base.experiment), base)
    while True:
        try:
            # The error state is set for each slice, because other code runs between slices.
            with np.errstate(all="ignore"):
                next(task)
        except StopIteration as stop:
            report: Report = stop.value
            if report.verdict == "unsure" and re.search(r"\bnan\b", text, re.IGNORECASE):
                report.summary += " NaN means that a calculation failed, such as 0 / 0."
            return report
        yield


def analyze_printout(search: PrintoutSearch, base: TrainingVariant) -> Task[Report]:
    if len(search.printout.numbers) < len(search.trainable_indices):
        return Report("unsure", explain_missing_weights(search))
    if search.printout.resolutions.min() > 10 * REQUIRED_RESOLUTION and not search.has_initial_weights:
        return Report("unsure", f"Too few digits were printed to tell, or no weights. {MORE_DIGITS_HINT}")
    depth = len(base.experiment.network.sizes) - 1
    single_mistakes, batch_variants = (
        candidates.list_single_mistakes(depth),
        candidates.list_batch_variants(base),
    )
    common_variants, activation_variants = (
        batch_variants + candidates.list_loss_variants(batch_variants),
        candidates.list_activation_variants(batch_variants),
    )
    layout_variants = [
        layout_variant
        for variant in common_variants
        for layout_variant in candidates.iter_layout_variants(variant)
    ]

    def has_precise_match() -> bool:
        return any(match.occurrence.resolution <= REQUIRED_RESOLUTION for match in search.matches)

    yield from search.try_variants(common_variants)
    if not has_precise_match():
        yield from search.try_variants(
            activation_variants + candidates.list_loss_variants(activation_variants) + layout_variants
        )
    if not has_precise_match():
        yield from search.try_variants(iter_fitted_variants(search, common_variants))
    # Even if a correct variant matches, a mistake might match too.
    best_variants = [match.variant for match in search.best_matches[:1]]
    yield from search.try_variants(
        best_variants if has_precise_match() else dict.fromkeys(batch_variants + best_variants),
        single_mistakes,
    )
    fallback_report = None if search.matches else report_no_match(search, common_variants)
    # If one layer is nearly correct, the activations are correct, so other activations are not tried.
    is_near = fallback_report is not None and fallback_report.verdict == "wrong"
    for variants, mistake_sets in [
        (common_variants[len(batch_variants) :], single_mistakes),
        (batch_variants, candidates.list_mistake_pairs(depth)),
        ([] if is_near else activation_variants, single_mistakes),
    ]:
        for variant in variants:
            if not has_precise_match() and all(match.mistakes for match in search.matches):
                yield from search.try_variants([variant], mistake_sets, use_budget=True)
    for rare_variants in (
        iter_fitted_variants(search, activation_variants),
        candidates.iter_combined_variants(batch_variants),
    ):
        if not search.matches:
            search.update_budget = MAX_UPDATES // 2
            yield from search.try_variants(rare_variants, use_budget=True)
            yield from search.try_variants(
                [match.variant for match in search.best_matches[:1]], single_mistakes
            )
    return fallback_report if fallback_report and not search.matches else report_best_match(search)


def iter_fitted_variants(
    search: PrintoutSearch, variants: list[TrainingVariant]
) -> Iterator[TrainingVariant]:
    if (window := search.printout.find_nearest_window(search.initial_weights)) is None:
        return
    for variant in variants:
        positions = search.printout.match_pairs(
            window, variant.train_one_epoch()[search.trainable_indices, 0]
        )
        search.update_budget -= 10 * variant.updates_per_epoch
        yield candidates.fit_learning_rate(
            variant, search.printout.values[positions], search.trainable_indices
        )


def report_best_match(search: PrintoutSearch) -> Report:
    best, *others = search.best_matches
    if best.occurrence.resolution > 10 * REQUIRED_RESOLUTION:
        return Report("unsure", f"Too few digits were printed to tell. {MORE_DIGITS_HINT}")
    if search.printout.is_chance_match_likely(best.occurrence):
        return Report(
            "unsure", "With so many other numbers, a match could be chance. Print only the weights, in full."
        )
    if best.mistakes:
        others = [match for match in others if not best.names <= match.names]
    else:
        others = [match for match in others if match.mistakes]
    if alternatives := [match for match in others if not match.is_equivalent(best)]:
        best_title, other_title = messages.format_title(best), messages.format_title(alternatives[0])
        if best.occurrence.resolution < 1e-5:
            return Report(
                "unsure",
                f"These initial weights can hardly distinguish {best_title} from {other_title}. "
                "Use others, or a larger learning rate.",
            )
        return Report(
            "unsure",
            f"Too few digits were printed to tell {best_title} from {other_title}. {MORE_DIGITS_HINT}",
        )
    return (messages.report_known_mistakes if best.mistakes else messages.report_correct)(
        search, best, others
    )


def report_no_match(search: PrintoutSearch, variants: list[TrainingVariant]) -> Report:
    """Return the report for a printout that no candidate matches.

    The verdict is "wrong" only if the weights are clearly present, and clearly differ from all `variants`.
    """
    for variant in variants:
        for state, weights in variant.iter_intermediate_states(max(8, 100 // variant.updates_per_epoch)):
            if any(
                match.occurrence.resolution <= REQUIRED_RESOLUTION
                for match in search.find_matches([Candidate(variant, ())], weights)
            ):
                progress_text = (
                    format_count(state.epoch, "epoch") if state.epoch else format_count(state.row, "row")
                )
                return Report("unsure", f"These look like right weights after {progress_text}. {RETRY_HINT}")

    printout, options = search.printout, []
    for variant in variants:
        for rate_index, expected in enumerate(variant.train_one_epoch()[search.trainable_indices].T):
            if np.isfinite(expected).all() and (window := printout.find_nearest_window(expected)) is not None:
                differences = np.abs(printout.values[window] - expected)
                options.append(
                    (float(np.sqrt(differences).sum()), variant, rate_index, expected, window, differences)
                )
    if not options:
        return Report("unsure", explain_missing_weights(search))
    _, variant, rate_index, expected, window, differences = min(options, key=lambda option: option[0])
    resolutions, max_update = (
        printout.infer_resolutions(window),
        np.abs(expected - search.initial_weights).max(),
    )
    differs = differences > 2 * np.maximum(
        printout.resolutions[window].clip(0, 10 * resolutions), REQUIRED_RESOLUTION
    )
    # If all the weights are far off, they probably come from other initial weights or from a full run.
    if np.sort(differences)[len(differences) // 2] > max_update or differences.max() > max(
        1, 10 * max_update
    ):
        return Report("unsure", explain_missing_weights(search))
    if resolutions.max() > 10 * REQUIRED_RESOLUTION:
        return Report("unsure", f"Too few digits were printed to tell. {MORE_DIGITS_HINT}")
    if not differs.any():
        message = "These are very near the right weights, but differ in their last digits."
        return Report("unsure", f"{message} Do not round during training. {MORE_DIGITS_HINT}")
    if variants[0].experiment.config.shuffle:
        return Report("unsure", "The lab cannot know how your program shuffled. Take the rows in order.")
    if is_explained_by_decay(search, variant, rate_index, printout.values[window], resolutions.max()):
        return Report(
            "unsure",
            "These are near the right weights, but pulled toward 0, as by weight decay. "
            "If your program has that, turn it off and check again.",
        )
    if differs.mean() > 0.5 and not has_matching_layer(search, variant, expected, differences):
        return Report(
            "unsure",
            f"No layer is near the right weights for {messages.describe_variant(variants[0], 0)}. "
            f"That could be a mistake, or an activation or a loss that the lab does not know. {RETRY_HINT}",
        )
    return messages.report_unknown_mistake(
        search, variant, rate_index, printout.values[window], expected, differs
    )


def is_explained_by_decay(
    search: PrintoutSearch, variant: TrainingVariant, rate_index: int, actual: Array, resolution: float
) -> bool:
    """Return whether regularisation explains most of the difference between `actual` and `variant`."""
    expected = variant.train_one_epoch()[search.trainable_indices, rate_index]
    # Shrinking the weights preserves their order, so they are paired by rank.
    residuals = np.sort(actual)[expected.argsort().argsort()] - expected
    for penalised in candidates.iter_penalty_variants(variant):
        penalty_effect = penalised.train_one_epoch()[search.trainable_indices, rate_index] - expected
        fitted = penalty_effect * max(0, residuals @ penalty_effect / (penalty_effect @ penalty_effect or 1))
        if (np.abs(residuals - fitted) <= resolution + np.abs(fitted).max() / 4).all():
            return True
    return False


def has_matching_layer(
    search: PrintoutSearch, variant: TrainingVariant, expected: Array, differences: Array
) -> bool:
    """Return whether any layer's `differences` from `expected` are small relative to its update.

    That is evidence that the program trains this network: another would change every layer differently.
    """
    network = variant.experiment.network
    full_differences, full_updates = np.zeros((2, network.weight_count))
    full_differences[search.trainable_indices], full_updates[search.trainable_indices] = (
        differences,
        np.abs(expected - search.initial_weights),
    )
    return any(
        layer_differences.max() < layer_updates.max() / 8
        for layer_differences, layer_updates in zip(
            network.split_blocks(full_differences), network.split_blocks(full_updates), strict=True
        )
    )


def explain_missing_weights(search: PrintoutSearch) -> str:
    weight_count = len(search.trainable_indices)
    if search.has_initial_weights:
        return (
            f"The lab found the initial values of the {weight_count} weights and biases, but not their "
            "values after one epoch. If those are the same, the update is never applied, or too few digits "
            f"were printed to show it. {RETRY_HINT}"
        )
    return f"The lab could not find all {weight_count} weights and biases in the printout. {RETRY_HINT}"
