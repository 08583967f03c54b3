"""How each interface names settings in errors, and the synonym `sigmoid` for the option `logistic`."""

import json
import pickle

import pytest

import xorcore
from tests.rpc_client import call_operation, open_link, send_request
from xorcore import InputError
from xorcore.errors import InterfaceName
from xorcore.experiment import SETTINGS, Experiment
from xorcore.experiment.serialization import from_json, from_link, to_json, to_link
from xorcore.lessons.lesson import read_lesson

# Each case has the settings, and fragments of the message with a placeholder for each setting that it names.
INVALID_SETTINGS = [
    ({"learning_rate": -1}, ["{learning_rate} cannot be", "-1", "a number from 0 to 1,000"]),
    ({"optimizer": "rprop", "batch_size": 2}, ["{batch_size} cannot be 2", "{optimizer} is", 'Use "all"']),
    (
        {"loss": "cross_entropy", "output_activation": "linear"},
        ["{loss} cannot be", "{output_activation} is"],
    ),
    ({"bias": "frozen", "move_only": "1.1.3"}, ["{move_only} cannot be 1.1.3", "{bias} is frozen"]),
]


def find_missing_fragments(message, fragments, names):
    return [fragment for fragment in fragments if fragment.format_map(names) not in message]


@pytest.mark.parametrize(("settings", "fragments"), INVALID_SETTINGS)
def test_library_errors_name_keywords(settings, fragments):
    with pytest.raises(InputError) as raised:
        xorcore.train(**settings)
    assert (
        find_missing_fragments(
            f"^{raised.value}", [f"^{fragments[0]}", *fragments], {key: key for key in SETTINGS}
        )
        == []
    )


@pytest.mark.host_only
@pytest.mark.parametrize(("settings", "fragments"), INVALID_SETTINGS)
def test_command_errors_name_flags(command, settings, fragments):
    flags = {key: f"--{key.replace('_', '-')}" for key in SETTINGS}
    result = command("train", *(f"{flags[key]}={value}" for key, value in settings.items()))
    assert (result.status, find_missing_fragments(result.err, fragments, flags)) == (2, [])


@pytest.mark.parametrize(("settings", "fragments"), INVALID_SETTINGS)
def test_page_errors_name_labels(settings, fragments):
    open_link("example=xor")
    reply = send_request(
        "run.change_settings", setting_texts={key: str(value) for key, value in settings.items()}
    )
    labels = {key: f"“{setting.label}”" for key, setting in SETTINGS.items()}
    assert find_missing_fragments(reply["error"], fragments, labels) == []


def test_names_survive_nesting_and_pickling_and_values_are_not_renamed():
    name, value = InterfaceName.for_parameter("max_epochs", "Epoch limit"), "max_epochs"
    cause = InputError(t"{name} cannot be {value!r} or {1000:,}.")
    error = pickle.loads(pickle.dumps(InputError(t"Cannot open the file. {cause}")))
    assert str(error) == "Cannot open the file. max_epochs cannot be 'max_epochs' or 1,000."
    assert (
        error.format_for("command") == "Cannot open the file. --max-epochs cannot be 'max_epochs' or 1,000."
    )


@pytest.mark.parametrize("activation", ["sigmoid", ["sigmoid", "tanh"], ["sigmoid", "logistic"]])
def test_sigmoid_is_stored_as_logistic(activation):
    settings = {"hidden": [2, 2], "activation": activation, "output_activation": "sigmoid"}
    expected = Experiment.from_settings(json.loads(json.dumps(settings).replace("sigmoid", "logistic")))
    text = SETTINGS["activation"].value_type.serialize(activation)
    lesson = {
        "format": 2,
        "id": "a",
        "title": "A",
        "experiment": settings,
        "stages": [{"title": "B", "text": "C"}],
    }
    for experiment in (
        xorcore.train(**settings, max_epochs=0).experiment.apply_edits({"max_epochs": None}),
        from_json(json.dumps(settings)).experiment,
        from_link(f"hidden=2,2&activation={text}&output_activation=sigmoid").experiment,
        read_lesson(json.dumps(lesson)).stages[0].experiment.apply_edits({"max_epochs": None}),
    ):
        assert (to_json(experiment), to_link(experiment)) == (to_json(expected), to_link(expected))


def test_sigmoid_can_be_typed_on_the_page():
    open_link("example=xor&activation=tanh")
    setup = call_operation("run.change_settings", setting_texts={"activation": " Sigmoid"})["setup"]
    assert setup["settings"]["activation"]["value"] == "logistic"
    assert (
        SETTINGS["activation"].value_type.describe_control()["option_labels"]["logistic"]
        == "sigmoid (logistic)"
    )


@pytest.mark.host_only
def test_sigmoid_is_accepted_as_a_flag(command, capsys):
    assert command("train", "xor", "--activation", "sigmoid", "--json") == command("train", "xor", "--json")
    with pytest.raises(SystemExit):
        command("train", "--help")
    assert "sigmoid (logistic)" in " ".join(capsys.readouterr().out.split())
