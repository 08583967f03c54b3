"""Test the grading of typed answers, in the Practice panel and in lessons."""

import json

import pytest

from tests.homework.test_rounding import solve_by_hand
from tests.homework.test_sheets import generate_sheets
from tests.rpc_client import call_operation, open_link, send_request
from xorcore.experiment import Experiment
from xorcore.homework.answers import COMMON_MISTAKES
from xorcore.homework.generation import Homework, get_default_experiment
from xorcore.homework.grading import grade_update
from xorcore.lessons import load_built_in_lessons
from xorcore.teaching.mistakes import Mistake

SHEET_ID = {"student": "practice 1", "delta": "minus"}


def compute_answers(mistake=None, student="practice 1", delta="minus", experiment=None):
    homework = Homework(experiment or get_default_experiment(), delta)
    return (
        homework.generate_batch([student])
        .update.compute_answers(homework.answer_specs, mistake)[:, 0]
        .tolist()
    )


def grade_numbers(numbers, sheet_id=SHEET_ID):
    return call_operation(
        "homework.grade_sheet",
        sheet_id=sheet_id,
        answer_texts=[f"{n:.4f}" if n != "" else "" for n in numbers],
    )


def get_verdicts(numbers, sheet_id=SHEET_ID):
    return [grade["verdict"] for grade in grade_numbers(numbers, sheet_id)]


def solve_default_sheet(sheet, sum_error=0.0):
    """Return the answers to `sheet`, rounding each step to four decimals. `sum_error` is added to the first
    sum.
    """
    (hidden, (output,)), x, (d,) = sheet["weights"], [*sheet["inputs"], 1], sheet["targets"]

    def compute_unit(weights, inputs, sum_error=0.0):
        z = round(sum(w * v for w, v in zip(weights, inputs, strict=True)) + sum_error, 4)
        return z, round(1 / (1 + 2.718281828**-z), 4)

    (z1, h1), (z2, h2) = compute_unit(hidden[0], x, sum_error), compute_unit(hidden[1], x)
    z, y = compute_unit(output, [h1, h2, 1])
    deltas = [round((d - y) * round(y * (1 - y), 4), 4)]
    deltas += [
        round(w * deltas[0] * round(h * (1 - h), 4), 4) for w, h in zip(output, [h1, h2], strict=False)
    ]
    units = zip([output, *hidden], deltas, [[h1, h2, 1], x, x], strict=True)
    new_weights = [
        w + 2 * delta * v
        for unit, delta, unit_inputs in units
        for w, v in zip(unit, unit_inputs, strict=True)
    ]
    return [z1, h1, z2, h2, z, y, *deltas, *new_weights]


def test_answers_rounded_to_the_stated_decimals_are_correct():
    for number in range(1, 30):
        sheet_id = SHEET_ID | {"student": f"practice {number}"}
        assert (
            get_verdicts(
                solve_default_sheet(call_operation("homework.get_sheet", sheet_id=sheet_id)), sheet_id
            )
            == ["right"] * 18
        )


def test_mistake_loses_credit_only_once():
    numbers = solve_default_sheet(call_operation("homework.get_sheet", sheet_id=SHEET_ID), sum_error=0.7)
    first, *rest = get_verdicts(numbers)
    assert (first, rest[:3], {*rest}) == ("wrong", ["follows", "right", "right"], {"follows", "right"})
    # The mistake is carried through steps that were left blank.
    assert get_verdicts([numbers[0], *[""] * 5, numbers[6]])[-1] == "follows"
    numbers[11] += 0.31
    assert [
        index for index, verdict in enumerate(get_verdicts(numbers)) if verdict not in ("right", "follows")
    ] == [
        0,
        11,
    ]
    # After the first answer is corrected, the answer that followed from it loses credit.
    assert get_verdicts([compute_answers()[0], numbers[1]]) == ["right", "wrong"]


@pytest.mark.parametrize("delta", ["minus", "plus"])
@pytest.mark.parametrize("mistake", COMMON_MISTAKES, ids=lambda mistake: mistake.name)
def test_a_known_mistake_is_named(mistake, delta):
    results = grade_numbers(compute_answers(mistake, delta=delta), SHEET_ID | {"delta": delta})
    assert COMMON_MISTAKES[mistake] in [grade["note"] for grade in results]


def test_small_mistake_is_not_reported_as_rounding():
    notes = [grade["note"] for grade in grade_numbers(compute_answers(Mistake("updated_weights")))]
    assert notes[7:9] == ["This is what you get with the already updated weight."] * 2


def test_opposite_delta_convention_gets_a_sign_hint():
    assert grade_numbers(compute_answers(delta="plus"))[6]["note"] == "The size is right. Check the sign."


def test_sheet_reveals_no_answer_and_does_not_change_the_run():
    before = open_link("example=and")["setup"]["source"]
    response_text = json.dumps(
        [call_operation("homework.get_sheet", sheet_id=SHEET_ID), grade_numbers([9] * 18)]
    )
    assert not any(f"{abs(value):.5f}"[:-1] in response_text for value in compute_answers())
    assert call_operation("run.restart_with_settings", values={})["setup"]["source"] == before


def test_lesson_answers_carry_mistakes_forward_and_get_feedback():
    source = load_built_in_lessons()["one-update"]

    def check_goal(*answer_texts):
        open_link("")
        call_operation("lessons.open_stage", source=source, stage=1)
        return call_operation("lessons.check_goal", source=source, stage=1, answer_texts=answer_texts)

    status = check_goal("0.3", f"{1.5 * 0.3 * 0.731 * 0.269:.3f}")
    assert (status["answer_errors"][1], status["met"]) == (None, False)
    assert status["notes"] == ["", "This follows from your earlier mistake."]
    assert (
        check_goal("0.528", "")["answer_errors"][0]
        == "This is what you get without the activation's derivative."
    )


def make_lesson_source(goal, **experiment):
    stages = [{"title": "Yours", "task": "Work it out.", "goal": goal}]
    metadata = {"format": 1, "id": "own", "title": "Own", "delta": "plus"}
    return json.dumps({**metadata, "experiment": experiment, "stages": stages})


def test_lesson_generates_a_sheet_per_student_with_its_delta_convention():
    source = make_lesson_source({"sheet": True}, hidden=[2], seed=5)
    assert call_operation("lessons.get_lesson", source=source)["stages"][0]["has_sheet"]
    sheet_id = {"student": "ann", "delta": "minus", "source": source, "stage": 0}
    correct_answers = compute_answers(
        None, "ann", "plus", Experiment.from_settings({"hidden": [2], "seed": 5})
    )
    assert {
        grade["verdict"]
        for grade in call_operation(
            "homework.grade_sheet", sheet_id=sheet_id, answer_texts=[*map(str, correct_answers)]
        )
    } == {"right"}
    assert get_verdicts(correct_answers, sheet_id | {"student": "bo"})[0] != "right"
    call_operation("lessons.open_stage", source=source, stage=0)
    assert not call_operation("lessons.check_goal", source=source, stage=0)["met"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (make_lesson_source({"sheet": True}, hidden=[9]), "goal → sheet: A 2-9-1 network is too large"),
        (make_lesson_source({"sheet": True, "solved": True}), "sheet must be the only condition"),
    ],
)
def test_invalid_sheet_goal_is_rejected_when_the_lesson_is_read(source, message):
    assert message in send_request("lessons.get_lesson", source=source)["error"]


def grade_sheet(numbers, homework):
    worked = homework.build_worked_update(homework.generate_batch(["practice 1"]))
    return grade_update(worked, homework.answer_specs, [f"{number:.6f}" for number in numbers])


@pytest.mark.parametrize("number", range(1, 13))
def test_sign_error_in_a_copied_sum_does_not_affect_later_credit(number):
    """The student's output of h1 is still correct, and a second mistake is carried forward."""
    sheet_id = SHEET_ID | {"student": f"practice {number}"}
    sheet = call_operation("homework.get_sheet", sheet_id=sheet_id)
    sheet["weights"][1][0][2] += 0.5
    answer_texts = solve_default_sheet(sheet)
    answer_texts[0], answer_texts[11] = -answer_texts[0], answer_texts[11] - 0.5
    results = get_verdicts(answer_texts, sheet_id)
    assert [index for index, verdict in enumerate(results) if verdict not in ("right", "follows")] == [0, 4]


def test_a_rounded_response_is_followed_whether_or_not_the_student_continued_from_it():
    homework = Homework(get_default_experiment().apply_edits({"learning_rate": 1000}))
    settings = generate_sheets(["practice 1"], homework)[0]["experiment"]
    settings["weights"][0][0][0] *= -1
    unrounded = solve_by_hand(settings, 12)
    unrounded[12] -= 2 * settings["weights"][0][0][0]
    rounded = [*(round(value, 4) for value in unrounded[:9]), *unrounded[9:]]
    continued = [*rounded[:11], settings["weights"][1][0][2] + 1000 * rounded[6]]
    assert abs(continued[11] - rounded[11]) > homework.tolerance
    for answer_texts in (rounded, continued):
        assert [grade.has_credit for grade in grade_sheet(answer_texts, homework)[1:]] == [True] * (
            len(answer_texts) - 1
        )


def test_rough_rounding_gets_no_credit_from_an_unrelated_mistake():
    answer_texts = compute_answers()
    answer_texts[6] += 0.0004
    answer_texts[11] += 0.0008
    answer_texts[17] += 1
    assert grade_numbers(answer_texts)[11]["note"] == "Close. Keep more decimal places."


@pytest.mark.parametrize("sum_error", [0, 0.7])
def test_a_missing_learning_rate_is_named_with_or_without_an_earlier_mistake(sum_error):
    sheet = call_operation("homework.get_sheet", sheet_id=SHEET_ID)
    answer_texts = solve_default_sheet(sheet, sum_error)
    old_weights = [weight for layer in sheet["weights"][::-1] for unit in layer for weight in unit]
    answer_texts[9:] = [
        (old_weight + new_weight) / 2
        for old_weight, new_weight in zip(old_weights, answer_texts[9:], strict=True)
    ]
    notes = {grade["note"] for grade in grade_numbers(answer_texts)[9:]}
    assert notes == {"This is what you get without multiplying by the learning rate η."}


@pytest.mark.parametrize("indices", [[0], [2], [4], [0, 4], [0, 2, 4]])
def test_a_missing_bias_is_named_in_each_sum_that_omits_it(indices):
    sheet = call_operation("homework.get_sheet", sheet_id=SHEET_ID)
    units = [unit for layer in sheet["weights"] for unit in layer]
    for index in indices:
        units[index // 2][-1] = 0
    results = grade_numbers(solve_default_sheet(sheet)[:9])
    notes = {index: grade["note"] for index, grade in enumerate(results) if grade["verdict"] == "explained"}
    assert notes == dict.fromkeys(indices, "This is what you get if a sum leaves out its bias.")
    assert "wrong" not in [grade["verdict"] for grade in results]
