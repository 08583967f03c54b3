"""Recording the numpy calls that a function makes, to replay them on new values.

Much of an update's time goes on Python, views and allocations, which are the same at every update. A tape
keeps only the arithmetic, in the same order, and writes each result into a preallocated array. Its results
are therefore bit-identical to the function's. An unsupported operation, such as a branch on a value, raises.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ..arrays import Array

Call = tuple[Callable[..., Any], tuple[Any, ...]]

WARMUP_CALLS = 32  # After this many calls, a tape would have saved more time than it takes to record.
ADDITIVE_UFUNCS = (np.add, np.subtract, np.subtract.reduce)


class TapedFunction:
    """A function of arrays that records one tape for each combination of argument shapes.

    An argument is an array, or a tuple or a dict of arrays. The next call can overwrite the result.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.warmup_calls_left = function, WARMUP_CALLS
        self.tapes: dict[object, Tape] = {}

    def __call__(self, *arguments: Any) -> Any:
        if self.warmup_calls_left:
            self.warmup_calls_left -= 1
            return self.function(*arguments)
        flat_arguments = flatten_arguments(arguments)
        shapes = tuple([getattr(leaf, "shape", leaf) for leaf in flat_arguments])
        if tape := self.tapes.get(shapes):
            tape.replay(flat_arguments)
        else:
            tape = self.tapes[shapes] = Tape(self.function, arguments)
        return tape.result


class Tape:
    """The recorded numpy calls of one function call, with their input buffers and their `result`."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        """Record `function` by calling it on traced copies of `arguments`."""
        recorder = Recorder()
        traced_arguments = map_tree(lambda array: TracedArray(np.array(array), recorder), arguments)
        self.result, self.calls = unwrap_tree(function(*traced_arguments)), recorder.calls
        self.inputs = [
            (index, leaf.array)
            for index, leaf in enumerate(flatten_arguments(traced_arguments))
            if isinstance(leaf, TracedArray) and leaf.is_used
        ]

    def replay(self, flat_arguments: list[Any]) -> None:
        """Copy `flat_arguments` into the input buffers and repeat the calls, which overwrites `result`."""
        for index, array in self.inputs:
            array[...] = flat_arguments[index]
        for call, arguments in self.calls:
            call(*arguments)


class Recorder:
    """The calls recorded so far, and a pool of free buffers."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self._buffer_pool: dict[object, list[Array]] = defaultdict(list)

    def get_free_buffers(self, array: Array) -> list[Array]:
        """Return the mutable list of free buffers with the layout of `array`. Reuse keeps a tape small."""
        return self._buffer_pool[array.shape, array.strides, array.dtype]

    def store_result(self, result: Array) -> TracedArray:
        """Return a traced array with the values of `result`, in a free buffer if there is one."""
        array = free_buffers.pop() if (free_buffers := self.get_free_buffers(result)) else result
        array[...] = result
        return TracedArray(array, self)


class TracedArray(NDArrayOperatorsMixin):
    """A proxy for an array, which reports each operation to `recorder`. A view keeps its `base` alive."""

    def __init__(self, array: Array, recorder: Recorder, base: TracedArray | None = None) -> None:
        self._array, self.shape, self.recorder, self.base = array, array.shape, recorder, base
        self.is_used = False

    def __del__(self) -> None:
        if self.base is None:
            self.recorder.get_free_buffers(self._array).append(self._array)

    @property
    def array(self) -> Array:
        self.is_used = True
        return self._array

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> TracedArray:
        call = ufunc if method == "__call__" else getattr(ufunc, method)
        arguments = [operand.array if isinstance(operand, TracedArray) else operand for operand in inputs]
        if "out" in options:
            result: TracedArray = options.pop("out")[0]
            call(*arguments, out=result.array, **options)
        else:
            result = self.recorder.store_result(np.asarray(call(*arguments, **options)))
        self.recorder.calls.append(optimize_call(call, inputs, result, options))
        return result

    def __array_function__(self, function: Any, _: Any, arguments: Any, options: Any) -> TracedArray:
        call = partial(function, *unwrap_tree(arguments), **options)
        result = self.recorder.store_result(np.array(call()))
        if function is not np.empty:
            self.recorder.calls.append((lambda out: np.copyto(out, call()), (result.array,)))
        return result

    def wrap_view(self, array: Array) -> TracedArray:
        """Return the view `array` as a traced array. It shares its base's memory, so no call is recorded."""
        if not np.may_share_memory(array, self.array):
            raise TypeError(
                f"Cannot index or reshape TracedArray from {self.shape} to {array.shape}: "
                "the result must be a view, not a copy."
            )
        return TracedArray(array, self.recorder, base=self)

    def __getitem__(self, index: Any) -> TracedArray:
        return self.wrap_view(self.array[index])

    def reshape(self, shape: tuple[int, ...]) -> TracedArray:
        return self.wrap_view(self.array.reshape(shape))

    def swapaxes(self, axis1: int, axis2: int) -> TracedArray:
        return self.wrap_view(self.array.swapaxes(axis1, axis2))

    def __len__(self) -> int:
        return len(self._array)

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise TypeError("Cannot convert TracedArray to ndarray: the tape would not record operations on it.")

    def __bool__(self) -> bool:
        raise TypeError("Cannot convert TracedArray to bool: data-dependent control flow is unsupported.")


def optimize_call(call: Any, inputs: Sequence[Any], out: TracedArray, options: dict[str, Any]) -> Call:
    """Return the fastest equivalent of `call(*inputs, out=out, **options)`, for a ufunc or its `reduce`."""
    operands = [*inputs, out]
    if call in ADDITIVE_UFUNCS and options.keys() <= {"initial"} and all(map(can_view_as_complex, operands)):
        # The browser's numpy has no SIMD, but a complex addition does two real additions per iteration.
        arrays = [
            operand.array.view(complex) if isinstance(operand, TracedArray) else to_complex_pair(operand)
            for operand in operands
        ]
        options = {name: to_complex_pair(value) for name, value in options.items()}
    else:
        arrays = [
            operand.array if isinstance(operand, TracedArray) else np.asarray(operand) for operand in operands
        ]
    if isinstance(call, np.ufunc) and out.array.size > 1:  # A scalar broadcasts faster than an array.
        arrays[:-1] = [operand.reshape(()) if operand.size == 1 else operand for operand in arrays[:-1]]
    if options or call in (np.maximum, np.minimum):  # These take `out` only by keyword, which is slower.
        return partial(call, out=arrays[-1], **options), tuple(arrays[:-1])
    return call, tuple(arrays)


def can_view_as_complex(operand: Any) -> bool:
    """Return whether `operand` is a scalar, or floats whose last axis is contiguous and even in length."""
    if not isinstance(operand, TracedArray):
        return not np.ndim(operand)
    array = operand.array
    return array.dtype == float and array.strides[-1:] == (8,) and array.shape[-1] % 2 == 0


def to_complex_pair(constant: float) -> Any:
    """Return a complex scalar array whose real and imaginary parts are both `constant`."""
    return np.array(complex(float(constant), float(constant)))


def flatten_arguments(arguments: tuple[Any, ...]) -> list[Any]:
    """Return `arguments` with each tuple replaced by its items, and each dict by its keys and values."""
    leaves = []
    for argument in arguments:
        if isinstance(argument, dict):
            leaves += [*argument, *argument.values()]
        elif isinstance(argument, tuple):
            leaves += argument
        else:
            leaves.append(argument)
    return leaves


def map_tree(function: Callable[[Any], Any], tree: Any) -> Any:
    """Return `tree`, a nest of dicts, tuples and lists, with `function` applied to each non-None leaf."""
    if isinstance(tree, dict):
        return {name: map_tree(function, child) for name, child in tree.items()}
    if isinstance(tree, tuple | list):
        return getattr(tree, "_make", type(tree))([map_tree(function, child) for child in tree])
    return None if tree is None else function(tree)


def unwrap_tree(tree: Any) -> Any:
    """Return `tree` with each `TracedArray` replaced by its underlying array."""
    return map_tree(lambda leaf: leaf.array if isinstance(leaf, TracedArray) else leaf, tree)
