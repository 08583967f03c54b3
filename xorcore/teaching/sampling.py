"""Evenly spaced samples of a table's rows and of a run's epochs."""

from ..engine.training_state import TrainingState
from ..history import History


def sample_rows(count: int, max_count: int) -> range:
    """Return at most `max_count` indices below `count`. The stride is odd, as classes often alternate."""
    return range(0, count, (count - 1) // max_count + 1 | 1)


def sample_states(history: History, max_count: int) -> list[TrainingState]:
    """Return at most `max_count` checkpoints of `history`, and its latest state.

    The stride only doubles as the run grows, so most samples stay the same from one frame to the next.
    """
    states = history.checkpoints[:: 1 << (len(history.checkpoints) // max_count).bit_length()]
    return states if states[-1].epoch == history.latest.epoch else [*states, history.latest]
