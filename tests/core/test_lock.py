import pytest

from tests.rpc_client import get_frame, open_link, send_request
from xorcore.errors import InputError
from xorcore.experiment.serialization import MAX_LINK_LENGTH, from_link, to_link
from xorcore.experiment.structured_types import MAX_EPOCHS

WEIGHT = {"layer": 1, "unit": 0, "source": 0, "text": "0.5"}


def call_with_locks(link, locks, op, request, epoch=5):
    open_link(link)
    frame = get_frame(epoch)
    reply = send_request(f"run.{op}", locks=locks, **request)
    if "error" in reply:
        assert get_frame(epoch) == frame
        raise InputError(reply["error"])
    return reply["ok"]["setup"]


@pytest.mark.parametrize("epoch", [0, 5])
@pytest.mark.parametrize(
    ("key", "name", "request_"),
    [
        ("hidden", "change_settings", {"setting_texts": {"hidden": "3"}}),
        ("hidden", "restart_with_settings", {"values": {"hidden": None}}),
        ("hidden", "open_settings", {"settings": {"example": "and"}}),
        ("hidden", "open_experiment", {"source": {"file": '{"hidden": [3]}'}}),
        ("learning_rate", "change_settings", {"setting_texts": {"learning_rate": "0.3"}}),
        ("learning_rate", "change_settings", {"setting_texts": {"encoding": "bipolar"}}),
        ("learning_rate", "open_settings", {"settings": {"changes": [{"epoch": 2, "learning_rate": 3}]}}),
        ("max_epochs", "change_settings", {"setting_texts": {"max_epochs": "9"}}),
        ("seed", "reinitialize_weights", {}),
        ("weights", "reinitialize_weights", {}),
        ("weights", "change_settings", {"setting_texts": {"init_range": "0"}}),
        ("weights", "change_settings", {"setting_texts": {"hidden": "3"}}),
        ("weights", "change_settings", {"setting_texts": {"features": "product"}}),
        ("weights", "change_settings", {"setting_texts": {"bias": "none"}}),
        ("weights", "change_settings", {"setting_texts": {"data": "parity3"}}),
        ("weights", "set_weight", WEIGHT),
        ("data", "restart_with_settings", {"values": {"data": {"inputs": [[0, 1]], "targets": [[1]]}}}),
    ],
)
def test_no_operation_changes_a_locked_setting(key, name, request_, epoch):
    for locks in ([key], ["all"]):
        with pytest.raises(InputError, match="is locked on this page"):
            call_with_locks("example=xor", locks, name, request_, epoch)
    assert call_with_locks("example=xor", ["l2"], name, request_, epoch)["source"]


def test_locked_data_cannot_be_regenerated():
    with pytest.raises(InputError, match="Data seed"):
        call_with_locks(
            "data=circle&points=8", ["data"], "restart_with_settings", {"values": {"data_seed": 2}}
        )


def test_an_unknown_lock_key_is_rejected():
    with pytest.raises(InputError, match="no setting called 'rate'"):
        call_with_locks("example=xor", ["rate"], "restart_with_settings", {"values": {"learning_rate": 2}})


def test_the_longest_link_has_room_for_its_epoch(monkeypatch):
    experiment = from_link("example=xor").experiment
    longest = f"{to_link(experiment)}&at={MAX_EPOCHS}"
    assert len(longest) < MAX_LINK_LENGTH
    monkeypatch.setattr("xorcore.experiment.serialization.MAX_LINK_LENGTH", len(longest) - 1)
    assert to_link(experiment) is None
