"""Adapters that make numpy, math and random accept and return `TracedFloat` values.

Most of numpy supports object arrays. Any other function is called with plain floats, and its result is
recorded with the operation "unknown", so that no verdict depends on it.
"""

import io
import math
import operator
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from .tape import SCALAR_TYPES, StopExecution, Tape, TracedFloat

Function = Callable[..., Any]
TRACE_TIMEOUT_SECONDS = 3.0  # Only a program that does little arithmetic runs this long.
MAX_TRACED_ARRAY_SIZE = 4_000  # A larger array is assumed to be a log or a grid to plot.
FLOAT_TYPES = (float, np.float64, np.float32, np.float16, np.longdouble)
FLOAT_NAMES = ("float", "float64", "float32", "float16", "double", "f", "d", "f4", "f8")
PERMUTING_FUNCTIONS = ("shuffle", "permutation", "permuted", "choice", "choices", "sample")
CREATION_FUNCTIONS = ("zeros_like", "ones_like", "empty_like", "full_like", "full", "linspace", "arange")
SAVE_FUNCTIONS = ("save", "savez", "savez_compressed", "savetxt", "tofile", "dump")
SIGN_UFUNCS = (np.negative, np.positive)


def iter_traced(value: Any) -> Iterator[TracedFloat]:
    """Yield each `TracedFloat` in `value`, which may be a nested list, tuple or object array."""
    if type(value) is TracedFloat:
        yield value
    elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        for item in value.flat if isinstance(value, np.ndarray) else value:
            yield from iter_traced(item)


def is_traced(value: Any) -> bool:
    return next(iter_traced(value), None) is not None


def unwrap_traced(value: Any) -> Any:
    """Return `value` with each `TracedFloat` replaced by a plain float."""
    if type(value) is TracedFloat:
        return value.value
    if type(value) in (list, tuple):
        return type(value)(map(unwrap_traced, value))
    return value.astype(float) if isinstance(value, np.ndarray) and is_traced(value) else value


def is_float_type(value: Any) -> bool:
    if isinstance(value, np.dtype):
        return value.kind == "f"
    return value in FLOAT_NAMES if isinstance(value, str) else any(value is kind for kind in FLOAT_TYPES)


def apply_elementwise(function: Function, *arrays: Any) -> Any:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


class LibraryAdapter:
    """Implements the hooks that `TracingTransformer` inserts, and records their operations on `tape`."""

    def __init__(self, tape: Tape) -> None:
        self.tape, self.deadline = tape, perf_counter() + TRACE_TIMEOUT_SECONDS
        self.builtin_overrides: dict[str, Function] = {
            "float": self.as_float,
            "max": partial(self.select_extreme, max),
            "min": partial(self.select_extreme, min),
            "map": lambda function, *items, strict=False: map(self.adapt(function), *items, strict=strict),
            "isinstance": lambda value, kinds: isinstance(
                np.float64(value.value) if type(value) is TracedFloat else value, kinds
            ),
            "type": lambda *values: float if type(values[0]) is TracedFloat else type(*values),
            "open": open_unless_writing,
        }
        self.numpy_overrides: dict[str, Function] = {
            "maximum": partial(apply_elementwise, partial(self.select_extreme, max)),
            "minimum": partial(apply_elementwise, partial(self.select_extreme, min)),
            "fmax": partial(apply_elementwise, partial(self.select_extreme, max)),
            "clip": self.clip,
            "where": self.select_where,
            "round": self.round,
            "around": self.round,
            "nan_to_num": lambda values, **_: values,
        }

    def trace(self, value: Any, operation: str = "constant", *operands: TracedFloat) -> Any:
        """Return `value` with each float in it recorded as the result of `operation` on `operands`."""
        if isinstance(value, float | np.floating):
            return self.tape.record(operation, float(value), *operands)
        if type(value) is tuple:
            return tuple(self.trace(item, operation, *operands) for item in value)
        if isinstance(value, np.ndarray) and value.dtype.kind == "f":
            objects = value.astype(object)
            if value.size <= MAX_TRACED_ARRAY_SIZE:
                objects.flat[:] = [self.tape.record(operation, float(item), *operands) for item in value.flat]
            return objects
        return value

    def check_deadline(self) -> bool:
        """Raise `StopExecution` if the tape is full or the timeout has expired, and otherwise return True."""
        if self.tape.is_full or perf_counter() > self.deadline:
            raise StopExecution
        return True

    def adapt(self, function: Any) -> Any:
        """Return a replacement for `function` that supports traced values, or `function` if it needs none."""
        self.check_deadline()
        owner = getattr(function, "__self__", None)
        module_name = (
            getattr(function, "__module__", None) or type(function if owner is None else owner).__module__
        )
        name = getattr(function, "__name__", "")
        if not isinstance(module_name, str):
            return function
        if module_name in ("builtins", "io", "_io"):
            return self.builtin_overrides.get(name, function)
        if (
            module_name == "random"
            or module_name.startswith("numpy.random")
            or type(owner).__module__ == "random"
        ):
            return function if name in PERMUTING_FUNCTIONS else partial(self.call_random, function)
        if module_name == "math":
            return partial(self.call_math, function)
        if module_name.partition(".")[0] == "numpy" or isinstance(function, np.vectorize):
            if isinstance(owner, np.ndarray) and name in ("clip", "round"):
                return partial(self.call_numpy, getattr(np, name), name, owner)
            return self.as_float if is_float_type(function) else partial(self.call_numpy, function, name)
        return function

    def call_random(self, function: Function, /, *args: Any, **options: Any) -> Any:
        return self.trace(
            function(*unwrap_traced(args), **{key: unwrap_traced(options[key]) for key in options}), "random"
        )

    def call_math(self, function: Function, /, *args: Any, **options: Any) -> Any:
        name = function.__name__
        if name in ("fsum", "pow", "prod", "sumprod"):
            equivalents: dict[str, Function] = {"fsum": sum, "pow": operator.pow, "prod": math.prod}
            return equivalents.get(name, lambda a, b: sum(map(operator.mul, a, b, strict=False)))(
                *args, **options
            )
        numbers = [value.item() if isinstance(value, np.ndarray) else value for value in args]
        result = function(*unwrap_traced(numbers), **options)
        return self.trace(result, name, *iter_traced(numbers)) if is_traced(numbers) else self.trace(result)

    def call_numpy(self, function: Function, name: str, /, *args: Any, **options: Any) -> Any:
        """Call the numpy `function` on object arrays if possible, and otherwise on plain floats."""
        if name in SAVE_FUNCTIONS:
            return None
        if function is np.vectorize:
            return np.vectorize(self.adapt(args[0]), otypes=[object])
        all_arguments = [getattr(function, "__self__", None), *args, *options.values()]
        if not is_traced(all_arguments):
            return self.trace(function(*args, **options))
        if name not in CREATION_FUNCTIONS:
            try:
                result = self.call_on_object_arrays(function, name, args, options)
                if not isinstance(result, SCALAR_TYPES) and not is_float_type(getattr(result, "dtype", None)):
                    return result
            except TypeError, AttributeError, ValueError:
                pass
        if isinstance(all_arguments[0], np.ndarray):
            function = getattr(unwrap_traced(all_arguments[0]), name)
        result = function(*unwrap_traced(args), **{key: unwrap_traced(options[key]) for key in options})
        if name in CREATION_FUNCTIONS:
            return self.trace(result)
        return self.trace(result, "unknown", max(iter_traced(all_arguments), key=lambda node: node.index))

    def call_on_object_arrays(
        self, function: Function, name: str, args: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        if name in self.numpy_overrides:
            return self.numpy_overrides[name](*args, **options)
        if isinstance(function, np.ufunc) and "d->d" in function.types and function not in SIGN_UFUNCS:
            return apply_elementwise(partial(self.tape.apply, function), *args, **options)
        if name == "heaviside":
            return self.trace(function(*unwrap_traced(args)))
        return function(
            *(object if is_float_type(value) else value for value in args),
            **{key: object if is_float_type(value) else value for key, value in options.items()},
        )

    def as_float(self, value: Any = 0.0) -> Any:
        if not is_traced(value):
            return self.trace(np.array(value, dtype=float)[()] if np.ndim(value) else float(value))
        return value.item() if isinstance(value, np.ndarray) and value.size == 1 else np.array(value)[()]

    def trace_selection(self, choice: Any, *candidates: Any) -> Any:
        """Return `choice`, linked to the first computed node of `candidates` if `choice` is a constant.

        This preserves the dependency of a clamped value, such as a ReLU's 0, on the value that it replaces.
        """
        computed = [node for node in candidates if type(node) is TracedFloat and node.operands]
        if (
            computed
            and not (type(choice) is TracedFloat and choice.operands)
            and isinstance(choice, (TracedFloat, *SCALAR_TYPES))
        ):
            return self.tape.record("limit", float(choice), computed[0])
        return choice

    def select_extreme(self, selector: Function, /, *args: Any, **options: Any) -> Any:
        candidates = args[0] if len(args) == 1 and isinstance(args[0], list | tuple) else args
        return self.trace_selection(selector(*args, **options), *candidates)

    def clip(self, values: Any, a_min: Any = None, a_max: Any = None, **options: Any) -> Any:
        limits = {"maximum": options.get("min", a_min), "minimum": options.get("max", a_max)}
        for name, limit in limits.items():
            values = values if limit is None else self.numpy_overrides[name](values, limit)
        if "out" in options:
            options["out"][...] = values
        return values

    def round(self, values: Any, decimals: int = 0) -> Any:
        return apply_elementwise(lambda value: round(value, decimals), values)

    def select_where(self, condition: Any, *choices: Any) -> Any:
        """Implement `np.where` for traced `choices`."""
        if not choices:
            return np.where(condition)
        return apply_elementwise(
            lambda is_true, a, b: self.trace_selection(a if is_true else b, a, b), condition, *choices
        )

    def trace_branch_zero(self, value: Any) -> Any:
        """Trace `value`, the 0 in `z if z > 0 else 0`, as depending on the node that was just tested."""
        tested_node = self.tape.last_nonpositive
        return self.trace(value) if tested_node is None else self.tape.record("limit", 0.0, tested_node)

    def trace_masked_zeros(self, old: Any) -> Any:
        """Return the zeros to assign in `z[z < 0] = 0`, each depending on its element of `old`."""
        return (
            apply_elementwise(partial(self.trace_selection, 0), old)
            if isinstance(old, np.ndarray) and is_traced(old)
            else 0
        )

    def record_alias(self, value: Any) -> Any:
        """Record the line that assigns `value` to another name, and return `value`.

        A line such as `delta = error` creates no node, but its missing operation may be the mistake.
        """
        if type(value) is TracedFloat or (
            isinstance(value, np.ndarray) and value.size <= MAX_TRACED_ARRAY_SIZE
        ):
            line = self.tape.get_current_site()[-1].line
            for node in iter_traced(value):
                self.tape.alias_lines.setdefault(node.index, set()).add(line)
        return value


def open_unless_writing(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
    """Open `file` for reading, or return an in-memory file if `mode` writes.

    The untraced run has already written the program's files.
    """
    if set(mode) & set("wax+"):
        return io.BytesIO() if "b" in mode else io.StringIO()
    return open(file, mode, *args, **options)  # noqa: PTH123
