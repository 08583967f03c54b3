"""The operation that returns the data for the fit chart."""

from ..viewmodels.fit import FitView, describe_fit
from .registry import operation
from .session import Session


@operation
def get_fit(session: Session, output: int, on_test: bool) -> FitView:
    return session.snapshot.get_cached(
        "fit", (output, on_test), lambda: describe_fit(session.snapshot, output, on_test)
    )
