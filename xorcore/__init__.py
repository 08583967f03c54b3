"""XOR Lab's core: train small networks, and see why they learn or do not."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError

__version__ = "0.1.0"
__all__ = ["Crowd", "InputError", "Run", "check", "compare", "crowd", "train"]

if TYPE_CHECKING:
    from .api.multirun import Crowd, compare, crowd
    from .api.program import check
    from .api.run import Run, train
else:
    _MODULE_BY_NAME = {
        "Crowd": ".api.multirun",
        "compare": ".api.multirun",
        "crowd": ".api.multirun",
        "check": ".api.program",
        "Run": ".api.run",
        "train": ".api.run",
    }

    def __getattr__(name: str) -> object:
        """Import the public `name` on first use. The page needs none of them, and imports delay its start."""
        if name not in _MODULE_BY_NAME:
            raise AttributeError(f"module 'xorcore' has no attribute {name!r}")
        return getattr(import_module(_MODULE_BY_NAME[name], __name__), name)

    def __dir__() -> list[str]:
        return __all__
