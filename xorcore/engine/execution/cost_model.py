"""Cost estimates, with which training pauses every few milliseconds so that the page can respond.

The unit of cost is one weight on one row of one network. Costs are counted, never timed, so results repeat.
"""

from ..levenberg_marquardt import compute_lm_step
from ..training_state import TrainingConfig, TrainingState

SLICE_BUDGET = 500_000  # This takes a few milliseconds.
UPDATE_OVERHEAD = 5_000  # The fixed cost of an update.
LM_OVERHEAD_FACTOR = 11  # Levenberg-Marquardt's fixed cost, relative to that of the other methods.
MAX_IDLE_COST = UPDATE_OVERHEAD // 4  # The limit for each update on networks that have ended.
MAX_TAPED_COST = 100_000  # For a costlier update, a tape saves little time and holds much memory.


def estimate_method_cost(config: TrainingConfig, row_count: int) -> int:
    """Return the cost of `config.method` for one network on `row_count` rows, without the fixed overhead."""
    weight_count, output_count = config.network.weight_count, config.network.sizes[-1]
    if config.method.update is compute_lm_step:
        return row_count * output_count * weight_count * (4 + weight_count // 8) + weight_count**3 // 4
    return row_count * weight_count


def estimate_update_cost(config: TrainingConfig) -> int:
    """Return one network's update cost under `config`, in weight-row operations."""
    return estimate_method_cost(config, config.batch_size)


def find_slice_end(config: TrainingConfig, state: TrainingState, until_row: int) -> int:
    """Return the exclusive end row of the slice that starts at `state.row`.

    It is `until_row`, unless `SLICE_BUDGET` runs out or a change in `config.changes` is due before that row.
    """
    update_count = max(1, SLICE_BUDGET // (UPDATE_OVERHEAD + state.weights.size * config.batch_size))
    stop = min(until_row, state.row + update_count * config.batch_size)
    for row in config.changes.get(state.epoch, ()):
        if state.row < row < stop:
            stop = row
    return stop


def estimate_epoch_cost(config: TrainingConfig, network_count: int) -> int:
    """Return the cost of one epoch of `config` for `network_count` networks, including the fixed overhead."""
    update_overhead = UPDATE_OVERHEAD * len(config.network.activation_functions) // 2
    overhead_factor = LM_OVERHEAD_FACTOR if config.method.update is compute_lm_step else 1
    fixed_cost = (config.updates_per_epoch * overhead_factor + 1) * update_overhead
    return fixed_cost + network_count * estimate_method_cost(config, len(config.inputs))
