import math
import re

import pytest

from xorcore import InputError
from xorcore.experiment import Experiment
from xorcore.history import History
from xorcore.teaching.steps import WorkedUpdate, build_step, list_dependency_keys, list_step_keys
from xorcore.teaching.steps.formulas import evaluate, format_decimal
from xorcore.teaching.steps.notation import as_text, typeset_equation

EXPERIMENTS = [
    {"example": "xor"},
    {"example": "bipolar-trap"},
    {"hidden": [3, 2], "activation": "tanh", "momentum": 0.9, "shuffle": True},
    {
        "data": "half_adder",
        "activation": "relu",
        "output_activation": "linear",
        "batch_size": 3,
        "l1": 0.01,
        "l2": 0.02,
    },
    {"encoding": "bipolar", "loss": "cross_entropy", "optimizer": "adam", "bias": "frozen"},
    {"optimizer": "rprop", "hidden": [2]},
    {"optimizer": "levenberg_marquardt", "l2": 1e-6},
    {"data": "circle", "points": 30, "batch_size": "all", "features": ["sin"], "hidden": [2]},
    {"init_range": 30, "hidden": [2], "changes": [{"epoch": 5, "row": 2, "momentum": 0.5}]},
]
each_experiment = pytest.mark.parametrize("settings", EXPERIMENTS, ids=range(len(EXPERIMENTS)))


def make_worked_update(settings, epoch=5, row=2, delta="minus"):
    history = History(Experiment.from_settings({**settings, "max_error": 0}))
    return history, WorkedUpdate(history.experiment, history.seek(epoch - 1), row, delta_sign=delta)


def build_all_steps(update):
    return [build_step(update, key) for key in list_step_keys(update)]


def evaluate_text(text):
    """Evaluate the displayed expression `text` as a calculator would."""
    text = text.replace("−", "-").replace("×", "*").replace("^", "**").replace("½", "0.5")
    namespace = {"e": math.e, "tanh": math.tanh, "sqrt": math.sqrt, "sign": lambda x: (x > 0) - (x < 0)}
    return eval(re.sub(r"√([\d.]+)", r"√(\1)", text).replace("√", "sqrt"), namespace)


@each_experiment
@pytest.mark.parametrize("delta", ["minus", "plus"])
def test_each_formula_gives_the_engines_value(settings, delta):
    steps = build_all_steps(make_worked_update(settings, delta=delta)[1])
    lines = [line for step in steps for line in step.all_lines if line.formula]
    assert len(lines) > 5
    for line in lines:
        assert evaluate(line.formula, lambda term: term.value) == pytest.approx(
            line.result.value, rel=1e-9, abs=1e-15
        )


@each_experiment
@pytest.mark.parametrize(("epoch", "row", "decimal_places"), [(1, 0, 4), (5, 2, 4), (9, 3, 9)])
def test_each_line_adds_up_as_written(settings, epoch, row, decimal_places):
    for step in build_all_steps(make_worked_update(settings, epoch, row)[1]):
        for line in step.all_lines:
            equation = typeset_equation(line, decimal_places)
            result = evaluate_text(as_text(equation.result))
            assert (result == 0) == (line.result.value == 0)
            if equation.numbers:
                recomputed = float(
                    format_decimal(evaluate_text("".join(map(as_text, equation.numbers))), decimal_places)
                )
                assert recomputed == pytest.approx(result, rel=1e-15, abs=0)


@each_experiment
def test_the_new_weights_match_training(settings):
    history, update = make_worked_update(settings)
    last = WorkedUpdate(history.experiment, history.seek(4), update.order[-1])
    assert (last.new_weights == history.seek(5).weights).all()
    next_index = update.order.index(update.batch[-1]) + 1
    if next_index < len(update.order):
        after = WorkedUpdate(history.experiment, history.seek(4), update.order[next_index])
        assert (after.state.weights == update.new_weights).all()


def list_dependency_titles(update, *address):
    return [build_step(update, key).title for key in list_dependency_keys(update, *address)]


def test_a_chain_contains_only_the_dependencies_of_its_weight():
    _, update = make_worked_update({"example": "mazur"}, epoch=1, row=0)
    assert list_dependency_titles(update, 2, 1, 0) == [
        "Output of h1",
        "Error",
        "Delta of y2",
        "Update the weight h1 → y2",
    ]
    assert list_dependency_titles(update, 1, 1, 0) == [
        "Inputs",
        "Error",
        "Delta of y1",
        "Delta of y2",
        "Delta of h2",
        "Update the weight x1 → h2",
    ]
    assert list_dependency_titles(update, 1, 0)[:2] == ["Weighted sum of h1", "Output of h1"]


def test_levenberg_marquardt_shows_its_rejected_steps():
    tables = [
        build_all_steps(make_worked_update({"optimizer": "levenberg_marquardt"}, epoch)[1])[-2].table
        for epoch in range(1, 10)
    ]
    longest = max((table.rows for table in tables), key=len)
    assert [row[-1] for row in longest] == ["rejected"] * (len(longest) - 1) + ["accepted"]
    assert float(longest[1][1]) == pytest.approx(10 * float(longest[0][1]))


def test_a_test_row_has_no_update():
    experiment = Experiment.from_settings({"example": "circle"})
    with pytest.raises(InputError, match="test row"):
        WorkedUpdate(experiment, experiment.init_state(), int(experiment.problem.test_mask.argmax()))


@pytest.mark.host_only
@each_experiment
def test_every_step_finds_its_lines_in_the_source(settings):
    from xorcore.teaching.listing import build_engine_listing

    source = {
        function["name"]: function["lines"]
        for module in build_engine_listing()
        for function in module["functions"]
    }
    for step in build_all_steps(make_worked_update(settings)[1]):
        assert step.code
        for function, fragment in step.code:
            assert any(fragment in line for line in source[function]), (function, fragment)


def test_the_levenberg_marquardt_equation_includes_regularization():
    experiment = Experiment.from_settings({"optimizer": "levenberg_marquardt", "l2": 0.01})
    update = WorkedUpdate(experiment, experiment.init_state(), 0)
    step = next(step for step in build_all_steps(update) if step.title == "Try a step")
    assert "(JᵀJ + nλI + μI) Δw = Jᵀ(d − o) − nλw" in step.sentence
    assert step.lines[0].result.subscript == "regularised, before"
