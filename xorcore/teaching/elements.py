"""An experiment's weights by their element ids, which the page uses. `engine.addresses` defines the ids."""

from ..engine.addresses import WeightAddress
from ..experiment import Experiment


def get_weight_indices(experiment: Experiment) -> dict[str, int]:
    """Return the index in the weight array of each weight of `experiment`, keyed by element id."""
    network = experiment.network
    return {
        WeightAddress(layer, unit, source).format(): int(block[source, unit])
        for layer, block in enumerate(network.get_weight_indices(), 1)
        for unit in range(network.sizes[layer])
        for source in range(network.sizes[layer - 1] + experiment.has_bias)
    }


def list_trainable_elements(experiment: Experiment) -> list[str]:
    """Return the element ids of the weights in the `move_only` setting of `experiment`."""
    return [WeightAddress.from_setting(entry).format() for entry in experiment.values["move_only"]]
