"""The environment of a checked program: seeded random generators, and stubs for plotting and sleeping."""

import builtins
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from itertools import count
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ...engine.activations import ACTIVATIONS

SEED = 1
RNG_STATE_ACCESSORS = {"random": ("getstate", "setstate"), "numpy.random": ("get_state", "set_state")}
PLOTTING_MODULES = ("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "IPython")
FRAMEWORKS = (
    "torch",
    "tensorflow",
    "keras",
    "jax",
    "theano",
    "mxnet",
    "paddle",
    "chainer",
    "pybrain",
    "tflearn",
)


class NullObject:
    """A stub for plotting objects that accepts any attribute access, call or indexing."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return ["figure", "plot", "scatter", "show", "title", "xlabel", "ylabel", "legend", "grid"]
        if name.startswith("__"):
            raise AttributeError(name)
        return create_subplots if name == "subplots" else self

    def __call__(self, *args: Any, **options: Any) -> NullObject:
        return self

    __getitem__ = __setitem__ = __enter__ = __add__ = __call__

    def __exit__(self, *details: object) -> None:
        return None

    def __iter__(self) -> Iterator[NullObject]:
        return iter([self])  # This supports `line, = plot(…)`.


def create_subplots(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[NullObject, Any]:
    """Return a stub figure and stub axes, in the shape that `matplotlib.pyplot.subplots` returns."""
    axes = np.empty((nrows, ncols), dtype=object)
    axes.fill(NullObject())
    return NullObject(), axes.squeeze()[()]


class ProgressBarStub(NullObject):
    def __init__(self, iterable: Any = (), *args: Any, **options: Any) -> None:
        self.items: Iterable[Any] = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)


class MissingModule:
    """A stub for a module that is not installed. It raises only when used, since many imports are unused."""

    def __init__(self, error: ModuleNotFoundError) -> None:
        self.__error = error

    def __getattr__(self, name: str) -> MissingModule:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **options: Any) -> Any:
        raise self.__error.with_traceback(None)

    __mro_entries__ = __iter__ = __len__ = __getitem__ = __float__ = __index__ = __format__ = __call__
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __matmul__ = __rmatmul__ = __call__


def make_module_stubs() -> dict[str, Any]:
    timestamps = count(1e9, 0.001)
    # The clock is deterministic, because programs use the time as a random seed.
    clock = ModuleType("time")
    vars(clock).update(vars(time), sleep=NullObject(), time=lambda: next(timestamps))
    tqdm_stub = SimpleNamespace(tqdm=ProgressBarStub, trange=lambda *args, **_: ProgressBarStub(range(*args)))
    tqdm_stub.auto = tqdm_stub.notebook = tqdm_stub
    return dict.fromkeys(PLOTTING_MODULES, NullObject()) | {"tqdm": tqdm_stub, "time": clock}


def make_importer(guarded: set[str]) -> Callable[..., Any]:
    """Return an `__import__` function that substitutes stubs.

    A missing module in `guarded` raises at once, because the program handles that error itself.
    """
    modules = make_module_stubs()
    # Many programs use scipy only for its sigmoid function, `expit`.
    special = SimpleNamespace(expit=lambda z: ACTIVATIONS["logistic"].function(np.asanyarray(z)))
    scipy = SimpleNamespace(special=special)

    def import_with_stubs(
        name: str, global_scope: Any = None, local_scope: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        package = name.partition(".")[0]
        if name == "scipy.special" and set(fromlist or ()) <= {"expit"}:
            return special if fromlist else scipy
        if name == "scipy" and set(fromlist or ()) <= {"special"}:
            return scipy
        if package in modules and not level:
            return modules[package]
        try:
            if package in FRAMEWORKS or name == "sklearn.neural_network":
                raise ModuleNotFoundError(f"No module named {package!r}", name=package)
            return builtins.__import__(name, global_scope, local_scope, fromlist, level)
        except ModuleNotFoundError as error:
            if name in guarded or "*" in (fromlist or ()):
                raise
            return MissingModule(error)

    return import_with_stubs


@contextmanager
def patch_attribute(owner: Any, name: str, value: Any) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


def wrap_with_seed(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return a wrapper that passes `SEED` to `function` when the caller gives no seed."""

    def call_seeded(seed: Any = None, *args: Any, **options: Any) -> Any:
        explicit_seed = options.pop("a", seed)
        return function(SEED if explicit_seed is None else explicit_seed, *args, **options)

    call_seeded.__module__ = "random"
    return call_seeded


@contextmanager
def patch_environment(output: Any, stdin: Any) -> Iterator[None]:
    """Redirect the standard streams to `output` and `stdin` and seed the generators, until the block ends."""
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(np.errstate(all="ignore"))
        stack.enter_context(np.printoptions())
        streams = {"stdout": output, "stderr": output, "stdin": stdin, "argv": ["program.py"]}
        for name, value in streams.items():
            stack.enter_context(patch_attribute(sys, name, value))
        for module, (get_state, set_state) in RNG_STATE_ACCESSORS.items():
            with suppress(ImportError):
                # A dynamic import keeps the module out of the page's first download.
                rng_module = import_module(module)
                stack.callback(getattr(rng_module, set_state), getattr(rng_module, get_state)())
                rng_module.seed(SEED)
                for name in {"seed", "default_rng", "RandomState", "Random"} & vars(rng_module).keys():
                    stack.enter_context(
                        patch_attribute(rng_module, name, make_seeded_factory(getattr(rng_module, name)))
                    )
        yield


def make_seeded_factory(factory: Any) -> Any:
    """Return a version of the function or class `factory` whose default seed is `SEED`."""
    if not isinstance(factory, type):
        return wrap_with_seed(factory)

    def init_seeded(self: Any, seed: Any = None) -> None:
        factory.__init__(self, SEED if seed is None else seed)  # type: ignore[misc]

    return type(factory.__name__, (factory,), {"__init__": init_seeded, "__module__": factory.__module__})
