"""Test the generation of homework sheets, and the files that contain them."""

import csv
import html
import io
import json
import re
from itertools import pairwise
from math import exp

import pytest

import xorcore
from tests.rpc_client import call_operation, open_link, run_job, send_request
from xorcore.errors import InputError
from xorcore.experiment import Experiment
from xorcore.homework.answer_key import AnswerKeyTemplate
from xorcore.homework.answers import COMMON_MISTAKES, get_mistake_feedback
from xorcore.homework.files import FILE_WRITERS, render_json
from xorcore.homework.generation import Homework, get_default_experiment
from xorcore.homework.grading import get_term_key
from xorcore.homework.statement import describe_rules
from xorcore.teaching.mistakes import compute_mistaken_update
from xorcore.teaching.steps import build_step, list_step_keys

STUDENT_IDS = [f"s{number}" for number in range(120)]
SPECIAL_CHARACTER_IDS = [
    "<script>alert(1)</script>",
    "=1+1",
    "a;=2",
    "{1:SA:=x} {0}",
    "]]>&amp;",
    'O\'Neil, "Zoë"',
    "../x",
]
MULTICLASS_TABLE = {"inputs": [[0, 1], [1, 0], [1, 1]], "targets": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
MARKUP_NAMES_TABLE = {
    "inputs": [[0, 1]],
    "targets": [[1]],
    "input_names": ["<b>{0}", "{1:SA:=x}"],
    "target_names": ["]]>"],
}
EXPERIMENT_SETTINGS = [
    {"hidden": [2], "learning_rate": 2},
    {"example": "mazur"},
    {"example": "and"},
    {"example": "no-biases"},
    {"encoding": "bipolar", "hidden": [3], "momentum": 0.9},
    {"hidden": [2, 2], "activation": "tanh", "loss": "cross_entropy"},
    {"hidden": [3], "activation": "relu", "output_activation": "linear", "learning_rate": 0.01},
    {"data": MULTICLASS_TABLE, "hidden": [2], "output_activation": "softmax"},
    {"hidden": [2, 2], "activation": ["tanh", "logistic"]},
]


def render_file(writer, students, homework=None):
    homework = homework or Homework(get_default_experiment())
    return "".join(writer(homework, homework.generate_sheets(students)))


def generate_sheets(students, homework=None):
    return json.loads(render_file(render_json, students, homework))


def test_sheet_for_an_id_is_stable_across_machines_and_releases():
    settings = generate_sheets(["s0001"])[0]["experiment"]
    assert settings["weights"] == [[[-0.2, 0.6, 1.4], [0.7, -1.2, 0.2]], [[0.7, -0.9, -0.9]]]
    assert (settings["data"]["inputs"], settings["data"]["targets"]) == ([[-0.9, 0.7]], [[0]])
    assert settings["learning_rate"] == 2
    tenths = [
        10 * weight
        for sheet in generate_sheets(STUDENT_IDS)
        for weight in sheet["experiment"]["weights"][0][0]
    ]
    assert sum(index * round(weight) for index, weight in enumerate(tenths)) == -48175


def test_a_sheet_depends_on_the_id_and_the_seed_but_not_on_the_list():
    all_sheets = [sheet["experiment"] for sheet in generate_sheets(STUDENT_IDS)]
    assert [sheet["experiment"] for sheet in generate_sheets(STUDENT_IDS[::-7])] == all_sheets[::-7]
    assert len({str(settings["weights"]) for settings in all_sheets}) == len(STUDENT_IDS)
    reseeded = Homework(get_default_experiment().apply_edits({"seed": 2}))
    assert generate_sheets(["s0"], reseeded)[0]["experiment"] != all_sheets[0]
    composed, decomposed = generate_sheets(["Zo\xeb", "Zoe\u0308"])
    assert composed["experiment"] == decomposed["experiment"]


def test_answers_match_an_independent_calculation():
    for sheet in generate_sheets(STUDENT_IDS[:10]):
        (hidden, (output,)), data = sheet["experiment"]["weights"], sheet["experiment"]["data"]
        x, ((d,),) = [*data["inputs"][0], 1], data["targets"]
        h = [1 / (1 + exp(-sum(w * v for w, v in zip(unit, x, strict=True)))) for unit in hidden]
        y = 1 / (1 + exp(-(output[0] * h[0] + output[1] * h[1] + output[2])))
        delta = (d - y) * y * (1 - y)
        new_weights = [w + 2 * delta * v for w, v in zip(output, [*h, 1], strict=True)]
        for unit, output_value, outgoing_weight in zip(hidden, h, output, strict=False):
            new_weights += [
                w + 2 * outgoing_weight * delta * output_value * (1 - output_value) * v
                for w, v in zip(unit, x, strict=True)
            ]
        assert [answer["value"] for answer in sheet["answers"][-9:]] == pytest.approx(new_weights)


def test_no_answer_is_near_zero_and_every_common_mistake_is_detectable():
    homework = Homework(get_default_experiment())
    assert (homework.decimals, homework.tolerance, len(homework.detectable_mistakes)) == (
        4,
        0.0005,
        len(COMMON_MISTAKES),
    )
    for sheet in generate_sheets(STUDENT_IDS[:25]):
        experiment = Experiment.from_settings(sheet["experiment"])
        correct = compute_mistaken_update([], experiment)
        assert min(abs(answer["value"]) for answer in sheet["answers"]) > 0.002
        assert abs(correct.optimizer_state["update"]).min() > 0.002
        for mistake in COMMON_MISTAKES:
            mistaken = compute_mistaken_update([mistake], experiment)
            difference = abs(mistaken.optimizer_state["update"] - correct.optimizer_state["update"]).max()
            assert difference > 0.002


@pytest.mark.parametrize("delta", ["minus", "plus"])
@pytest.mark.parametrize("settings", EXPERIMENT_SETTINGS)
def test_answers_and_answer_key_match_the_worked_steps_of_each_sheet(settings, delta):
    homework = Homework(Experiment.from_settings(settings), delta)
    batch, key_template = homework.generate_batch(STUDENT_IDS[:3]), AnswerKeyTemplate(homework)
    assert f"δ = {'−' * (delta == 'minus')}∂E/∂z" in describe_rules(homework)[1]
    for index, sheet in enumerate(generate_sheets(STUDENT_IDS[:3], homework)):
        worked = homework.build_worked_update(batch, index)
        expected = [spec.get_term(worked).value for spec in homework.answer_specs]
        assert [answer["value"] for answer in sheet["answers"]] == pytest.approx(expected, abs=1e-12)
        lines = [line for key in list_step_keys(worked) for line in build_step(worked, key).lines]
        results = {get_term_key(line.result): line.result.value for line in lines}
        key_values = dict(
            zip(key_template.term_indices, key_template.compute_values(batch)[:, index].tolist(), strict=True)
        )
        assert {name: key_values[name] for name in results} == pytest.approx(results, abs=1e-12)


def test_a_sheet_names_each_layers_activation():
    units_text = describe_rules(Homework(Experiment.from_settings(EXPERIMENT_SETTINGS[-1])))[0]
    assert units_text.startswith(
        "The layer of h1, h2 is tanh: o = tanh(z). The layer of h3, h4 is sigmoid (logistic)"
    )


def test_each_answer_key_line_evaluates_to_its_result():
    lines = re.findall(r"= ([^=]*) = <b>(.*?)</b>", render_file(FILE_WRITERS["keys.html"], STUDENT_IDS[:5]))
    assert len(lines) > 5 * 30
    python_equivalents = {"<sup>": "**(", "</sup>": ")", "−": "-", "×": "*", "½": "0.5"}
    for numbers, result in lines:
        numbers = re.sub("|".join(python_equivalents), lambda match: python_equivalents[match[0]], numbers)
        assert eval(numbers, {"e": exp(1)}) == pytest.approx(float(result.replace("−", "-")), abs=1e-5)


def test_a_sheets_experiment_trains_to_its_new_weights():
    (sheet,) = generate_sheets(["ann"])
    run = xorcore.train(**sheet["experiment"], max_epochs=1)
    assert [answer["value"] for answer in sheet["answers"][9:12]] == pytest.approx(list(run.weights[1][0]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hidden": [8]}, "2-8-1 network is too large"),
        ({"optimizer": "adam"}, "optimizer cannot be adam .* must be gradient_descent"),
        ({"hidden": [], "output_activation": "step"}, "step unit"),
        ({"l2": 0.1}, "l2 cannot be 0.1 .* must be 0"),
        ({"learning_rate": 1e-9}, "larger learning rate"),
    ],
)
def test_unsupported_experiment_is_rejected(settings, message):
    with pytest.raises(InputError, match=message):
        Homework(Experiment.from_settings(settings))


def test_ids_and_names_are_escaped_in_html_and_csv():
    homework = Homework(Experiment.from_settings({"data": MARKUP_NAMES_TABLE, "hidden": [2]}))
    for name in ("sheets.html", "keys.html"):
        page = render_file(FILE_WRITERS[name], SPECIAL_CHARACTER_IDS, homework)
        assert [*map(html.unescape, re.findall("<bdi>([^<]*)</bdi>", page))] == SPECIAL_CHARACTER_IDS
        assert "&lt;b&gt;&#123;0&#125;" in page
    header, *rows = csv.reader(io.StringIO(render_file(FILE_WRITERS["answers.csv"], SPECIAL_CHARACTER_IDS)))
    assert [row[0] for row in rows] == [
        SPECIAL_CHARACTER_IDS[0],
        "'=1+1",
        "a;'=2",
        *SPECIAL_CHARACTER_IDS[3:],
    ]
    answers = generate_sheets(SPECIAL_CHARACTER_IDS)[0]["answers"]
    assert header[1:] == [*(answer["label"] for answer in answers), "set"]
    assert [*map(float, rows[0][1:-1])] == pytest.approx([answer["value"] for answer in answers], abs=1e-6)


@pytest.mark.host_only  # The page's Python runtime has no XML parser.
@pytest.mark.parametrize(
    "settings", [EXPERIMENT_SETTINGS[0], EXPERIMENT_SETTINGS[6], {"data": MARKUP_NAMES_TABLE, "hidden": [2]}]
)
def test_moodle_cloze_fields_hold_each_answer_and_its_mistake_feedback(settings):
    from xml.etree import ElementTree

    homework, students = (
        Homework(Experiment.from_settings(settings)),
        SPECIAL_CHARACTER_IDS + STUDENT_IDS[:10],
    )
    category, *questions = ElementTree.fromstring(render_file(FILE_WRITERS["moodle.xml"], students, homework))
    assert category.get("type") == "category"
    assert [html.unescape(question.findtext("name/text")) for question in questions] == [
        f"Sheet {s}" for s in students
    ]
    for question, sheet in zip(questions, generate_sheets(students, homework), strict=True):
        text = question.findtext("questiontext/text")
        fields = re.findall(r"\{1:NUMERICAL:([^{}]*)\}", text)
        assert question.get("type") == "cloze"
        assert text.count("{") == text.count("}") == len(fields)
        feedback = set()
        for field, correct in zip(fields, sheet["answers"], strict=True):
            answer_pattern = r"(=|%0%)(-?\d+\.\d+):(0\.\d+)(?:#([^#\\&<]+))?"
            grades, values, tolerances, notes = zip(
                *(re.fullmatch(answer_pattern, answer).groups() for answer in field.split("~")), strict=True
            )
            assert grades == ("=", *["%0%"] * (len(grades) - 1))
            assert {*map(float, tolerances)} == {homework.tolerance}
            assert float(values[0]) == pytest.approx(correct["value"], abs=homework.tolerance / 100)
            sorted_values = sorted(map(float, values))
            assert all(b - a > 1.99 * homework.tolerance for a, b in pairwise(sorted_values))
            feedback |= {*notes[1:]}
        assert "This is what you get with the update's sign reversed." in feedback
        assert feedback <= {*get_mistake_feedback(homework.template).values()}
        assert "−" not in text + question.findtext("generalfeedback/text")
        assert "with a decimal point, not a comma" in text
        assert (
            "This is what you get without multiplying by the learning rate η." in feedback
            or "data" in settings
        )
        assert "This is what you get if a sum leaves out its bias." in feedback
        if settings is EXPERIMENT_SETTINGS[0]:
            assert "This is what you get with the already updated weight." in feedback


def test_rpc_export_matches_the_file_writers():
    open_link("example=mazur")
    form = {"students": "id\nann\nbo\n", "from_page": False, "seed": "1", "delta": "minus"}
    for name, writer in FILE_WRITERS.items():
        assert run_job(call_operation("homework.export_file", name=name, **form))["text"] == render_file(
            writer, ["ann", "bo"]
        )
    custom_form = form | {"from_page": True, "seed": "7", "delta": "plus"}
    text = run_job(call_operation("homework.export_file", name="homework.json", **custom_form))["text"]
    assert text == render_file(
        render_json,
        ["ann", "bo"],
        Homework(Experiment.from_settings({"example": "mazur", "seed": 7}), "plus"),
    )
    assert call_operation("homework.preview_homework", **form)["roster"].startswith(
        "2 students: “ann”, “bo”."
    )
    for seed in ("week 2", "", "a" * 31):
        assert "whole number" in send_request("homework.preview_homework", **form | {"seed": seed})["error"]


@pytest.mark.host_only
def test_the_command_replaces_only_its_own_files(command, tmp_path):
    (class_list := tmp_path / "class.csv").write_text("id,name\nann,Ann\nbo,Bo\n", "utf-8")
    arguments = ["homework", output_directory := tmp_path / "out", "--students", class_list]
    status, stdout, _ = command(*arguments, "--json", "--seed", 1)
    assert status == 0
    assert json.loads(stdout) == generate_sheets(["ann", "bo"])
    (output_directory / "notes.txt").write_text("mine")
    assert len(json.loads(command(*arguments, "mazur", "--json").out)[0]["experiment"]["weights"][1]) == 2
    (output_directory / "moodle.xml").write_text("edited")
    before = {path: path.read_bytes() for path in output_directory.iterdir()}
    status, _, stderr = command(*arguments)
    assert (status, "moodle.xml already exists" in stderr) == (2, True)
    assert {path: path.read_bytes() for path in output_directory.iterdir()} == before
    assert (output_directory / "notes.txt").read_text() == "mine"
    assert command("homework", class_list, "--students", class_list).status == 2
