"""`xorcore.crowd` and `xorcore.compare`: train one experiment from many seeds."""

from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from ..experiment.keywords import from_keywords
from ..experiment.settings import SettingValues
from ..formatting import format_value
from ..history import History
from ..multirun import RUNS, Multirun, create_multiruns, train_multiruns
from ..tasks import run_to_completion
from .run import Run


class Crowd(Multirun):
    """The results of training one experiment from consecutive seeds, as `crowd` and `compare` return them."""

    def run(self, seed: int) -> Run:
        """Train `seed` again on its own, and return its `Run`. The result is identical, bit for bit."""
        return Run(History(self.experiment.apply_live_edits({"seed": seed})))

    def __repr__(self) -> str:
        return f"<Crowd: {self.message}>"


def compare(variations: Sequence[SettingValues], runs: int = RUNS.default, **settings: Any) -> list[Crowd]:
    """Train several variations of one experiment from the same seeds, and return a `Crowd` for each.

    Args:
        variations: The settings that differ, such as `[{"hidden": [2]}, {"hidden": [4]}]`.
        runs: The number of seeds for each variation.
        settings: The settings that the variations share, as `train` takes them.
    """
    if not isinstance(variations, list | tuple) or not all(isinstance(edits, dict) for edits in variations):
        raise InputError(
            f"variations is {format_value(variations)}, but must be a list of settings, "
            'such as [{"hidden": [2]}, {"hidden": [4]}].'
        )
    experiment, _ = from_keywords(settings)
    crowds = [
        Crowd(multirun.experiment, multirun.runs, multirun.edits)
        for multirun in create_multiruns(experiment, runs, variations)
    ]
    run_to_completion(train_multiruns([*crowds]))
    return crowds


def crowd(runs: int = RUNS.default, **settings: Any) -> Crowd:
    """Train one experiment from `runs` consecutive seeds, starting at its own, and return the results.

    `settings` are as `train` takes them, except that `weights` is ignored.
    """
    return compare([{}], runs, **settings)[0]
