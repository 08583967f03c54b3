"""Validation and creation of multiruns from an experiment and its variations."""

from collections.abc import Sequence

from ..errors import InputError
from ..experiment import Experiment
from ..experiment.config_builder import check_cost
from ..experiment.setting_types import Integer
from ..experiment.settings import NAMES, SEED, Setting, SettingValues
from .results import Multirun
from .variants import make_variant

RUNS = Setting("runs", "Runs", Integer(1, 10_000), 1_000, "How many seeds to train from.")
MAX_VARIATIONS = 12


def create_multiruns(
    experiment: Experiment, runs: int, variations: Sequence[SettingValues] = ({},)
) -> list[Multirun]:
    """Return an untrained multirun of `runs` seeds for each of the `variations` of `experiment`.

    All validation happens here, so that training raises no `InputError`.
    """
    runs = RUNS.validate(runs)
    if not 1 <= len(variations) <= MAX_VARIATIONS:
        raise InputError(f"A comparison takes 1 to {MAX_VARIATIONS} settings, not {len(variations):,}.")
    multiruns = []
    for edits in variations:
        variant_experiment = make_variant(experiment, edits)
        if not variant_experiment.network.can_learn:
            raise InputError(
                "This network cannot be trained from any initial weights: "
                "backpropagation needs a derivative, and a step function's is 0."
            )
        check_cost(variant_experiment.config, runs * len(variations))
        if variant_experiment.values["seed"] + runs - 1 > SEED.high:
            raise InputError(
                t"{NAMES['seed']} cannot be {variant_experiment.values['seed']:,} here. "
                t"Each of the {runs:,} runs takes the next seed, "
                t"so it must be {SEED.high - runs + 1:,} or less."
            )
        multiruns.append(Multirun(variant_experiment, runs, edits))
    return multiruns
