"""Export a run as a Python program that calls the library."""

from ..engine.training_state import TrainingState
from ..experiment import SETTINGS, Experiment
from ..experiment.structured_types import WEIGHT
from ..experiment.weights import to_nested_weights
from ..formatting import INDENT, format_python_literal

NETWORK_TEMPLATE = """
# The page's own network at epoch {epoch:,}. A limit of 0 epochs leaves its weights as they are.
weights = {weights}
network = xorcore.train(**dict(settings, weights=weights, changes=None, max_epochs=0))
print("The page's network gives", network.outputs)
"""
RETRAIN_SOURCE = """
# Machines round the last bit differently, and an unstable run magnifies that.
run = xorcore.train(**settings)
print("Trained again, which may drift from the page:", run.verdict.message)
"""


def to_python(experiment: Experiment, state: TrainingState) -> str:
    """Return a program that evaluates the weights in `state` and then trains `experiment` again.

    The derived defaults are written out, so that the run is reproducible after a default changes.
    """
    lines = ""
    for key, setting in SETTINGS.items():
        is_derived = key in experiment.derived and setting.is_applicable(experiment.values)
        if key in ("data", "seed") or key in experiment.explicit_settings or is_derived:
            comment = "  # automatic" if is_derived else ""
            lines += f"{INDENT}{key}={format_python_literal(experiment.get_value(key), INDENT)},{comment}\n"
    network_source = NETWORK_TEMPLATE.format(
        epoch=state.epoch, weights=format_python_literal(to_nested_weights(experiment.network, state.weights))
    )
    if abs(state.weights).max() > WEIGHT.high:
        network_source = (
            "\n# The page's weights are overflowing, and are too large to initialise a network.\n"
        )
    return f"import xorcore\n\nsettings = dict(\n{lines})\n{network_source}{RETRAIN_SOURCE}"
