"""Operations that open an experiment or change its settings."""

from typing import Any

from ..engine.addresses import WeightAddress
from ..engine.training_state import TrainingState
from ..experiment import SETTINGS, Experiment
from ..experiment.config_builder import get_live_settings
from ..experiment.experiment import STOPPING_KEYS, drop_key, resolve_experiment, validate_settings
from ..experiment.serialization import from_object
from ..experiment.settings import SEED, SettingValues
from ..experiment.structured_types import WEIGHT
from ..experiment.weights import to_nested_weights
from ..formatting import parse_number
from ..viewmodels.frames import get_hyperparameters
from ..viewmodels.snapshot import RunSnapshot
from ..viewmodels.source import Source, read_source
from .registry import operation
from .session import RunChange, Session, make_run_change


@operation
def open_experiment(session: Session, source: Source) -> RunChange:
    return RunChange(*read_source(source))


@operation
def open_settings(session: Session, settings: dict[str, Any]) -> RunChange:
    return RunChange(*from_object(settings))


@operation
def change_settings(session: Session, setting_texts: dict[str, str], from_start: bool = False) -> RunChange:
    """Parse and apply `setting_texts`, which maps setting keys to the text that the user typed.

    Settings that can change during training take effect from the displayed point, unless `from_start` is
    true. Any other setting restarts the run.
    """
    edits = {key: SETTINGS[key].parse(text) for key, text in setting_texts.items()}
    snapshot, experiment = session.snapshot, session.experiment
    if from_start:
        return (
            restart_with_settings(session, edits)
            if edits.keys() <= STOPPING_KEYS
            else restart_run(snapshot, edits)
        )
    epoch = snapshot.state.epoch
    if edits.keys() <= STOPPING_KEYS:
        changed = experiment.apply_live_edits(edits)
        # A new error goal or patience may have been met at an earlier epoch, so the run is replayed from
        # epoch 0.
        history = session.history.fork(changed, epoch if edits.keys() <= {"max_epochs"} else 0)
        return RunChange(changed, snapshot.base_epoch, history, keeps_cursor=True)
    is_live = edits.keys() <= set(get_live_settings(experiment.values)) and None not in edits.values()
    # A run that has ended has no epochs left for a change to act on.
    if is_live and snapshot.has_trained and not snapshot.is_end:
        return apply_live_change(snapshot, edits)
    return restart_run(snapshot, edits)._replace(keeps_cursor=is_live and not snapshot.has_trained)


@operation
def reinitialize_weights(session: Session) -> RunChange:
    seed = session.experiment.values["seed"]
    return restart_run(session.snapshot, {"seed": seed + 1 if seed < SEED.high else 1})


@operation
def restart(session: Session) -> RunChange:
    """Return to epoch 0 with the displayed hyperparameters. If none has changed, the history is reused."""
    old, current = session.experiment, get_hyperparameters(session.snapshot.state)
    if current == get_hyperparameters(old.init_state()):
        return RunChange(old, history=session.history)
    edits = get_changed_hyperparameters(session.snapshot)
    return make_run_change(old, old.apply_live_edits(edits | {"changes": None}), edits)


@operation
def restart_with_settings(session: Session, values: dict[str, Any]) -> RunChange:
    """Restart with exactly the edits in `values`, such as a diagnosis's fix. None resets a setting."""
    return make_run_change(session.experiment, session.experiment.apply_edits(values), values)


def restart_run(snapshot: RunSnapshot, edits: SettingValues) -> RunChange:
    """Restart with `edits`, keeping the learning rate and momentum of `snapshot`, which the page displays."""
    old, live_edits = snapshot.experiment, get_changed_hyperparameters(snapshot)
    changed = resolve_experiment(
        drop_key(old.explicit_settings, "changes") | live_edits, validate_settings(edits), {}, old
    )
    return make_run_change(old, changed, {*live_edits, *edits})


def get_changed_hyperparameters(snapshot: RunSnapshot) -> dict[str, Any]:
    """Return the hyperparameters of `snapshot.state` that differ from the experiment's settings."""
    experiment, current = snapshot.experiment, get_hyperparameters(snapshot.state)
    return {
        key: current[key]
        for key in get_live_settings(experiment.values)
        if current[key] != experiment.get_value(key)
    }


@operation
def set_weight(session: Session, layer: int, unit: int, source: int, text: str) -> RunChange:
    """Set the weight from `source` to `unit` of `layer` to the number in `text`.

    The inputs are layer 0. `source` indexes the previous layer's units, and the next index is the bias.
    """
    snapshot, network = session.snapshot, session.experiment.network
    value, address = parse_number(text, max_magnitude=WEIGHT.high), WeightAddress(layer, unit, source)
    address.validate(network.sizes)  # The request may have been queued behind a change of layer sizes.
    if snapshot.has_trained:
        return apply_live_change(snapshot, {"weights": [[*address.to_setting(), value]]})
    weights = to_nested_weights(network, snapshot.state.weights)
    weights[layer - 1][unit][source] = value
    changed = session.experiment.apply_live_edits({"weights": weights, "changes": None})
    return make_run_change(session.experiment, changed, ["weights"])._replace(keeps_cursor=True)


def apply_live_change(snapshot: RunSnapshot, edits: SettingValues) -> RunChange:
    """Apply `edits` at the epoch and row of `snapshot`, and discard later changes."""
    changed = snapshot.experiment.apply_live_edits(
        {"changes": merge_change(snapshot.experiment, snapshot.state, edits)}
    )
    history = snapshot.history.fork(changed, snapshot.state.epoch)
    return RunChange(changed, snapshot.base_epoch, history, keeps_cursor=True)


def merge_change(experiment: Experiment, state: TrainingState, edits: SettingValues) -> list[dict[str, Any]]:
    """Return the experiment's changes up to `state`, with `edits` merged into the change at that point."""
    current_point, batch = (state.epoch + 1, state.row), experiment.config.batch_size
    earlier_changes, merged = (
        [],
        {"epoch": state.epoch + 1, **({"row": state.row + 1} if state.row else {}), **edits},
    )
    for change in experiment.values["changes"]:
        change_point = change["epoch"], (change.get("row", 1) - 1) // batch * batch
        if change_point < current_point:
            earlier_changes.append(change)
        elif change_point == current_point:
            weight_edits = {
                tuple(entry[:3]): entry for entry in [*change.get("weights", []), *merged.get("weights", [])]
            }
            merged = {
                **change,
                **merged,
                **({"weights": list(weight_edits.values())} if weight_edits else {}),
            }
    return [*earlier_changes, merged]
