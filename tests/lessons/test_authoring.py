"""Test the lesson editor's operations, migration to format 2, and lessons in links."""

import json
import random
import zlib
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest

from tests.rpc_client import call_operation, get_frame, open_link, run_job, send_request
from xorcore.errors import InputError
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import from_link, to_link
from xorcore.lessons import load_built_in_lessons, read_lesson
from xorcore.lessons.drafts import serialize_draft
from xorcore.lessons.fingerprints import compute_checksum
from xorcore.lessons.links import pack_lesson, unpack_lesson
from xorcore.lessons.migration import convert_to_markdown
from xorcore.lessons.suggestions import make_rounded_bound

SAMPLE_SOURCE = (Path(__file__).parent / "format-1.json").read_text("utf-8")
RECORDED_RATE_LINK = to_link(
    Experiment.from_settings({"hidden": [3]}, recorded_defaults={"learning_rate": 3.0})
)


def add_stage(link, document=None):
    open_link(link)
    document = call_operation(
        "authoring.set_stage_start", document=document or call_operation("authoring.create_draft")
    )
    document["stages"][-1]["text"] = "Read this."
    return json.loads(json.dumps(document), parse_float=parse_number_like_javascript)


def parse_number_like_javascript(text):
    return int(float(text)) if float(text).is_integer() else float(text)


def accept_suggestion(document, stage_index, prefix):
    suggestions = call_operation("authoring.review_draft", document=document, stage=stage_index)[
        "suggestions"
    ]
    suggestion = next(suggestion for suggestion in suggestions if suggestion["text"].startswith(prefix))
    document["stages"][stage_index] |= {
        "task": "Do it.",
        "goal": suggestion["goal"],
        "controls": suggestion["controls"],
    }


def test_each_new_draft_has_its_own_valid_id():
    ids = {read_lesson(serialize_draft(add_stage("example=xor"))).id for _ in range(20)}
    assert len(ids - load_built_in_lessons().keys()) == 20


def test_each_stage_starts_from_the_displayed_experiment():
    links = [
        "example=xor",
        "data=and&hidden=none&optimizer=adam",
        "data=xor&encoding=bipolar&momentum=0.9&seed=7",
        "data=circle&test_share=0.3&hidden=4",
        "data=xor&learning_rate=2&derived=max_epochs:77",
        "data=circle&test_share=0.3&output_activation=linear&goal_for=each",
        "hidden=2&activation=step",
    ]
    for order in links, links[::-1]:
        document = None
        for link in order:
            document = add_stage(link, document)
        stages = read_lesson(serialize_draft(document)).stages
        assert [stage.experiment.values for stage in stages] == [
            from_link(link).experiment.values for link in order
        ]


def test_suggested_goal_is_met_and_adds_changed_settings_as_controls():
    document = add_stage("example=xor")
    call_operation("run.change_settings", setting_texts={"learning_rate": "3"})
    get_frame(100_000)
    for prefix in "The run is solved", "Epochs", "E:", "Training accuracy", "Size", "Learning rate":
        accept_suggestion(document, 0, prefix)
        assert call_operation("authoring.review_draft", document=document)["stages"][0]["met"]
    assert document["stages"][0]["controls"] == ["learning_rate"]

    before = call_operation("authoring.review_draft", document=document)
    assert before["stages"][0]["conditions"]["score"] == "Training accuracy: 100%"
    assert (
        call_operation("authoring.read_draft", document=document)["stages"][0]["fingerprint"]
        == before["stages"][0]["fingerprint"]
    )
    document["stages"][0]["text"] = "Other words."
    assert call_operation("authoring.review_draft", document=document)["stages"] == before["stages"]
    document["stages"][0]["goal"]["epochs"] = {"at_most": 3}
    (stricter_stage,) = call_operation("authoring.review_draft", document=document)["stages"]
    assert not stricter_stage["met"]
    assert stricter_stage["fingerprint"] != before["stages"][0]["fingerprint"]


def apply_change_during_run(key, text):
    get_frame(10)
    if key == "weights":
        return call_operation("run.set_weight", layer=2, unit=0, source=0, text=text)
    return call_operation("run.change_settings", setting_texts={key: text})


@pytest.mark.parametrize(("key", "text"), [("learning_rate", "3"), ("momentum", "0.8"), ("weights", "2")])
def test_value_changed_during_the_run_becomes_a_control_that_passes_the_stage(key, text):
    document = add_stage("example=xor")
    apply_change_during_run(key, text)
    get_frame(100_000)
    for prefix in "The run is solved", "Epochs":
        accept_suggestion(document, 0, prefix)
    assert call_operation("authoring.review_draft", document=document)["stages"][0]["met"]
    lesson = call_operation("authoring.read_draft", document=document)
    assert sorted(lesson["stages"][0]["controls"]) == ["changes", key]

    call_operation("lessons.open_stage", source=lesson["source"], stage=0)
    apply_change_during_run(key, text)
    get_frame(100_000)
    assert call_operation("lessons.check_goal", source=lesson["source"], stage=0)["met"]


@pytest.mark.parametrize(
    ("controls", "missing", "displayed"),
    [
        (["learning_rate"], ["changes"], ["learning_rate"]),
        (["momentum", "changes"], ["learning_rate"], ["momentum", "changes"]),
        (["changes"], [], ["changes", "learning_rate", "momentum", "weights"]),
    ],
)
def test_a_stage_is_met_only_with_the_controls_that_the_run_needs(controls, missing, displayed):
    document = add_stage("example=xor")
    document["stages"][0] |= {"task": "Do it.", "goal": {"solved": True}, "controls": controls}
    apply_change_during_run("learning_rate", "3")
    get_frame(100_000)
    review = call_operation("authoring.review_draft", document=document, stage=0)
    assert (review["missing_controls"], review["stages"][0]["met"]) == (missing, not missing)
    assert call_operation("authoring.read_draft", document=document)["stages"][0]["controls"] == displayed


def test_a_default_that_only_the_authors_link_records_becomes_a_control():
    document = add_stage("hidden=3")
    document["stages"][0] |= {"task": "Do it.", "goal": {"solved": True}}
    open_link(RECORDED_RATE_LINK)
    get_frame(100_000)
    review = call_operation("authoring.review_draft", document=document, stage=0)
    assert (review["missing_controls"], review["stages"][0]["met"]) == (["learning_rate"], False)


@pytest.mark.parametrize("link", ["example=xor", "data=circle&test_share=0.3", RECORDED_RATE_LINK])
@pytest.mark.parametrize(
    ("key", "text"), [("encoding", "bipolar"), ("optimizer", "adam"), ("hidden", "3,2"), ("max_epochs", "9")]
)
def test_settings_derived_from_a_control_do_not_become_controls(link, key, text):
    document = add_stage(link)
    call_operation("run.change_settings", setting_texts={key: text})
    assert call_operation("authoring.review_draft", document=document, stage=0)["missing_controls"] == [key]


def test_suggested_questions_accumulate_and_do_not_meet_the_goal():
    document = add_stage("example=xor")
    for prefix in "Works out: δ of y", "Works out: The weight from h1":
        accept_suggestion(document, 0, prefix)
    review = call_operation("authoring.review_draft", document=document)
    assert len(call_operation("authoring.read_draft", document=document)["stages"][0]["questions"]) == 2
    assert not review["stages"][0]["met"]


def test_stage_can_start_from_typed_weights_and_scheduled_changes():
    document = add_stage("data=and&hidden=3")
    open_link("example=xor")
    call_operation("run.set_weight", layer=1, unit=0, source=0, text="2")
    get_frame(10)
    link = call_operation("run.change_settings", setting_texts={"learning_rate": "3"})["setup"]["source"][
        "link"
    ]
    values = read_lesson(serialize_draft(add_stage(link, document))).stages[1].experiment.values
    assert values == from_link(link).experiment.values
    assert values["changes"]
    assert values["weights"]


def test_tex_command_that_json_reads_as_an_escape_is_rejected():
    text = serialize_draft(add_stage("example=xor"))
    assert read_lesson(text.replace("Read this.", r"$\\theta$\nnext")).stages[0].text == ["$\\theta$\nnext"]
    for command in r"\theta", r"\frac", r"\nabla":
        with pytest.raises(InputError, match="write each backslash twice"):
            read_lesson(text.replace("Read this.", f"${command}$"))


def test_multirun_can_be_the_goal():
    link = "data=and&hidden=none"
    document = add_stage(link)
    run_job(call_operation("multirun.start_multirun", source={"link": link}, seed=1, runs=10))
    accept_suggestion(document, 0, "Many runs, with at least 10 runs and 100% solved")
    assert call_operation("authoring.review_draft", document=document)["stages"][0]["met"]


def test_run_on_other_data_gives_no_suggestions():
    document = add_stage("example=xor")
    open_link("data=and")
    review = call_operation("authoring.review_draft", document=document, stage=0)
    assert review["mismatched_settings"]
    assert not review["suggestions"]
    assert (
        call_operation("authoring.open_stage_start", document=document, stage=0)["setup"]["example"] is None
    )


def test_invalid_goal_is_reported_and_its_conditions_are_still_listed():
    document = add_stage("example=xor")
    document["stages"][0] |= {"task": "Do it.", "goal": {"settings": {"momentum": 0.5}}}
    review = call_operation("authoring.review_draft", document=document, stage=0)
    assert "stage 1 → goal → settings" in review["error_message"]
    assert review["stages"] == [{"fingerprint": "", "met": False, "conditions": {"settings": "settings"}}]


def test_thirteenth_stage_is_rejected():
    document = add_stage("example=xor")
    document["stages"] *= 12
    assert "12 stages" in send_request("authoring.set_stage_start", document=document)["error"]


def test_a_rounded_bound_is_met_and_is_close():
    assert make_rounded_bound(794, at_least=False) == {"at_most": 800}
    assert make_rounded_bound(0.29, at_least=True) == {"at_least": 0.29}
    generator = random.Random(1)
    for value in [0, 1, 0.07, *(10 ** generator.uniform(-12, 6) for _ in range(300))]:
        low, high = make_rounded_bound(value, True)["at_least"], make_rounded_bound(value, False)["at_most"]
        assert 0.9 * value <= low <= value <= high <= 1.1 * value


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ({}, "stage 1: it needs text to read"),
        ({"text": "Read.", "task": "Do."}, "stage 1: its task needs a goal"),
        ({"goal": {"solved": True}}, "stage 1 → task: it is missing"),
    ],
)
def test_stage_without_text_task_or_goal_is_rejected(stage, message):
    with pytest.raises(InputError, match=message):
        read_lesson(json.dumps(json.loads(SAMPLE_SOURCE) | {"stages": [{"title": "A", **stage}]}))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("**bold** and `w_1 * x`", "**bold** and `w_1 * x`"),
        ("2*3*4 costs $5 or $6, a_b", r"2\*3\*4 costs \$5 or \$6, a\_b"),
        ("1. First\n- second", r"1\. First - second"),
        ("- one", r"\- one"),
        ("0.5 and -1", "0.5 and -1"),
        ("# <b> [a](https://example.org)", r"# <b> \[a](https\://example.org)"),
        ("**a_b `c**` \\(", r"**a\_b \`c**\` \\("),
    ],
)
def test_migration_escapes_markdown_syntax(old, new):
    assert convert_to_markdown(old) == new


def test_every_text_of_a_format_1_file_or_link_is_migrated_on_read():
    old, new = "- $a_1$ *b*", r"\- \$a\_1\$ \*b\*"
    document = json.loads(SAMPLE_SOURCE)
    document["stages"][0] |= {"title": old, "text": [old, old], "task": old, "hint": old, "after": [old]}
    document["stages"][0]["predict"] |= {"question": old, "options": [old, old], "because": old}
    source = json.dumps(document)
    for lesson in (
        call_operation("lessons.get_lesson", source=source),
        call_operation("lessons.read_link", packed=pack_bytes(source.encode())),
    ):
        stage = lesson["stages"][0]
        assert [*stage["text"], stage["task"], *stage["hint"], *stage["after"]] == [new] * 5
        assert stage["predict"] == {"question": new, "options": [new, new], "answer": 1, "because": new}
        assert stage["title"] == old  # A title is not Markdown.
        # The checksum is part of the storage key for a linked lesson's progress.
        assert lesson["checksum"] == compute_checksum(source)


def test_escapes_do_not_take_a_migrated_text_over_its_limit():
    document = json.loads(SAMPLE_SOURCE)
    document["stages"][0]["text"] = "_$\\" * 1_000
    migrated = call_operation("authoring.open_draft", source=json.dumps(document))
    assert call_operation("authoring.read_draft", document=migrated)["stages"][0]["text"] == [
        r"\_\$\\" * 1_000
    ]
    document["stages"][0]["text"] += "_"
    assert (
        "1 to 3,000 characters" in send_request("authoring.open_draft", source=json.dumps(document))["error"]
    )


@pytest.mark.parametrize(
    "source", [SAMPLE_SOURCE, *load_built_in_lessons().values()], ids=["sample", *load_built_in_lessons()]
)
def test_lesson_round_trips_through_the_editor_and_a_link(source):
    document = call_operation("authoring.open_draft", source=source)
    open_link("example=xor")
    review = call_operation("authoring.review_draft", document=document, stage=0)
    new = call_operation(
        "lessons.read_link", packed=call_operation("authoring.read_draft", document=document)["packed"]
    )
    assert (document["format"], document["id"]) == (2, json.loads(source)["id"])
    assert json.loads(new["source"]) == document
    assert [[*stage] for stage in document["stages"]] == [[*stage] for stage in json.loads(source)["stages"]]
    assert [stage["fingerprint"] for stage in review["stages"]] == [
        stage["fingerprint"] for stage in call_operation("lessons.get_lesson", source=source)["stages"]
    ]


def pack_bytes(content):
    return urlsafe_b64encode(zlib.compress(content)).decode().rstrip("=")


def test_invalid_link_error_names_the_cause():
    packed_lesson = pack_lesson(read_lesson(SAMPLE_SOURCE))
    for text, message in [
        *((packed_lesson[:end], "cut off or damaged") for end in range(0, len(packed_lesson), 41)),
        ("é", "cut off or damaged"),
        (pack_bytes(b"\xff"), "cut off or damaged"),
        (pack_bytes(b" " * 5_000_000), "unpacks to more than"),
        ("A" * 60_001, "the limit is 60,000"),
        (pack_bytes(b"[]"), "not a lesson file"),
    ]:
        with pytest.raises(InputError, match=message):
            unpack_lesson(text)


def test_link_preserves_any_text_and_an_oversized_lesson_has_no_link():
    document = json.loads(SAMPLE_SOURCE) | {"title": "δ 😀 \ud83d"}
    assert unpack_lesson(pack_lesson(read_lesson(json.dumps(document)))).title == document["title"]
    generator = random.Random(1)
    for stage in document["stages"]:
        stage["text"] = [generator.randbytes(1_500).hex() for _ in range(20)]
    assert call_operation("lessons.get_lesson", source=json.dumps(document))["packed"] is None


@pytest.mark.host_only
def test_lesson_saved_by_the_editor_can_be_published(command, built_site, tmp_path):
    document = add_stage("data=and", add_stage("example=xor"))
    accept_suggestion(document, 1, "The run is solved")
    lesson_path = tmp_path / "mine.json"
    lesson_path.write_text(call_operation("authoring.read_draft", document=document)["source"], "utf-8")
    assert command("site", tmp_path / "site", "--lesson", lesson_path).status == 0
