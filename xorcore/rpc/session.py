"""The state that the worker keeps between requests, and the dispatch of requests to operations."""

from collections.abc import Callable, Collection, Generator, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from ..errors import InputError
from ..experiment import Experiment
from ..experiment.locks import check_locks
from ..experiment.switching import find_reset_settings
from ..history import History
from ..viewmodels.frames import Reply
from ..viewmodels.player import FramePlayer
from ..viewmodels.setup import Setup, describe_setup
from ..viewmodels.snapshot import RunSnapshot
from ..viewmodels.source import EditedRow
from .registry import get_operation

if TYPE_CHECKING:
    from ..multirun import Multirun
    from ..teaching.surface.trajectories import Trajectory
    from ..teaching.surface.viewport import SurfaceViewport


class RunChange(NamedTuple):
    """The result of an operation that replaces the current run. It is applied unless a lock forbids it."""

    experiment: Experiment
    epoch: int = 0
    history: History | None = None  # This is given if part of the run is already trained.
    # These are the labels of the explicit settings that the change resets.
    reset_settings: Sequence[str] = ()
    edited_row: EditedRow | None = None
    keeps_cursor: bool = False  # This is true if the cursor within the next epoch remains valid.


def make_run_change(old: Experiment, new: Experiment, edited_keys: Collection[str]) -> RunChange:
    return RunChange(new, reset_settings=find_reset_settings(old, new, edited_keys))


class RunChangeResult(TypedDict):
    """The reply that the page receives when a `RunChange` is applied."""

    setup: Setup
    at: int
    reset_settings: Sequence[str]
    edited_row: int | None  # If this is set, `setup` holds only this row of the table.
    keeps_cursor: bool


class Job[Report](NamedTuple):
    """The result of an operation that starts a long computation.

    The page receives an id, which it passes to `jobs.advance_job`.
    """

    steps: Generator[Any, None, Any]
    build_report: Callable[[Any], Report]  # It receives the value that `steps` last yielded or returned.


class Session:
    """The current run, the jobs in progress, and the results that later requests refer to."""

    player: FramePlayer  # This is set when the first experiment is opened.

    def __init__(self) -> None:
        self.jobs: dict[int, Job[Any]] = {}
        self.multiruns: list[Multirun] = []  # These are the most recently finished, oldest first.
        self.surface_viewports: dict[int, SurfaceViewport] = {}  # These are the most recent, oldest first.
        self.pinned_trajectories: dict[str, Trajectory] = {}
        self.id_counter = count(1)  # This supplies the ids of jobs and viewports.

    @property
    def history(self) -> History:
        return self.player.history

    @property
    def snapshot(self) -> RunSnapshot:
        return self.player.snapshot

    @property
    def experiment(self) -> Experiment:
        return self.history.experiment

    def handle_request(self, op: str, **arguments: Any) -> Reply:
        """Call the operation `op` with `arguments`, and return its result or its `InputError` as a reply."""
        try:
            return {"ok": self.call_operation(op, **arguments)}
        except InputError as error:
            return {"error": error.format_for("page")}

    def call_operation(self, op: str, locks: Sequence[str] = (), **arguments: Any) -> Any:
        """Call the operation `op` with `arguments`, and return what the page should receive.

        A `RunChange` is checked against the setting keys in `locks`, then applied. A `Job` is stored, and its
        id is returned.
        """
        result = get_operation(op)(self, **arguments)
        if isinstance(result, RunChange):
            if locks:
                check_locks(locks, self.experiment, result.experiment)
            return self.apply_change(result)
        if isinstance(result, Job):
            self.jobs[job_id := next(self.id_counter)] = result
            return job_id
        return result

    def apply_change(self, change: RunChange) -> RunChangeResult:
        history = change.history or History(change.experiment)
        setup = describe_setup(change.experiment, change.edited_row)
        self.player = FramePlayer(history)
        row = change.edited_row.row if change.edited_row else None
        return {
            "setup": setup,
            "at": change.epoch,
            "reset_settings": change.reset_settings,
            "edited_row": row,
            "keeps_cursor": change.keeps_cursor,
        }
