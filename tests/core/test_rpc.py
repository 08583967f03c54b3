"""The RPC operations that the page calls, tested without a browser."""

import pytest

from tests.rpc_client import call_operation, get_frame, open_link, run_job, send_request
from xorcore.experiment.examples import load_examples
from xorcore.experiment.serialization import from_link
from xorcore.history import History


def test_mid_run_changes_apply_from_the_current_epoch_and_are_saved_in_the_link():
    open_link("example=xor")
    before = get_frame(100)
    call_operation("run.change_settings", setting_texts={"learning_rate": "2"})
    assert get_frame(100)["weights"] == before["weights"]
    get_frame(200)
    call_operation("run.set_weight", layer=1, unit=0, source=2, text="−0,5")
    get_frame(200)
    setup = call_operation("run.set_weight", layer=2, unit=0, source=0, text="3")["setup"]
    weights = get_frame(200)["weights"]
    assert (weights[0][0][2], weights[1][0][0]) == (-0.5, 3)
    assert setup["changes"] == [{"epoch": 100, "text": "η = 2"}, {"epoch": 200, "text": "weights typed"}]
    assert (
        get_frame(250)["error"] == History(from_link(setup["source"]["link"]).experiment).seek(250).error[0]
    )
    assert get_frame(99)["hyperparameters"]["learning_rate"] == 1
    get_frame(50)
    assert (
        len(call_operation("run.change_settings", setting_texts={"momentum": "0.5"})["setup"]["changes"]) == 1
    )


def test_raising_the_epoch_limit_resumes_from_the_last_epoch():
    open_link("example=xor&max_epochs=50")
    assert get_frame(999)["verdict"]["outcome"] == "out_of_epochs"
    assert call_operation("run.change_settings", setting_texts={"max_epochs": "5,000"})["at"] == 50
    assert get_frame(50)["verdict"] is None
    assert get_frame(9999)["verdict"]["message"].startswith("Solved in 794 epochs")


def test_a_rejected_request_leaves_the_run_unchanged():
    open_link("example=xor")
    before = get_frame(10)
    assert "“Momentum α”" in send_request("run.change_settings", setting_texts={"momentum": "7"})["error"]
    assert (
        "“Units per hidden layer”"
        in send_request("run.open_experiment", source={"link": "hidden=99"})["error"]
    )
    for layer, unit, source in [(3, 0, 0), (1, 2, 0), (1, 0, 3)]:
        assert (
            f"Weight (layer={layer}, unit={unit}, source={source}) is out of range"
            in send_request("run.set_weight", layer=layer, unit=unit, source=source, text="1")["error"]
        )
    assert get_frame(10) == before


def test_the_downsampled_curve_keeps_the_extremes_of_a_long_run():
    link = "encoding=bipolar&learning_rate=3&shuffle=true&max_error=0&max_epochs=1000"
    open_link(link)
    curve, history = get_frame(1000)["curve"], History(from_link(link).experiment)
    history.run_to_end()
    assert len(curve["epochs"]) < 250
    assert 10 ** (max(curve["high"]) / 1000) == pytest.approx(history.errors.max(), rel=0.002)
    assert 10 ** (min(curve["low"]) / 1000) == pytest.approx(history.errors.min(), rel=0.002)


SUBSCRIPTIONS = {
    "arithmetic.get_steps": {"decimal_places": 4},
    "inspection.get_hidden_space": {"pair": [5, 6], "output": 9},
    "inspection.get_weight_history": {"unit": [9, 9]},
}


@pytest.mark.parametrize(
    "settings",
    [
        {"example": "goodfellow"},
        {"example": "encoder8", "optimizer": "levenberg_marquardt"},
        {"example": "waves", "features": ["square", "product", "sin"], "hidden": [32, 32]},
        {"data": {"inputs": [[3]], "targets": [[3]]}, "hidden": [1]},
        {"hidden": [], "bias": "none", "init_range": 0},
        {"activation": "linear", "output_activation": "linear", "hidden": [4] * 6, "learning_rate": 1000},
        {"data": {"inputs": [[1e12, -1e12], [0, 1]], "targets": [[1e12], [0]]}, "activation": "relu"},
    ],
    ids=range(7),
)
def test_edge_case_experiments_give_valid_frames(settings):
    setup = call_operation("run.open_settings", settings=settings)["setup"]
    for epoch in (0, 3):
        frame = get_frame(
            epoch, input_texts=["1e12"] * len(setup["table"]["input_names"]), subscriptions=SUBSCRIPTIONS
        )
        assert [len(layer) for layer in frame["activations"]] == [len(layer) for layer in setup["names"]]
        assert "ok" in frame["subscriptions"]["inspection.get_weight_history"]
        for cursor in [
            {"step": 9999, "chain": "2.0.1"},
            *({"row_offset": -1, "phase": phase} for phase in range(9)),
        ]:
            get_frame(epoch, cursor=cursor, selected="2.0", subscriptions=SUBSCRIPTIONS)


@pytest.mark.parametrize("name", sorted(load_examples()))
def test_an_example_is_marked_as_edited_only_after_an_edit(name):
    assert not open_link(f"example={name}")["setup"]["edited"]
    assert call_operation("run.change_settings", setting_texts={"shuffle": "true"})["setup"]["edited"]


def test_changing_the_encoding_marks_examples_with_published_numbers_as_edited():
    for name, is_edited in [("mazur", True), ("goodfellow", True), ("fausett-binary", True), ("xor", False)]:
        open_link(f"example={name}")
        assert (
            call_operation("run.change_settings", setting_texts={"encoding": "bipolar"})["setup"]["edited"]
            == is_edited
        )
        assert not call_operation("run.change_settings", setting_texts={"encoding": "unipolar"})["setup"][
            "edited"
        ]


@pytest.mark.parametrize("link", ["example=xor", "example=xor&max_epochs=20"])
def test_a_learning_rate_set_after_the_end_restarts_the_run(link):
    open_link(link)
    assert get_frame(9999)["verdict"]
    run_change = call_operation("run.change_settings", setting_texts={"learning_rate": "3"})
    assert (run_change["at"], run_change["setup"]["changes"]) == (0, [])
    assert get_frame(0)["hyperparameters"]["learning_rate"] == 3


def test_a_mid_run_learning_rate_survives_reinitialization():
    open_link("example=xor")
    get_frame(50)
    call_operation("run.change_settings", setting_texts={"learning_rate": "3"})
    get_frame(60)
    settings = call_operation("run.reinitialize_weights")["setup"]["settings"]
    assert (settings["learning_rate"]["value"], settings["seed"]["value"]) == (3, 3)


@pytest.mark.parametrize(
    ("op", "arguments"),
    [
        ("run.restart", {}),
        ("run.change_settings", {"setting_texts": {"hidden": "3"}, "from_start": True}),
        ("editing.flip_target", {"row": 0, "target": 0}),
        ("tables.choose_problem", {"problem": "and", "keep_settings": True}),
    ],
)
def test_a_restart_uses_the_displayed_hyperparameters(op, arguments):
    open_link("example=xor")
    get_frame(50)
    call_operation("run.change_settings", setting_texts={"learning_rate": "3", "momentum": "0.5"})
    get_frame(60)
    run_change = call_operation(op, **arguments)
    assert (run_change["at"], run_change["setup"]["changes"]) == (0, [])
    assert get_frame(0)["hyperparameters"] == {"learning_rate": 3, "momentum": 0.5}


def test_a_restart_from_before_a_change_keeps_the_experiment():
    open_link("example=xor")
    get_frame(50)
    source = call_operation("run.change_settings", setting_texts={"learning_rate": "3"})["setup"]["source"]
    get_frame(20)
    assert call_operation("run.restart")["setup"]["source"] == source


def test_a_weight_edit_inside_an_epoch_recomputes_the_displayed_error():
    open_link("example=xor&max_epochs=790")
    before = get_frame(789, cursor={"row_offset": 2, "phase": 0})
    call_operation("run.set_weight", layer=2, unit=0, source=2, text="-40")
    assert get_frame(789, cursor={"row_offset": 1, "phase": 0})["error"] == before["error"]
    for epoch, view in [
        (789, {"cursor": {"row_offset": 2}}),
        (789, {"cursor": {"row_offset": 3}}),
        (790, {}),
    ]:
        frame = get_frame(epoch, **view)
        assert frame["is_correct"].count(False) == 2
        assert (frame["error"], frame["error_text"]) == (pytest.approx(1), "1.0000")
    assert frame["verdict"]["message"] == "Not solved after 790 epochs, E = 1.0000"
    # The history keeps the E that was accumulated during the epoch.
    assert 10 ** (frame["curve"]["high"][-1] / 1000) == pytest.approx(0.5, abs=0.02)


def test_a_new_optimizer_resets_a_mid_run_learning_rate():
    open_link("example=xor")
    get_frame(50)
    call_operation("run.change_settings", setting_texts={"learning_rate": "3", "momentum": "0.5"})
    get_frame(60)
    setup = call_operation("run.change_settings", setting_texts={"optimizer": "adam"})["setup"]
    assert (setup["settings"]["learning_rate"]["value"], setup["changes"]) == (0.05, [])


@pytest.mark.parametrize(("seed", "next_seed"), [(-5, -4), (10**12, 1)])
def test_new_weights_come_from_the_next_seed(seed, next_seed):
    open_link(f"seed={seed}")
    assert call_operation("run.reinitialize_weights")["setup"]["settings"]["seed"]["value"] == next_seed


def test_a_change_lists_the_settings_that_it_resets():
    open_link("learning_rate=0.7&batch_size=2")
    assert call_operation("run.change_settings", setting_texts={"optimizer": "adam"})["reset_settings"] == [
        "Learning rate η",
        "Batch size",
    ]
    assert call_operation("run.set_weight", layer=1, unit=0, source=0, text="2")["reset_settings"] == []
    assert call_operation("run.reinitialize_weights")["reset_settings"] == ["Initial weights"]


def test_an_overflowed_run_opens_as_overflowed():
    link = "activation=linear&output_activation=linear&learning_rate=2"
    open_link(link)
    final_frame = get_frame(9999)
    assert final_frame["verdict"]["outcome"] == "overflowed"
    assert (
        get_frame(
            call_operation(
                "run.open_experiment", source={"file": call_operation("exports.export_experiment")}
            )["at"]
        )
        == final_frame
    )

    (report,) = run_job(call_operation("multirun.start_multirun", source={"link": link}, seed=1, runs=2))
    request = {"source": {"link": link}, "edits": {}, "seed": 1, "epochs": report["epochs"][0], "ended": True}
    assert get_frame(call_operation("multirun.open_run", **request)["at"]) == final_frame


@pytest.mark.parametrize("link", ["example=xor&max_epochs=50", "optimizer=levenberg_marquardt&hidden=1"])
def test_a_weight_edit_at_the_end_updates_the_error_and_the_verdict(link):
    open_link(link)
    final_frame = get_frame(9999)
    frame = get_frame(call_operation("run.set_weight", layer=2, unit=0, source=0, text="40")["at"])
    error = (
        sum((output - target) ** 2 for [output], target in zip(frame["outputs"], [0, 1, 1, 0], strict=True))
        / 2
    )
    assert frame["error"] == pytest.approx(error) != final_frame["error"]
    assert frame["verdict"] is None or frame["verdict"]["message"].endswith(frame["error_text"])
    assert (frame["verdict"] is None) == (final_frame["verdict"]["outcome"] == "stalled")


@pytest.mark.parametrize(
    "op", ["run.restart_run", "run.Session", "session.make_run_change", "missing.open_experiment", "run"]
)
def test_only_registered_operations_can_be_called(op):
    with pytest.raises(LookupError, match="@operation"):
        send_request(op)


@pytest.mark.parametrize("link", ["example=and", "example=xor"])
def test_each_test_starts_with_an_empty_session(session, link):
    assert not hasattr(session, "player")
    open_link(link)
    assert session.experiment.example == link.removeprefix("example=")
