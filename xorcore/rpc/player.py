"""Operations that train the current run in short time slices, and return its frames."""

from typing import Any

from ..viewmodels.frames import Frame, FrameOptions, Reply
from .registry import operation
from .session import Session


@operation
def get_frame(
    session: Session,
    epoch: int,
    view: FrameOptions,
    budget: float = 12,
    displayed_epoch: int | None = None,
    subscriptions: dict[str, dict[str, Any]] | None = None,
) -> Frame | float:
    """Return the result of `FramePlayer.get_frame`, with `view` as its options.

    `subscriptions` maps the names of further operations to their arguments. Each is called at the frame's
    point in the run, so that the open panels agree with the frame.
    """

    def run_subscriptions() -> dict[str, Reply]:
        return {
            op: session.handle_request(op, **arguments) for op, arguments in (subscriptions or {}).items()
        }

    return session.player.get_frame(epoch, view, budget, displayed_epoch, run_subscriptions)


@operation
def train_ahead(session: Session, epoch: int, budget: float) -> None:
    """Train towards `epoch` for about `budget` milliseconds, while the page draws the previous frame."""
    session.history.seek(epoch, budget / 1000)
