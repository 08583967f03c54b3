"""Tests that any correct solution to an exercise passes, and that a mistake is reported on its line."""

import json

import pytest

from xorcore.checking.exercise import check_exercise
from xorcore.errors import InputError
from xorcore.lessons import load_built_in_lessons, read_lesson
from xorcore.teaching.exercises import EXERCISES, build_template, get_solution

ALTERNATIVE_SOLUTIONS = {
    "forward": """
def dot(row, values):
    return sum(w * v for w, v in zip(row, values))

def forward(inputs):
    layers = [list(inputs)]
    for weights, biases, activation in zip(W, b, f):
        layers += [[activation(dot(row, layers[-1]) + bias) for row, bias in zip(weights, biases)]]
    return tuple(layers)
""",
    "deltas": """
def backward(a, error, k=None):
    k = len(W) - 1 if k is None else k
    delta = error * f_prime[k](a[k + 1])
    return (backward(a, delta @ W[k], k - 1) if k else []) + [delta[..., None]]
""",
    "update": """
def update(a, delta):
    global W, b
    W = [w + learning_rate * d[:, None] * x for w, d, x in zip(W, delta, a)]
    b = [old + learning_rate * d for old, d in zip(b, delta)]
""",
}


@pytest.mark.parametrize("name", EXERCISES)
def test_correct_solutions_pass_and_non_solutions_fail(name):
    assert check_exercise(name, get_solution(name)).verdict == "right"
    assert check_exercise(name, ALTERNATIVE_SOLUTIONS[name]).verdict == "right"
    template, function = build_template(name), EXERCISES[name].function
    assert "..." in template.splitlines()[check_exercise(name, template).error["line"] - 1]
    for non_solution in [
        "",
        template.replace("...", "0"),
        f"def {function}(*args):\n    pass",
        f"def {function}(*args):\n    return {function}(*args)",
        f"def {function}(*args):\n    while True:\n        pass",
        f"from xorcore.teaching.exercises import solution\nexec(solution({name!r}))",
        "raise SystemExit",
    ]:
        assert check_exercise(name, non_solution).verdict == "wrong", non_solution


@pytest.mark.parametrize(
    ("name", "old", "new", "expected_text"),
    [
        ("forward", " + b[k]", " + 0", "biases are left out"),
        ("forward", "f[k](z)", "z * 1", "never put through"),
        ("forward", "f[k](z)", "1 / (1 + np.exp(-z))", "but not for a 3-3-4-2"),
        ("forward", "W[k] @ a[k]", "a[k] @ W[k]", "shapes do not fit"),
        ("forward", "return a", "return a[-1]", "must return a list of 3"),
        ("deltas", "= error *", "= -error *", "sign is wrong"),
        ("deltas", " * f_prime[k](a[k + 1])", " * 1", "not multiplied by the activation's derivative"),
        ("deltas", "(a[k + 1])", "(f[k](a[k + 1]))", "already activated"),
        ("deltas", "@ delta[k + 1]", "@ error", "error is backpropagated instead"),
        ("deltas", "(a[-1])", "(y)", "NameError"),
        ("update", "W[k] +=", "W[k] -=", "wrong sign"),
        ("update", "learning_rate * np", "1 * np", "not multiplied by learning_rate"),
        ("update", "b[k] +=", "b[k] =", "replaces the old value"),
    ],
)
def test_mistake_is_explained_on_its_line(name, old, new, expected_text):
    source = get_solution(name).replace(old, new)
    report = check_exercise(name, source)
    [entry] = report.mistakes or [report.error]
    assert report.verdict == "wrong"
    assert expected_text in report.summary + entry["message"]
    assert new in source.splitlines()[entry["line"] - 1]


@pytest.mark.parametrize("goal", [{"exercise": "print(1)"}, {"exercise": "forward", "solved": True}])
def test_exercise_goal_accepts_only_an_exercise_name(goal):
    lesson = json.loads(load_built_in_lessons()["write-it-yourself"])
    lesson["stages"][0]["goal"] = goal
    with pytest.raises(InputError, match="stage 1 → goal"):
        read_lesson(json.dumps(lesson))
