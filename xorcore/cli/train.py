"""`xorcore train`: train one network, and print its result and its outputs."""

import argparse
import json

from ..api.run import Run
from ..formatting import format_loss
from ..history import History
from ..problems.answers import get_output_decimals
from ..problems.fields import get_fields
from ..tasks import run_to_completion
from ..teaching.diagnosis import diagnose_without_trials
from ..teaching.evaluation_tables import build_evaluation_tables, should_show_evaluation
from ..teaching.gradients import check_has_gradients, get_layer_names
from ..teaching.scores import (
    build_score_table,
    compute_outputs,
    describe_scores,
    find_correct_rows,
    is_classification,
)
from .arguments import add_experiment_arguments, read_request
from .diagnosis import diagnose_with_progress, print_diagnosis
from .terminal import print_table, show_progress

MAX_PRINTED_ROWS = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--why", action="store_true", help="also try fixes for a run that plateaued")
    parser.add_argument("--gradients", action="store_true", help="also show each layer's gradient and spread")
    add_experiment_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    request = read_request(arguments)
    history = History(request.build_experiment())
    if arguments.gradients:
        check_has_gradients(history.config.network)
    result = train_with_progress(history)
    if not arguments.json:
        print(result.verdict.message)
        print_results(result)
        if arguments.gradients:
            print_gradients(result)
    # A run that plateaued is often as good as its data allows, so fixes are tried only on request.
    skips_fix_search = (
        result.outcome == "levelled_off" and result.verdict.severity == "open" and not arguments.why
    )
    result.diagnosis = (
        run_to_completion(diagnose_without_trials(history))
        if skips_fix_search
        else diagnose_with_progress(history)
    )
    if arguments.json:
        gradients = {"gradients": result.gradients} if arguments.gradients else {}
        print(json.dumps(result.as_json() | gradients, allow_nan=False))
        return
    if result.diagnosis:
        print_diagnosis(result.diagnosis, history.experiment, request)
    if skips_fix_search:
        print("\nWhy is it not better? Add --why to look for a cause and try fixes.")


def train_with_progress(history: History) -> Run:
    limit = history.config.max_epochs
    while not history.has_ended:
        state = history.seek(limit, timeout_seconds=0.1)
        show_progress(f"epoch {state.epoch:,} of {limit:,}, E = {format_loss(state.error[0])}")
    show_progress()
    return Run(history)


def print_gradients(run: Run) -> None:
    names = get_layer_names(run.experiment)
    table = [["layer", "first gradient", "last gradient", "first spread", "last spread"]]
    for name, first, last in zip(names, run.gradients, run.gradients[-len(names) :], strict=False):
        values = first["gradient"], last["gradient"], first["spread"], last["spread"]
        table.append([name, *(f"{value:.2e}" for value in values)])
    print()
    print_table(table)


def print_results(run: Run) -> None:
    problem = run.experiment.problem
    outputs = compute_outputs(run.experiment, run.history.latest.weights)
    if not problem.is_truth_table or problem.test_mask.any():
        print(describe_scores(problem, outputs))
    inputs, targets = get_fields(problem.table, "inputs"), get_fields(problem.table, "targets")
    names, is_correct = (
        [field.name for field in targets],
        find_correct_rows(problem, outputs, problem.targets),
    )
    suffixes = [f" {name}" for name in names] if len(names) > 1 else [""]
    table = [
        [
            *(field.name for field in inputs),
            *(word + suffix for suffix in suffixes for word in ("target", "output")),
            "",
        ]
    ]
    decimals = [max(4, count) for count in get_output_decimals(problem)]
    for row, row_inputs in enumerate(problem.inputs[:MAX_PRINTED_ROWS].tolist()):
        row_outputs, output_cells = run.outputs[row], []
        for field in targets:
            output_text = (
                f"{max(row_outputs[unit] for unit in field.columns):z.{decimals[field.columns[0]]}f}"
            )
            word = field.get_label(row_outputs, problem.false_value)
            output_cells += [
                field.format(problem.raw_targets[row].tolist(), problem.false_value),
                f"{word} {output_text}" if word else output_text,
            ]
        tags = ["correct" if is_correct[row] else "wrong"] if is_classification(problem) else []
        tags += ["(test)"] if problem.test_mask[row] else []
        table.append(
            [
                *(field.format(row_inputs, problem.false_value) for field in inputs),
                *output_cells,
                " ".join(tags),
            ]
        )
    print()
    print_table(table)
    if len(outputs) > MAX_PRINTED_ROWS:
        print(f"… and {len(outputs) - MAX_PRINTED_ROWS:,} more rows; --json has them all.")
    if should_show_evaluation(problem):
        for title, cells in [*build_evaluation_tables(problem, outputs), build_score_table(problem, outputs)]:
            print(f"\n{title}")
            print_table(cells)
