"""Long computations, written as generators that yield every few milliseconds so that the page can draw."""

from collections.abc import Callable, Generator

type Task[Result] = Generator[None, None, Result]


def run_to_completion[Progress, Result](
    task: Generator[Progress, None, Result], on_progress: Callable[[Progress], object] = lambda progress: None
) -> Result:
    """Run `task` to its end and return its result, calling `on_progress` with each value that it yields."""
    while True:
        try:
            progress = next(task)
        except StopIteration as stop:
            result: Result = stop.value
            return result
        on_progress(progress)


def yield_progress[Progress, Result](
    progress: Progress, task: Task[Result]
) -> Generator[Progress, None, Result]:
    """Run `task` and return its result, yielding the constant `progress` before each of its steps."""
    while True:
        yield progress
        try:
            next(task)
        except StopIteration as stop:
            result: Result = stop.value
            return result
