"""Operations for the Hidden space and Weights panels."""

from ..viewmodels.hidden_space import HiddenSpace, describe_hidden_space
from ..viewmodels.weight_history import WeightHistory, describe_weight_history
from .registry import operation
from .session import Session


@operation
def get_hidden_space(session: Session, pair: list[int], output: int) -> HiddenSpace:
    return describe_hidden_space(session.snapshot, pair, output)


@operation
def get_weight_history(session: Session, unit: list[int]) -> WeightHistory:
    return describe_weight_history(session.snapshot, unit)
