"""Check the student's run, multiruns and typed answers against the goal of a stage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Any

from ..engine.losses import total_squared_error
from ..engine.stopping import Outcome
from ..engine.training_state import TrainingState
from ..experiment import SETTINGS, Experiment
from ..experiment.experiment import INVALIDATED_BY
from ..experiment.options import get_option_label
from ..experiment.settings import find_differing_keys
from ..formatting import format_count
from ..history import History
from ..problems.problem import Problem
from ..teaching.scores import compute_outputs, find_correct_rows, is_classification
from .goals import MULTIRUN_MEASURES, Goal
from .lesson import FIXED_KEYS, Stage
from .measures import MEASURES, Bounds, format_measure
from .questions import grade_answers

if TYPE_CHECKING:
    from ..multirun import Multirun

PER_RUN_KEYS = {"seed", "weights"}
UNBOUNDED = Bounds(-inf, inf)
FINISHED_TEXT = "The run reaches its end"
SOLVED_TEXT = "The run is solved"
UNSOLVED_TEXT = "The run ends unsolved"


@dataclass(frozen=True)
class Condition:
    text: str
    met: bool
    current_value: str = ""  # The run's value, formatted for display.


@dataclass(frozen=True)
class StageStatus:
    mismatched_settings: list[str]  # The labels of changed settings that are not controls of the stage.
    conditions: list[Condition]
    answer_errors: list[str | None]  # For each typed answer, its error message, or None if it has credit.
    met: bool
    notes: Sequence[str] = ()  # For each typed answer, its feedback if it has credit, or else "".


def check_stage(
    stage: Stage,
    history: History,
    state: TrainingState,
    multiruns: Sequence[Multirun] = (),
    answer_texts: Sequence[str] = (),
) -> StageStatus:
    """Return the status of each condition in the goal of `stage`.

    `history` is the student's run, and `state` is its displayed epoch. `answer_texts` has the student's
    answers to the goal's questions, in order.
    """
    goal = stage.goal
    if goal.exercise:  # No run meets this goal, because the sandbox checks the student's code.
        return StageStatus([], [Condition("Your function gives the right numbers", False)], [], False)
    if goal.sheet:  # No run meets this goal, because the sheet is graded separately.
        return StageStatus([], [Condition("Every number on your sheet is right", False)], [], False)
    is_multirun_only = goal.is_multirun_only
    changed_keys = find_disallowed_changes(stage, history.experiment)
    disallowed_labels = [
        SETTINGS[key].label for key in changed_keys if not (is_multirun_only and key in PER_RUN_KEYS)
    ]
    conditions = [*check_run(goal, history, state), *check_multiruns(stage, multiruns)]
    if is_multirun_only:  # A multirun has its own experiment, so the displayed run does not matter.
        return StageStatus(disallowed_labels, conditions, [], all(condition.met for condition in conditions))

    conditions = [*check_settings(goal.settings, history.experiment), *conditions]
    grades = (
        grade_answers(goal.questions, answer_texts, history, stage.at)
        if goal.questions and not disallowed_labels
        else []
    )
    answer_errors = [None if grade.has_credit else grade.note for grade in grades]
    notes = [grade.note if grade.has_credit else "" for grade in grades]
    if goal.questions:
        correct_count, question_count = answer_errors.count(None), len(goal.questions)
        conditions.append(
            Condition(
                "Your numbers match the engine’s",
                correct_count == question_count,
                f"{correct_count} of {question_count}",
            )
        )
    is_met = not disallowed_labels and all(condition.met for condition in conditions)
    return StageStatus(disallowed_labels, conditions, answer_errors, is_met, notes)


def find_disallowed_changes(stage: Stage, experiment: Experiment) -> list[str]:
    """Return the keys in which `experiment` differs from that of `stage`, where the stage forbids it."""

    def is_derived_from_control(key: str) -> bool:
        """Return whether an allowed change may have rederived, reset or disabled the setting `key`."""
        if key in experiment.explicit_settings or key in FIXED_KEYS:
            return False
        return (
            key not in stage.experiment.explicit_settings
            or not set(stage.controls).isdisjoint(INVALIDATED_BY.get(key, ()))
            or not SETTINGS[key].is_applicable(experiment.values)
            or (key == "weights" and experiment.network.sizes != stage.experiment.network.sizes)
        )

    changed_keys = find_differing_keys(experiment.values, stage.experiment.values)
    return [key for key in changed_keys if key not in stage.controls and not is_derived_from_control(key)]


def check_settings(expected_settings: dict[str, Any], experiment: Experiment) -> Iterator[Condition]:
    """Yield a condition for each of `expected_settings`, which maps keys to values or `Bounds`."""
    for key, expected in expected_settings.items():
        setting, value = SETTINGS[key], experiment.get_value(key)
        if isinstance(expected, Bounds):
            yield Condition(f"{setting.label}: {expected.describe()}", expected.contains(value))
        else:
            yield Condition(
                f"{setting.label}: {get_option_label(setting.value_type.serialize(expected))}",
                value == expected,
            )


def check_run(goal: Goal, history: History, state: TrainingState) -> Iterator[Condition]:
    """Yield the conditions of `goal` on the outcome and measures of the run in `history`."""
    if goal.solved is False and not history.has_ended:  # More detail would reveal the prediction's answer.
        yield Condition(FINISHED_TEXT, False)
        return
    is_solved = history.outcome == Outcome.SOLVED
    if goal.solved:
        yield Condition(SOLVED_TEXT, is_solved, "" if is_solved else describe_shortfall(history))
    elif goal.solved is False:
        yield Condition(UNSOLVED_TEXT, not is_solved, "solved" if is_solved else "")
    elif goal.finished and not (history.has_ended and goal.measures):
        # After the run ends, the conditions on measures make this one redundant.
        yield Condition(FINISHED_TEXT, history.has_ended)
    for name, bounds in goal.measures.items():
        measure, is_fraction = MEASURES[name], MEASURES[name].is_fraction
        label = get_measure_label(name, history.experiment.problem)
        value = measure.compute(history, state) if history.has_ended else None
        current_text = "" if value is None else bounds.format_value(value, is_fraction)
        yield Condition(f"{label}: {bounds.describe(is_fraction)}", bounds.contains(value), current_text)


def get_measure_label(name: str, problem: Problem) -> str:
    measure = MEASURES[name]
    return (is_classification(problem) and measure.classification_label) or measure.label


def describe_shortfall(history: History) -> str:
    """Return why an unsolved run is not solved, or "" if it has not ended."""
    if not history.has_ended:
        return ""
    if history.outcome == Outcome.OVERFLOWED:
        return "the weights have overflowed"
    problem, state, goal = history.experiment.problem, history.latest, Bounds(-inf, history.config.max_error)
    training_mask = ~problem.test_mask
    outputs, targets = (
        compute_outputs(history.experiment, state.weights)[training_mask],
        problem.targets[training_mask],
    )
    if wrong_count := int((~find_correct_rows(problem, outputs, targets)).sum()):
        return f"{format_count(wrong_count, 'row')} wrong"
    # The goal applies both to E accumulated over the epoch and to E recomputed from the final weights.
    error = max(float(state.error[0]), float(total_squared_error((targets - outputs)[:, :, None])[0]))
    if goal.contains(error):
        return "E is low enough, but not every target meets its own goal"
    error_text, limit_text = goal.format_value(error), goal.describe()
    if is_classification(problem):
        return f"accuracy is 100%, but E = {error_text}, and it must be {limit_text}"
    return f"E = {error_text}, and it must be {limit_text}"


def filter_stage_multiruns(stage: Stage, multiruns: Sequence[Multirun]) -> list[Multirun]:
    """Return the `multiruns` whose experiments `stage` allows, ignoring seeds and initial weights."""
    return [
        multirun
        for multirun in multiruns
        if set(find_disallowed_changes(stage, multirun.experiment)) <= PER_RUN_KEYS
    ]


def check_multiruns(stage: Stage, multiruns: Sequence[Multirun]) -> Iterator[Condition]:
    """Yield a condition for each group of settings that the stage's goal requires a multirun of."""
    goal = stage.goal
    if not goal.crowd:
        return
    stage_multiruns = filter_stage_multiruns(stage, multiruns)
    terms = [
        f"{bounds.describe(name == 'solved')} {MULTIRUN_MEASURES[name]}"
        for name, bounds in goal.crowd.items()
    ]
    for variation in goal.compare:
        expected_settings = goal.settings | variation
        matching = [
            compute_multirun_measures(multirun)
            for multirun in stage_multiruns
            if all(condition.met for condition in check_settings(expected_settings, multirun.experiment))
        ]
        passing = [
            measures
            for measures in matching
            if all(bounds.contains(measures[name]) for name, bounds in goal.crowd.items())
        ]
        current_text = ""
        if matching:
            latest = (passing or matching)[-1]
            solved_text = goal.crowd.get("solved", UNBOUNDED).format_value(
                latest["solved"] or 0, is_fraction=True
            )
            run_count, median = latest["runs"], latest["median_epochs"]
            current_text = (
                f"{solved_text} of {run_count:,} solved"
                if median is None
                else f"{solved_text} of {run_count:,} solved, median {format_measure(median)} epochs"
            )
        labels = [condition.text for condition in check_settings(expected_settings, stage.experiment)]
        yield Condition(
            f"{', '.join(labels) or 'Many runs'}, with {' and '.join(terms)}", bool(passing), current_text
        )


def compute_multirun_measures(multirun: Multirun) -> dict[str, float | None]:
    """Return the MULTIRUN_MEASURES of `multirun`. As for one run, `solved` refers to the training set."""
    sorted_epochs = sorted(multirun.epochs[multirun.outcomes == Outcome.SOLVED].tolist())
    middle = len(sorted_epochs) // 2
    median_epochs = (sorted_epochs[middle] + sorted_epochs[~middle]) / 2 if sorted_epochs else None
    return {
        "runs": multirun.runs,
        "solved": len(sorted_epochs) / multirun.runs,
        "median_epochs": median_epochs,
    }
