"""`xorcore crowd`: train multiple runs of one experiment, or compare several variations of it."""

import argparse
import json
from time import perf_counter
from typing import Any

from ..errors import InputError
from ..experiment import Experiment
from ..experiment.settings import get_setting
from ..exporting.plain_text import align_columns
from ..formatting import format_count, format_loss, format_value
from ..multirun import RUNS, Multirun, create_multiruns, train_multiruns
from ..multirun.statistics import compute_histogram, format_percent
from ..multirun.variants import parse_sweep, suggest_sweep_values
from .arguments import add_experiment_arguments, read_request
from .terminal import print_paragraph, print_table, show_progress

BAR_WIDTH, MAX_LISTED_SEEDS = 40, 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--runs",
        metavar="N",
        default=str(RUNS.default),
        help=f"{RUNS.help} Takes {RUNS.value_type.allowed_description}. Default: {RUNS.default}.",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    comparison_group = parser.add_mutually_exclusive_group()
    comparison_group.add_argument(
        "--sweep",
        nargs="+",
        metavar=("KEY", "VALUE"),
        help="multiple runs for each value of one setting, as in: --sweep hidden 2 3 4. "
        "With no values, typical ones are used",
    )
    comparison_group.add_argument(
        "--compare",
        nargs="+",
        metavar="SETTINGS",
        help='multiple runs for each group of settings, as in: --compare hidden=2 "hidden=2 momentum=0.9"',
    )
    add_experiment_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    experiment = read_request(arguments).build_experiment()
    variations = read_variations(arguments, experiment)
    multiruns = create_multiruns(experiment, RUNS.parse(arguments.runs) or RUNS.default, variations or [{}])
    train_with_progress(multiruns)
    if arguments.json:
        reports = [{"settings": multirun.edits, **multirun.as_json()} for multirun in multiruns]
        print(json.dumps({"crowds": reports} if variations else multiruns[0].as_json(), allow_nan=False))
    elif variations:
        print_comparison(multiruns)
    else:
        print_multirun(multiruns[0])


def read_variations(arguments: argparse.Namespace, experiment: Experiment) -> list[dict[str, Any]]:
    """Return the edits of each variation in --sweep or --compare, or an empty list if neither is given."""
    if arguments.sweep:
        name, *texts = arguments.sweep
        key = name.replace("-", "_")
        return parse_sweep(key, texts or suggest_sweep_values(experiment, key).split())
    return [dict(map(parse_setting_pair, text.split())) for text in arguments.compare or ()]


def parse_setting_pair(pair: str) -> tuple[str, Any]:
    name, equals, text = pair.partition("=")
    if not equals:
        raise InputError(f"--compare takes settings as KEY=VALUE, not {format_value(pair)}.")
    setting = get_setting(name.replace("-", "_"))
    return setting.key, setting.parse(text)


def train_with_progress(multiruns: list[Multirun]) -> None:
    next_report_time = 0.0
    for _ in train_multiruns(multiruns):
        if perf_counter() > next_report_time:
            next_report_time = perf_counter() + 0.1
            progress = sum(multirun.progress for multirun in multiruns) / len(multiruns)
            solved, remaining = (
                sum(multirun.solved for multirun in multiruns),
                sum(multirun.unfinished_count for multirun in multiruns),
            )
            show_progress(f"{int(100 * progress)}% done: {solved:,} solved, {remaining:,} to go")
    show_progress()


def print_multirun(multirun: Multirun) -> None:
    print_paragraph(
        ", ".join([*multirun.setting_labels.values(), f"seeds {multirun.seeds[0]} to {multirun.seeds[-1]}"])
    )
    print(f"{multirun.message}\n95% interval for the success rate: {multirun.interval_text}")
    if multirun.epoch_spread:
        _, percentile_10, median, percentile_90, _ = multirun.epoch_spread
        print(
            f"Median {median:,.0f} epochs; the middle 80% took {percentile_10:,.0f} to {percentile_90:,.0f}\n"
        )
        _, bins = compute_histogram(multirun.epochs[multirun.solved_mask])
        max_count = max(len(runs) for _, _, runs in bins)
        rows = [["epochs", "runs", ""]]
        for first, last, runs in bins:
            bar = "#" * -(-BAR_WIDTH * len(runs) // max_count)
            span = f"{first:,} to {last:,}" if last > first else f"{first:,}"
            rows.append([span, f"{len(runs):,}", bar.ljust(BAR_WIDTH)])
        print_table(rows)
    for failure in multirun.failures:
        print_failure_group(multirun, failure)


def print_failure_group(multirun: Multirun, failure: dict[str, Any]) -> None:
    print(f"\n{format_count(failure['runs'], 'run')}: {failure['title']}")
    if failure["outputs"]:
        for line in align_columns(multirun.failure_grouper.tabulate_outputs(failure["outputs"])):
            print(f"  {line}")
    if failure["error"] is not None:
        print(f"  mean E  {format_loss(failure['error'])}")
    seeds = [*map(str, failure["seeds"][:MAX_LISTED_SEEDS]), *["..."] * (failure["runs"] > MAX_LISTED_SEEDS)]
    print(f"  seeds   {', '.join(seeds)}")


def print_comparison(multiruns: list[Multirun]) -> None:
    common_labels = [
        text
        for text in multiruns[0].setting_labels.values()
        if all(text in other.setting_labels.values() for other in multiruns)
    ]
    print_paragraph(", ".join([*common_labels, f"{format_count(multiruns[0].runs, 'run')} each"]))
    has_scores = any(multirun.score_spread for multirun in multiruns)
    rows = [["", "solved", "95% interval", "median epochs", "middle 80%", *["median score"] * has_scores]]
    for multirun in multiruns:
        label = (
            ", ".join(text for text in multirun.setting_labels.values() if text not in common_labels)
            or "as given"
        )
        success_cells = [format_percent(multirun.share), multirun.interval_text]
        spread = multirun.epoch_spread
        epochs = [f"{spread[2]:,.0f}", f"{spread[1]:,.0f} to {spread[3]:,.0f}"] if spread else ["-", "-"]
        score = multirun.format_score(multirun.score_spread[2]) if multirun.score_spread else "-"
        rows.append([label, *success_cells, *epochs, *[score] * has_scores])
    print()
    print_table(rows)
