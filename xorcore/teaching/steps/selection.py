"""The worked steps of the update at a given epoch and row."""

from ...errors import InputError
from ...formatting import format_count
from ...history import History
from .order import build_step, list_step_keys
from .update import DeltaSign, Step, WorkedUpdate


def build_worked_steps(
    history: History, epoch: int, row: int | None, delta: DeltaSign = "minus"
) -> tuple[str, list[Step]]:
    """Return a title and every step of the update at `epoch` and `row` of `history`.

    Both count from 1. If `row` is None, the first row of the training set is used.
    """
    if epoch < 1:
        raise InputError(f"epoch cannot be {epoch}. Epochs count from 1.")
    state = history.seek(epoch - 1)
    if epoch > 1 and history.has_ended and history.latest.epoch < epoch:
        raise InputError(
            f"epoch cannot be {epoch:,}. This run ends after {format_count(history.latest.epoch, 'epoch')}."
        )
    first_row = int(history.experiment.problem.test_mask.argmin())
    worked = WorkedUpdate(history.experiment, state, first_row if row is None else row - 1, delta_sign=delta)
    return f"Epoch {epoch:,}, row {worked.row + 1}", [
        build_step(worked, key) for key in list_step_keys(worked)
    ]
