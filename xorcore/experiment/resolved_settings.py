"""The static type of an experiment's settings once defaults are applied. `settings.py` declares them."""

from typing import Any, Literal, TypedDict

from ..problems.table import Table


class ResolvedSettings(TypedDict):
    """The value of every setting. A test checks these keys and types against the declared settings."""

    data: str | Table
    points: int
    noise: float
    test_share: float
    data_seed: int
    features: list[str]
    scale_inputs: bool
    scale_targets: bool
    encoding: Literal["unipolar", "bipolar"]
    hidden: list[int]
    activation: str | list[str]
    output_activation: str
    bias: Literal["learned", "frozen", "none"]
    slope: Literal["matched", "unipolar"]
    optimizer: str
    learning_rate: float
    momentum: float
    batch_size: int | Literal["all"]
    shuffle: bool
    loss: str
    l1: float
    l2: float
    move_only: list[list[int]]
    init: str
    init_range: float
    seed: int
    weights: list[list[list[float]]] | None
    max_error: float
    goal_for: Literal["each", "total"]
    max_epochs: int
    patience: int
    changes: list[dict[str, Any]]
