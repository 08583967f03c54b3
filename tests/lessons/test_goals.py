"""Test that a goal is met by following the stage's task through the RPC operations, and in no other way."""

import json
from math import inf
from pathlib import Path

import pytest

from xorcore.lessons import load_built_in_lessons
from xorcore.lessons.measures import Bounds
from xorcore.rpc.session import Session
from xorcore.teaching.steps.notation import as_text

TEST_DIRECTORY = Path(__file__).parent
SOLUTIONS = json.loads((TEST_DIRECTORY / "solutions.json").read_text("utf-8"))
SAMPLE_SOURCE = (TEST_DIRECTORY / "format-1.json").read_text("utf-8")


class Student:
    """A simulated student with a separate session. `lesson` is a built-in id or a lesson's source."""

    def __init__(self, lesson, stage):
        self.session, self.source = Session(), load_built_in_lessons().get(lesson, lesson)
        self.call_operation("run.open_experiment", source={"link": ""})
        self.open_stage(stage)

    def call_operation(self, operation, **params):
        return json.loads(json.dumps(self.session.call_operation(operation, **params), default=vars))

    def open_stage(self, stage):
        self.stage, self.answer_texts = stage, []
        return self.seek(self.call_operation("lessons.open_stage", source=self.source, stage=stage)["at"])

    def seek(self, epoch):
        self.call_operation("player.get_frame", view={}, epoch=epoch, budget=1e9)
        return self

    def train(self, **values):
        self.call_operation("run.restart_with_settings", values=values)
        return self.seek(10**6)

    def run_multirun(self, runs, key="", values=""):
        setup = self.call_operation("run.restart_with_settings", values={})["setup"]
        source, seed = setup["source"], setup["settings"]["seed"]["value"]
        job = self.call_operation(
            "multirun.start_multirun", source=source, seed=seed, runs=runs, key=key, values=values
        )
        assert self.call_operation("jobs.advance_job", job=job, budget=1e9)["done"]
        return self

    def apply_solution(self, set=None, weight=None, train=False, epoch=None, answers=(), crowd=0, vary=""):
        for key, text in (set or {}).items():
            self.call_operation("run.change_settings", setting_texts={key: text}, from_start=True)
        if weight:
            layer, unit, source = map(int, weight[0].split("."))
            self.seek(0).call_operation(
                "run.set_weight", layer=layer, unit=unit, source=source, text=weight[1]
            )
        if train or epoch:
            self.seek(epoch or 10**6)
        if crowd:
            self.run_multirun(
                crowd, vary, self.call_operation("multirun.get_defaults")["values"].get(vary, "")
            )
        self.answer_texts = answers
        return self

    @property
    def status(self):
        return self.call_operation(
            "lessons.check_goal", source=self.source, stage=self.stage, answer_texts=self.answer_texts
        )

    @property
    def is_met(self):
        return self.status["met"]


def assert_unmet_conditions_have_values(status):
    unmet_conditions = [condition for condition in status["conditions"] if not condition["met"]]
    assert status["met"] == (not unmet_conditions)
    # A condition on a setting or a multirun is self-explanatory. Any other must show the run's current value.
    assert all(
        condition["current_value"]
        for condition in unmet_conditions
        if condition["text"].startswith(("The run", "Epochs", "T", "Size"))
    )


@pytest.mark.host_only  # A browser test repeats this on the shipped runtime.
@pytest.mark.parametrize("lesson", load_built_in_lessons())
def test_each_goal_is_met_by_its_solution_and_not_before(lesson):
    student = Student(lesson, 0)
    assert len(SOLUTIONS[lesson]) == len(json.loads(student.source)["stages"])
    for stage, solution in enumerate(SOLUTIONS[lesson]):
        assert not student.open_stage(stage).is_met
        assert_unmet_conditions_have_values(student.seek(10**6).status)
        assert student.is_met == (solution.keys() == {"train"}), (
            "Training alone must meet the goal exactly when the solution only trains."
        )
        if "exercise" not in solution:  # The sandbox checks exercises.
            assert student.apply_solution(**solution).is_met, student.status


@pytest.mark.parametrize(
    ("values", "mismatched_settings"),
    [
        ({"max_error": 5, "hidden": [2]}, ["Error goal"]),
        ({"data": "and"}, ["Data"]),
        ({"data": {"inputs": [[0, 0], [1, 1]], "targets": [[0], [1]]}}, ["Data", "Error goal"]),
        ({"test_share": 0.5}, ["Test set fraction", "Error goal"]),
        ({"features": ["product"]}, ["Extra features"]),
    ],
)
def test_solving_an_easier_problem_does_not_count(values, mismatched_settings):
    student = Student("one-neuron", 2).train(**values)
    assert [condition["met"] for condition in student.status["conditions"]] == [True]
    assert (student.is_met, student.status["mismatched_settings"]) == (False, mismatched_settings)


def test_lower_epoch_limit_does_not_meet_an_unsolved_goal():
    student = Student("one-neuron", 1).train(max_epochs=1)
    assert (student.is_met, student.status["mismatched_settings"]) == (False, ["Epoch limit"])


def test_scheduled_change_does_not_meet_the_goal():
    student = Student("rate-and-momentum", 0).seek(1)
    student.seek(1).call_operation("run.change_settings", setting_texts={"learning_rate": "5"})
    assert student.seek(10**6).status["mismatched_settings"] == ["Scheduled changes"]


def test_seeking_backward_does_not_meet_an_epoch_bound():
    assert not Student("rate-and-momentum", 0).train().seek(100).is_met


def test_bipolar_trap_needs_both_fixes_and_the_smaller_learning_rate():
    assert not Student("bipolar-trap", 4).train(bias="learned", slope="matched").is_met
    assert not Student("bipolar-trap", 4).train(bias="learned", learning_rate=0.1).is_met
    assert not Student("bipolar-trap", 4).train(slope="matched", learning_rate=0.1).is_met


def test_unfinished_run_does_not_reveal_the_prediction():
    assert [condition["text"] for condition in Student("bipolar-trap", 0).status["conditions"]] == [
        "The run reaches its end"
    ]


def test_multirun_must_be_large_enough_and_use_the_stage_experiment():
    assert not Student("luck", 2).run_multirun(20).is_met
    assert not Student("luck", 2).train(data="and").run_multirun(1000).is_met
    assert not Student("optimisers", 1).run_multirun(100, "optimizer", "rprop levenberg_marquardt").is_met


def test_changing_the_seed_is_allowed_for_a_multirun_goal():
    assert Student("luck", 2).train(seed=11).status["mismatched_settings"] == []


@pytest.mark.parametrize(
    ("answer_text", "expected_error"),
    [
        ("−0,113", None),
        ("0.113", "The size is right. Check the sign."),
        ("-0.11", "Close. Keep more decimal places."),
        ("0.472", "That is not what the engine gets."),
        ("", "Type a number, such as 0.5 or −1."),
    ],
)
def test_answers_are_about_the_first_update_even_after_training(answer_text, expected_error):
    assert Student("one-update", 0).apply_solution(train=True, answers=["1", answer_text]).status[
        "answer_errors"
    ] == [
        None,
        expected_error,
    ]


def test_the_stored_sample_of_format_1_still_opens_and_can_be_completed():
    student = Student(SAMPLE_SOURCE, 0)
    first = student.call_operation("lessons.get_lesson", source=SAMPLE_SOURCE)["stages"][0]
    assert (first["predict"]["answer"], first["hint"], first["diagnosis"]) == (1, ["Try 2."], True)
    assert not student.train().is_met
    assert student.train(learning_rate=2).is_met
    assert len(student.status["conditions"]) == 9
    assert student.open_stage(1).apply_solution(answers=["0", "0.5", "0.125", "-2.875"]).is_met
    assert student.open_stage(2).run_multirun(10, "optimizer", "adam rprop").is_met


def make_lesson_source(experiment, **stage):
    stages = [{"title": "Mine", "task": "Do it.", **stage}]
    return json.dumps(
        {"format": 1, "id": "mine", "title": "Mine", "experiment": experiment, "stages": stages}
    )


@pytest.mark.parametrize(
    ("lesson", "weight", "texts"),
    [("biases", "1.0.2", "-9 -10 -10.5 -12 -19.5 -20 -21"), ("hidden-layer", "2.0.1", "-4 -5.5 -6.5 -50")],
)
def test_typed_weight_meets_the_goal_exactly_when_every_row_is_correct(lesson, weight, texts):
    for text in texts.split():
        student = Student(lesson, 2).apply_solution(weight=[weight, text])
        is_correct = student.call_operation("player.get_frame", view={}, epoch=0)["is_correct"]
        assert student.is_met == all(is_correct)
        assert student.status["conditions"] == [
            {
                "text": "Training accuracy: 100%",
                "met": all(is_correct),
                "current_value": f"{25 * sum(is_correct)}%",
            }
        ]
    assert (
        Student(lesson, 2)
        .apply_solution(weight=[weight, {"biases": "−12", "hidden-layer": "−6.5"}[lesson]])
        .is_met
    )


@pytest.mark.parametrize(
    ("bias", "current_value"),
    [
        (-5, "2 rows wrong"),
        (-12, "accuracy is 100%, but E = 0.01421, and it must be at most 0.01"),
        (-15, ""),
    ],
)
def test_solved_condition_describes_the_shortfall(bias, current_value):
    experiment = {"data": "and", "hidden": [], "weights": [[[10, 10, bias]]], "max_epochs": 0}
    [condition] = Student(make_lesson_source(experiment, goal={"solved": True}), 0).status["conditions"]
    assert (condition["met"], condition["current_value"]) == (not current_value, current_value)


@pytest.mark.parametrize(
    ("bounds", "number", "is_fraction", "text"),
    [
        (Bounds(-inf, 2.3), 2.30004, False, "2.30004"),
        (Bounds(-inf, 2.3), 2.41234, False, "2.412"),
        (Bounds(-inf, 400), 12345, False, "12,345"),
        (Bounds(1, inf), 0.9996, True, "99.96%"),
    ],
)
def test_rounding_never_moves_a_value_across_a_bound(bounds, number, is_fraction, text):
    assert bounds.format_value(number, is_fraction) == text


@pytest.mark.parametrize("at", [0, 3, 5])
@pytest.mark.parametrize("settings", [{}, {"shuffle": True, "momentum": 0.5}, {"batch_size": 2}])
def test_arithmetic_panel_values_are_graded_correct(settings, at):
    question = {"label": "It", "unit": "y", "row": 2, "within": 0}
    answers = [question | {"value": value} for value in ("sum", "output", "delta")]
    answers.append(question | {"value": "new_weight", "from": "bias"})
    student = Student(
        make_lesson_source({"hidden": [2], "max_epochs": 5, **settings}, at=at, goal={"answers": answers}), 0
    )

    def get_step_results(element):
        view = {"row": 1, "selected": element, "cursor": {"step": 0, "chain": element}}
        student.session.call_operation("player.get_frame", epoch=at, view=view, budget=1e9)
        steps = student.session.call_operation("arithmetic.get_steps", decimal_places=12)["steps"]
        return [[as_text(line.result) for line in step["lines"]] for step in steps]

    weighted_sum, output, _, delta, *_ = get_step_results("2.0")
    assert student.apply_solution(
        answers=[weighted_sum[-1], output[-1], delta[-1], get_step_results("2.0.2")[-1][-1]]
    ).is_met
    assert student.apply_solution(answers=["9"]).status["answer_errors"] == [
        f"That is not what the engine gets for row 2, with the run at epoch {at}."
    ]


def test_diagram_output_is_graded_correct_for_training_and_test_rows():
    experiment = {"data": "blobs", "points": 8, "test_share": 0.5, "hidden": []}
    answers = [{"label": "It", "value": "output", "unit": "y", "row": row} for row in range(1, 9)]
    student = Student(make_lesson_source(experiment, goal={"answers": answers}), 0)
    assert student.apply_solution(
        answers=[
            f"{output:.3f}"
            for [output] in student.call_operation("player.get_frame", view={}, epoch=0)["outputs"]
        ]
    ).is_met
