"""The playback position (epoch, row and phase), which every view and every edit shares."""

import json

import pytest

import xorcore
from tests.rpc_client import call_operation, get_frame, open_link
from xorcore.history import History
from xorcore.lessons import load_built_in_lessons, read_lesson

STEPS = {"arithmetic.get_steps": {"decimal_places": 9}}


def open_xor(**settings):
    return call_operation("run.open_settings", settings={"example": "xor", **settings})["setup"]


def flatten_weights(weights):
    return [weight for layer in weights for unit in layer for weight in unit]


def iter_phase_frames(epoch):
    """Yield the frame of each phase of `epoch`, in the order in which the page steps through them."""
    row_offset, phase = 0, 0
    while True:
        frame = get_frame(epoch, cursor={"row_offset": row_offset, "phase": phase})
        yield frame
        update = frame["update"]
        row_offset, phase = (
            (row_offset, phase + 1) if phase < update["last_phase"] else (update["next_row_offset"], 0)
        )
        if row_offset == update["row_count"]:
            return


@pytest.mark.parametrize(
    ("settings", "updates"),
    [
        ({}, 4),
        ({"shuffle": True, "momentum": 0.5, "hidden": [3, 2]}, 4),
        ({"batch_size": 3, "optimizer": "adam"}, 2),
        ({"optimizer": "levenberg_marquardt"}, 1),
        ({"data": "circle", "points": 8, "test_share": 0.25, "batch_size": 1}, 6),
    ],
)
def test_weights_change_only_in_the_last_phase_and_match_training(settings, updates):
    test_mask = open_xor(**settings)["table"]["test_mask"]
    weights, update_count, rows = get_frame(2)["weights"], 0, []
    for frame in iter_phase_frames(2):
        update = frame["update"]
        rows += [frame["row"]] * (update["phase"] == 0)
        if update["weight_changes"]:
            updated_weights = [
                old + change
                for old, change in zip(
                    flatten_weights(weights), flatten_weights(update["weight_changes"]), strict=True
                )
            ]
            assert flatten_weights(frame["weights"]) == updated_weights
            weights, update_count = frame["weights"], update_count + 1
        else:
            assert frame["weights"] == weights
            known = [
                pair
                for pair in zip(update["outputs"], frame["activations"], strict=True)
                if None not in pair[0]
            ]
            assert all(computed == pytest.approx(displayed, rel=1e-14) for computed, displayed in known)
        assert frame["outputs"][frame["row"]] == pytest.approx(frame["prediction"], rel=1e-14)
    assert (update_count, frame["epoch"], frame["at"]) == (updates, 3, 2)
    assert sorted(rows) == [row for row, is_test in enumerate(test_mask) if not is_test]
    assert weights == xorcore.train(example="xor", max_epochs=3, **settings).weights


def test_a_phase_shows_only_the_values_computed_so_far():
    open_xor()
    updates = [frame["update"] for frame in iter_phase_frames(0)][:8]
    assert updates[0]["phase_kinds"] == [
        "input",
        "forward",
        "forward",
        "error",
        "backward",
        "backward",
        "gradient",
        "update",
    ]

    def count_computed(name):
        return [sum(value is not None for layer in item[name] for value in layer) for item in updates]

    assert (count_computed("outputs"), count_computed("deltas")) == (
        [2, 4, 5, 5, 5, 5, 5, 5],
        [0, 0, 0, 0, 1, 3, 3, 3],
    )
    open_xor(hidden=[2, 2])
    assert len({frame["update"]["caption"] for frame in list(iter_phase_frames(0))[:10]}) == 10


@pytest.mark.parametrize("settings", [{}, {"shuffle": True}, {"batch_size": 2}])
@pytest.mark.parametrize(("row_offset", "phase"), [(0, 7), (2, 3), (2, 7), (3, 7)])
def test_a_change_inside_an_epoch_applies_to_the_displayed_weights(settings, row_offset, phase):
    open_xor(**settings)
    cursor = {"row_offset": row_offset, "phase": phase}
    expected = get_frame(0, cursor=cursor)["weights"]
    expected[1][0][1] = -3
    for op, request in [
        ("run.set_weight", {"layer": 2, "unit": 0, "source": 1, "text": "-3"}),
        ("run.change_settings", {"setting_texts": {"learning_rate": "2"}}),
    ]:
        run_change = call_operation(op, **request)
        assert (run_change["at"], run_change["keeps_cursor"]) == (0, True)
        frame = get_frame(0, cursor=cursor)
        assert frame["weights"] == expected
    assert len(run_change["setup"]["changes"]) == 1
    assert frame["hyperparameters"]["learning_rate"] == 2
    later_weights = get_frame(5)["weights"]
    open_link(run_change["setup"]["source"]["link"])
    assert get_frame(0, cursor=cursor)["weights"] == expected
    assert get_frame(5)["weights"] == later_weights


def test_a_change_keeps_those_of_earlier_rows_and_drops_later_ones():
    open_xor(changes=[{"epoch": 2, "row": 2, "learning_rate": 3}, {"epoch": 2, "row": 4, "learning_rate": 4}])
    get_frame(1, cursor={"row_offset": 2, "phase": 1})
    call_operation("run.change_settings", setting_texts={"learning_rate": "2"})
    rates = [
        get_frame(1, cursor={"row_offset": row_offset})["hyperparameters"]["learning_rate"]
        for row_offset in range(4)
    ]
    assert rates == [1, 3, 2, 2]


def test_the_end_of_a_run_is_its_last_updates_last_phase():
    open_xor(max_epochs=3)
    end = get_frame(3)
    frame = get_frame(3, cursor={"row_offset": 0, "step": 0, "is_default": True})
    assert [frame[key] for key in ("weights", "verdict", "at")] == [end["weights"], end["verdict"], 3]
    selected_frame = get_frame(3, row=1, cursor={"step": 4})
    assert (selected_frame["update"]["epoch"], selected_frame["at"], selected_frame["verdict"]) == (
        3,
        2,
        None,
    )
    assert get_frame(2, cursor={"row_offset": -1, "phase": -1})["verdict"] == end["verdict"]


def test_a_test_row_has_no_update():
    row = open_xor(data="circle", points=8, test_share=0.25)["table"]["test_mask"].index(True)
    frame = get_frame(1, STEPS, row=row, cursor={"step": 3})
    assert frame["update"] is None
    assert "is in the test set" in frame["subscriptions"]["arithmetic.get_steps"]["error"]


def test_seeking_within_a_long_epoch_reports_progress():
    open_xor(data="circle", points=400, batch_size=1)
    request = {"epoch": 0, "view": {"cursor": {"row_offset": 399, "phase": 0}}, "budget": 0}
    progress_values = []
    while isinstance(frame := call_operation("player.get_frame", **request), float):
        progress_values.append(frame)
    assert progress_values == sorted(set(progress_values)) != []
    assert (frame["row"], frame["first_row"]) == (399, 384)


def test_the_plus_convention_negates_only_errors_and_deltas(command):
    open_xor()
    minus, plus = (
        get_frame(4, cursor={"row_offset": 2, "phase": 6}, delta=sign)["update"] for sign in ("minus", "plus")
    )
    assert plus["deltas"][1:] == [[-delta for delta in layer] for layer in minus["deltas"][1:]]
    assert (plus["errors"], plus["gradients"]) == ([-minus["errors"][0]], minus["gradients"])
    printed = command("explain", "--epoch", 5, "--row", 3, "--delta", "plus").out
    assert "= o[y] − d[y]" in printed
    assert "∂E / ∂w[x1→h1] = " in printed


def test_lesson_answers_follow_the_lessons_delta_convention():
    source = load_built_in_lessons()["one-update"]
    answers = []
    for lesson in (source, json.dumps(json.loads(source) | {"delta": "plus"})):
        stage = read_lesson(lesson).stages[1]
        answers.append(stage.goal.questions[0].compute_answers(History(stage.experiment), 0)[0])
    assert answers == pytest.approx([0.132, -0.132], abs=1e-3)


def test_the_selected_units_curve_has_its_output_and_derivative():
    open_xor()
    frame = get_frame(700, selected="1.0", row=3)
    curve = frame["unit_curve"]
    assert curve["output"] == pytest.approx(frame["activations"][1][0])
    assert curve["derivative"] == pytest.approx(curve["output"] * (1 - curve["output"]))
    assert abs(curve["sum"]) < curve["max_abs_sum"]
    assert [get_frame(0, selected=item)["unit_curve"] for item in ("0.1", "1.0.0", "7.0")] == [None] * 3
