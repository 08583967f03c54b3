"""Train towards the point that the page requests, in short time slices, and describe it as a frame."""

from collections.abc import Callable
from time import perf_counter

from ..engine.execution import epochs
from ..history import History
from ..teaching.steps import DELTA_SIGNS, get_worked_epoch
from .frames import Frame, FrameOptions, Reply, describe_frame
from .positions import EpochCursor, EpochReplay
from .snapshot import RunSnapshot

LAST_UPDATE: EpochCursor = {"row_offset": -1, "phase": -1, "is_default": True}


class FramePlayer:
    """Moves through one run's history. `snapshot` is the point that the latest frame describes."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.snapshot = RunSnapshot(history, history.seek(0))
        self.replay: EpochReplay | None = None
        self.frame_seconds = 0.0  # This is how long the latest frame took to describe.

    def get_frame(
        self,
        epoch: int,
        options: FrameOptions,
        budget: float,
        displayed_epoch: int | None = None,
        run_subscriptions: Callable[[], dict[str, Reply]] = dict,
    ) -> Frame | float:
        """Train towards `epoch`, move `snapshot` to the point reached, and return its frame.

        Args:
            epoch: The epoch to reach. With `options["cursor"]`, the goal is that point in the next epoch.
            options: What the frame should show.
            budget: The approximate time to spend on training, in milliseconds.
            displayed_epoch: The epoch that the page already shows, if any.
            run_subscriptions: Returns the frame's `subscriptions`. It is called after `snapshot` has moved.

        Returns:
            The frame. If training is still at `displayed_epoch`, or has not yet reached the cursor within
            its epoch, the result is instead the completed fraction of that epoch.
        """
        history, replay = self.history, self.replay
        # If describing a frame is slow, spend as long on training as on that, up to 50 ms.
        seconds = max(budget / 1000, min(self.frame_seconds, 0.05))
        is_replayed = replay is not None and replay.start.epoch == epoch
        state = (
            replay.start if replay and is_replayed and "cursor" in options else history.seek(epoch, seconds)
        )
        has_ended = history.has_ended and state.epoch == history.latest.epoch
        if "cursor" in options and (state.epoch == epoch or has_ended):
            use_last_update = has_ended and state.epoch and options["cursor"].get("is_default")
            target_options: FrameOptions = (
                {"cursor": LAST_UPDATE, "delta": options.get("delta", "minus")}
                if use_last_update
                else options
            )
            snapshot_or_progress = self.seek_within_epoch(
                get_worked_epoch(history, state.epoch), target_options, seconds
            )
            if isinstance(snapshot_or_progress, float):
                return snapshot_or_progress
            self.snapshot = snapshot_or_progress
        elif state.epoch == displayed_epoch and not has_ended:
            return history.epoch_progress
        else:
            self.snapshot = self.snapshot.move_to_state(state)
        self.snapshot.selected_element = options.get("selected")
        start_time = perf_counter()
        frame = describe_frame(self.snapshot, options)
        frame["subscriptions"] = run_subscriptions()
        self.frame_seconds = perf_counter() - start_time
        return frame

    def seek_within_epoch(self, epoch: int, options: FrameOptions, seconds: float) -> RunSnapshot | float:
        """Return the snapshot at `options["cursor"]`, in the epoch that follows `epoch` completed ones.

        Its state is always one that training passes through: just before the row's update, or just after it.
        If `seconds` is too short to get there, return the completed fraction of the epoch instead.
        """
        history, replay, cursor = self.history, self.replay, options["cursor"]
        deadline = perf_counter() + seconds
        if replay is None or replay.start.epoch != epoch:
            start = history.seek(epoch, seconds)
            if start.epoch < epoch:
                return history.epoch_progress
            replay = self.replay = EpochReplay(history, start)
        row = options.get("row", None if "row_offset" in cursor else history.experiment.problem.sample_row)
        row_offset = replay.find_row_offset(cursor, row)
        if row_offset is None:
            reason = f"Row {(row or 0) + 1} is in the test set, so no update uses it. Choose a training row."
            return self.snapshot.move_to_state(replay.start, no_position_reason=reason)
        state = replay.seek_batch_start(row_offset, deadline)
        if state.row + replay.config.batch_size <= row_offset:
            return state.row / len(replay.order)

        position = replay.resolve_position(state, row_offset, cursor)
        position.worked.sign = DELTA_SIGNS[options.get("delta", "minus")]
        end = state.row + len(position.worked.batch)
        if position.worked.is_finite:
            if not position.is_update_applied:
                return self.snapshot.move_to_state(state, position)
            if end < len(replay.order):
                return self.snapshot.move_to_state(replay.seek_batch_start(end, deadline), position)
            if (
                history.has_ended and not history.latest.epoch
            ):  # A run of zero epochs shows what its first epoch would do.
                return self.snapshot.move_to_state(epochs.advance(replay.config, state), position)
        # The epoch is complete, and only the history knows its outcome.
        state = history.seek(epoch + 1, seconds)
        if state.epoch == epoch and not (history.has_ended and state is history.latest):
            return history.epoch_progress
        if state.epoch > epoch and position.worked.is_finite:
            return self.snapshot.move_to_state(state, position)
        reason = "The numbers overflow in this update, so there is no arithmetic to show."
        return self.snapshot.move_to_state(state, no_position_reason=reason)
