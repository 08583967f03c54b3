"""The `Experiment` class, and the resolution of edits and defaults into a complete set of settings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from ..engine.arrays import IntArray
from ..engine.execution import epochs
from ..engine.network import Network
from ..engine.optimizers import Hyperparameters
from ..engine.training_state import TrainingConfig, TrainingState
from ..errors import InputError
from ..formatting import format_value
from ..problems.builtin import POINT_GENERATORS, TRUTH_TABLES, make_point_dataset
from ..problems.problem import Problem
from ..problems.table import Table
from . import config_builder, defaults
from .examples import get_example
from .layer_activations import is_untrainable, resolve_activation_conflicts
from .resolved_settings import ResolvedSettings
from .settings import GROUPS, SETTINGS, DerivedDefault, SettingValues, get_setting
from .weights import make_initial_weights, matches_network, validate_weights

FORMAT_VERSION = 1
DERIVED_KEYS = [key for key, setting in SETTINGS.items() if isinstance(setting.default, DerivedDefault)]
FIXED_DEFAULTS = {key: setting.default for key, setting in SETTINGS.items() if key not in DERIVED_KEYS}

PROBLEM_KEYS = ["encoding", *(setting.key for setting in GROUPS["Data"])]

# These settings determine when a run stops, and do not affect its updates.
GOAL_KEYS = {"max_error", "goal_for"}  # The default of each depends on the other.
STOPPING_KEYS = {"max_epochs", "patience", *GOAL_KEYS}

# A key's explicit value is dropped when any of the settings listed for it changes.
INVALIDATED_BY: dict[str, Collection[str]] = {
    "weights": ("seed", "init", "init_range"),
    "learning_rate": ("optimizer",),
    "batch_size": ("optimizer",),
    "move_only": ("hidden", "features"),
    "changes": SETTINGS.keys() - STOPPING_KEYS,
}


@dataclass(frozen=True, eq=False)
class Experiment:
    """Validated settings that determine one run, with the problem and configuration built from them."""

    explicit_settings: dict[str, Any]  # These are the settings that the user gave.
    values: ResolvedSettings  # This has every setting, including defaults.
    problem: Problem
    config: TrainingConfig
    example: str | None = None

    @staticmethod
    def from_settings(settings: SettingValues, recorded_defaults: SettingValues | None = None) -> Experiment:
        """Build an experiment from unvalidated `settings`, or raise `InputError`.

        A value of None selects the default, and the key `example` names an example that the other keys
        modify. `recorded_defaults` are derived defaults from a file or link, which are used instead of being
        derived again.
        """
        edits = dict(settings)
        check_format(edits.pop("format", None))
        example = edits.pop("example", None)
        return replace(
            resolve_experiment(
                get_example_settings(example), validate_settings(edits), recorded_defaults or {}
            ),
            example=example,
        )

    def apply_edits(self, edits: SettingValues) -> Experiment:
        """Return this experiment with `edits` applied and its defaults derived again."""
        return (
            resolve_experiment(self.explicit_settings, validate_settings(edits), {}, self) if edits else self
        )

    def apply_live_edits(self, edits: SettingValues) -> Experiment:
        """Return this experiment with `edits` to its scheduled changes, weights or stopping criteria.

        Unlike `apply_edits`, this keeps the other explicit settings and the derived defaults.
        """
        stale_keys = {*edits, *(GOAL_KEYS if GOAL_KEYS & edits.keys() else ())}
        recorded_defaults = {key: value for key, value in self.derived.items() if key not in stale_keys}
        return resolve_experiment(
            {}, self.explicit_settings | validate_settings(edits), recorded_defaults, self
        )

    def get_value(self, key: str) -> Any:
        """Return the setting `key`. For a literal key use `values`, whose types are checked."""
        values: SettingValues = self.values
        return values[key]

    @property
    def network(self) -> Network:
        return self.config.network

    @property
    def has_bias(self) -> bool:
        return self.values["bias"] != "none"

    @property
    def derived(self) -> dict[str, Any]:
        """The derived defaults that are in effect, by key."""
        return {key: self.get_value(key) for key in DERIVED_KEYS if key not in self.explicit_settings}

    def init_state(self, seeds: Sequence[int] | IntArray | None = None) -> TrainingState:
        """Return the training state at epoch 0.

        Given `seeds`, the state has one randomly initialised network for each, and the `weights` setting is
        ignored.
        """
        values = self.values if seeds is None else self.values | {"weights": None}
        seeds = np.array([values["seed"]] if seeds is None else seeds, dtype=np.int64)
        hyperparameters = Hyperparameters.create(values["learning_rate"], values["momentum"])
        return epochs.init_state(
            self.config, seeds, make_initial_weights(values, self.network, seeds), hyperparameters
        )

    @property
    def unit_names(self) -> list[list[str]]:
        """The names of each layer's units, inputs first. Hidden units are h1, h2, … across all layers."""
        numbers = iter(range(1, 1 + sum(self.values["hidden"])))
        hidden = [[f"h{next(numbers)}" for _ in range(width)] for width in self.values["hidden"]]
        return [self.problem.feature_names, *hidden, self.problem.table["target_names"]]


def resolve_experiment(
    previous: SettingValues,
    edits: SettingValues,
    recorded_defaults: SettingValues,
    origin: Experiment | None = None,
) -> Experiment:
    """Build an experiment from validated settings.

    Each value comes from the first available of `edits`, the `previous` explicit settings,
    `recorded_defaults`, and the current default. A conflicting edit raises `InputError`, whereas a
    conflicting previous setting is dropped.

    `origin` is the experiment being edited. The result inherits its example name, and reuses its problem if
    the data settings are unchanged, because a large table is slow to prepare.
    """
    merged = resolve_activation_conflicts(merge_settings(previous, edits), edits)
    explicit = {}
    for key, setting in SETTINGS.items():
        if key in merged and setting.is_applicable(FIXED_DEFAULTS | merged):
            explicit[key] = merged[key]
        elif setting.precondition and edits.get(key) not in (None, setting.default):
            raise setting.make_conflict_error(edits[key], setting.precondition.reason)

    is_same_problem = origin and all(
        explicit.get(key) is origin.explicit_settings.get(key) for key in PROBLEM_KEYS
    )
    problem = (
        origin.problem
        if origin and is_same_problem
        else make_problem(FIXED_DEFAULTS | {**recorded_defaults, **explicit})
    )
    explicit, softmax_overrides = resolve_softmax(explicit, edits, problem)
    known_values = {**FIXED_DEFAULTS, **recorded_defaults, **explicit, **softmax_overrides}
    if is_untrainable(known_values):
        known_values["max_epochs"] = 0
    known_values["encoding"] = "bipolar" if problem.false_value < 0 else "unipolar"
    values = cast(ResolvedSettings, defaults.derive_defaults(known_values, problem))
    network = config_builder.make_network(values, problem)
    if edits.get("weights") is not None:
        explicit["weights"] = values["weights"] = validate_weights(
            explicit["weights"], network, values["bias"]
        )
    elif "weights" in explicit and not matches_network(explicit["weights"], network):
        del explicit["weights"]
        values["weights"] = None
    if "move_only" not in edits and config_builder.find_move_only_conflict(values, network):
        explicit, values["move_only"] = drop_key(explicit, "move_only"), []
    config = config_builder.make_config(values, problem, network)
    return Experiment(explicit, values, problem, config, origin.example if origin else None)


def resolve_softmax(
    explicit: dict[str, Any], edits: SettingValues, problem: Problem
) -> tuple[dict[str, Any], SettingValues]:
    """Return the `explicit` settings that remain, and the loss that softmax implies if softmax is among them.

    On a conflict, raise `InputError` if softmax is in `edits`, and otherwise drop softmax.
    """
    if explicit.get("output_activation") != "softmax":
        return explicit, {}
    is_new = "output_activation" in edits
    if is_new and "loss" not in edits:
        explicit = drop_key(explicit, "loss")
    conflict = config_builder.find_softmax_conflict(explicit, problem)
    if conflict and is_new:
        raise SETTINGS["output_activation"].make_conflict_error("softmax", conflict)
    return (
        (drop_key(explicit, "output_activation"), {}) if conflict else (explicit, {"loss": "cross_entropy"})
    )


def drop_key(settings: SettingValues, excluded_key: str) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key != excluded_key}


def check_format(version: Any) -> None:
    if version is not None and (type(version) not in (int, float) or version != FORMAT_VERSION):
        raise InputError(
            f"format cannot be {format_value(version)}. "
            f"This version of XOR Lab reads format {FORMAT_VERSION}."
        )


def validate_settings(settings: SettingValues) -> dict[str, Any]:
    """Return `settings` with each value in canonical form. None is kept, and means the default."""
    pairs = [(get_setting(key), value) for key, value in settings.items()]
    return {setting.key: None if value is None else setting.validate(value) for setting, value in pairs}


def get_example_settings(name: str | None) -> dict[str, Any]:
    return {} if name is None else validate_settings(get_example(name)["experiment"])


def merge_settings(previous: SettingValues, edits: SettingValues) -> dict[str, Any]:
    """Return `previous` updated with `edits`, without None values or the settings that `edits` invalidate."""
    changed_keys = {
        key for key, value in edits.items() if value != previous.get(key, FIXED_DEFAULTS.get(key))
    }
    # Giving a seed always selects its random weights, even if the seed is unchanged.
    changed_keys |= {"seed"} if edits.get("seed") is not None else set()
    retained = {
        key: value for key, value in previous.items() if changed_keys.isdisjoint(INVALIDATED_BY.get(key, ()))
    }
    return {key: value for key, value in {**retained, **edits}.items() if value is not None}


def make_problem(values: SettingValues) -> Problem:
    options = ("scale_inputs", "scale_targets", "test_share", "data_seed")
    problem = Problem(load_table(values), 0.0, values["features"], **{key: values[key] for key in options})
    is_bipolar = (values.get("encoding") or defaults.derive_encoding(problem)) == "bipolar"
    return replace(problem, false_value=-1.0) if is_bipolar else problem


def load_table(values: SettingValues) -> Table:
    data: str | Table = values["data"]
    if not isinstance(data, str):
        return data
    if data in POINT_GENERATORS:
        return make_point_dataset(data, values["points"], values["noise"], values["data_seed"])
    return TRUTH_TABLES[data]()
