"""`TracedFloat` and `Tape`, which record a program's arithmetic as a computation graph.

As in automatic differentiation, the tape is the list of the graph's nodes in execution order. A traced
program holds a `TracedFloat` node wherever it would hold a float, alone or in a numpy object array.
"""

import operator
import sys
from collections import Counter
from collections.abc import Callable
from itertools import islice
from traceback import walk_stack
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

FILENAME = "<program>"
# Each limit is (node count, depth). The tape is full when a new node reaches both values of any limit. That
# covers a few dozen updates of a small network, or a few of a large one: an update adds about 10 to the
# depth.
DEFAULT_LIMITS = ((12_000, 90), (40_000, 45), (110_000, 0))
DEEP_NETWORK_LIMITS = ((50_000, 0),)  # For networks in which one update adds much more depth.
NO_SITE = None, 0, ()
MIN_IGNORED_ROUNDING_DIGITS = 2
SCALAR_TYPES = (int, float, np.integer, np.floating, np.bool_)


class StopExecution(BaseException):
    """Stops the program. It derives from BaseException so that `except Exception` does not catch it."""


class Span(NamedTuple):
    line: int
    end_line: int
    column: int
    end_column: int


type Site = tuple[Span, ...]  # The call stack, outermost call first, followed by the expression.
type TapeLimits = tuple[tuple[int, int], ...]
type Replacements = dict[Site, dict[int, float]]  # Replacement values, by site and then by visit index.


class Tape:
    """The nodes that one run of a program created, in execution order."""

    def __init__(
        self, lines: list[str], limits: TapeLimits, replacements: Replacements | None = None
    ) -> None:
        self.lines = lines  # The program's source lines.
        self.nodes: list[TracedFloat] = []
        self.limits, self.is_full = limits, False
        self.replacements = replacements or {}
        self.visits: Counter[Site] = Counter()
        self.compared: set[int] = set()  # Indices of the nodes that were used in a comparison.
        self.sign_tested: set[int] = set()  # Indices of the nodes that were compared with 0.
        # The node just compared with 0, if it was not positive.
        self.last_nonpositive: TracedFloat | None = None
        self.alias_lines: dict[int, set[int]] = {}  # By node index, the lines that assigned it unchanged.
        self.sites: dict[tuple[int, ...], Site] = {}  # A cache, keyed by each frame's code and instruction.
        self.last_site: tuple[FrameType | None, int, Site] = NO_SITE

    def get_current_site(self) -> Site:
        """Return the site that the program is executing."""
        frame: Any = sys._getframe(2)
        while frame and frame.f_code.co_filename != FILENAME:
            frame = frame.f_back
        last_frame, instruction, site = self.last_site
        # All the elements of an array operation share one site, so the last site is often still current.
        if not frame or (frame.f_lasti == instruction and frame is last_frame):
            return site
        innermost = frame
        key: list[int] = []
        while frame:
            code = frame.f_code
            key += id(code), frame.f_lasti
            frame = code.co_name != "<module>" and frame.f_back
        site = self.sites.get(cache_key := tuple(key)) or self.sites.setdefault(
            cache_key, build_site(innermost)
        )
        self.last_site = innermost, innermost.f_lasti, site
        return site

    def record(self, operation: str, value: float, *operands: TracedFloat) -> TracedFloat:
        """Append and return a node for `value`, the result of `operation` on `operands`.

        If the tape is full, nothing is appended and the first node is returned as a placeholder.
        """
        index, depth = len(self.nodes), 0
        if operands:
            depth = max(operands[0].depth, operands[-1].depth) + (operation not in ("add", "sub", "neg"))
        # The next hook call stops the program, because an exception here can crash numpy's matrix product.
        for min_length, min_depth in self.limits:
            if index > min_length and depth >= min_depth:
                self.is_full = True
        if self.is_full:
            return self.nodes[0]
        node = TracedFloat(self, index, self.get_current_site(), operation, value, operands, depth)
        if self.replacements and node.site in self.replacements:
            node.value = self.replacements[node.site].get(self.visits[node.site], value)
            self.visits[node.site] += 1
        self.nodes.append(node)
        self.last_nonpositive = None
        return node

    def apply(self, function: np.ufunc, *operands: Any) -> TracedFloat:
        """Apply the ufunc `function` to `operands`, and return the recorded result."""
        nodes = [
            operand if type(operand) is TracedFloat else self.record("constant", float(operand))
            for operand in operands
        ]
        return self.record(function.__name__, float(function(*[operand.value for operand in nodes])), *nodes)


def build_site(innermost: FrameType) -> Site:
    return tuple(
        Span(*(part or 0 for part in next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))))
        for frame, _ in walk_stack(innermost)
        if frame.f_code.co_filename == FILENAME
    )[::-1]


def make_arithmetic_method(
    operation: str, function: Callable[[Any, Any], Any], reflected: bool = False
) -> Any:
    def apply_operator(self: TracedFloat, other: Any) -> Any:
        if type(other) is not TracedFloat:
            if isinstance(other, list | tuple):  # numpy scalars accept sequences too.
                other = np.array(other, dtype=object)
                return function(other, self) if reflected else function(self, other)
            if not isinstance(other, SCALAR_TYPES):
                return NotImplemented
            other = self.tape.record("constant", float(other))
        left, right = (other, self) if reflected else (self, other)
        try:
            value = float(function(left.value, right.value))
        except ArithmeticError, TypeError:  # numpy returns inf or nan in these cases.
            value = float(function(np.float64(left.value), right.value))
        return self.tape.record(operation, value, left, right)

    return apply_operator


def make_operator_pair(operation: str, function: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    return make_arithmetic_method(operation, function), make_arithmetic_method(
        operation, function, reflected=True
    )


def make_comparison_method(function: Callable[[Any, Any], Any]) -> Any:
    def apply_operator(self: TracedFloat, other: Any) -> Any:
        if type(other) is not TracedFloat and not isinstance(other, SCALAR_TYPES):
            return NotImplemented
        for node, limit in ((self, other), (other, self)):
            if type(node) is TracedFloat and node.operands:
                self.tape.compared.add(node.index)
                if float(limit) == 0:
                    self.tape.sign_tested.add(node.index)
                    self.tape.last_nonpositive = node if node.value <= 0 else None
        return np.bool_(function(self.value, float(other)))

    return apply_operator


class TracedFloat:
    """A node of the computation graph. It behaves like a float, and records each operation on its tape."""

    __slots__ = ("depth", "index", "operands", "operation", "site", "tape", "value")

    def __init__(
        self,
        tape: Tape,
        index: int,
        site: Site,
        operation: str,
        value: float,
        operands: tuple[TracedFloat, ...],
        depth: int,
    ) -> None:
        self.tape, self.index, self.site = tape, index, site
        self.operation, self.value, self.operands = operation, value, operands
        self.depth = depth  # The longest path to this node, in operations other than add, sub and neg.

    __add__, __radd__ = make_operator_pair("add", operator.add)
    __sub__, __rsub__ = make_operator_pair("sub", operator.sub)
    __mul__, __rmul__ = make_operator_pair("mul", operator.mul)
    __truediv__, __rtruediv__ = make_operator_pair("div", operator.truediv)
    __pow__, __rpow__ = make_operator_pair("pow", operator.pow)
    __mod__, __rmod__ = make_operator_pair("mod", operator.mod)
    __floordiv__, __rfloordiv__ = make_operator_pair("floor", operator.floordiv)
    __lt__, __le__, __gt__, __ge__ = map(
        make_comparison_method, (operator.lt, operator.le, operator.gt, operator.ge)
    )
    __eq__, __ne__ = map(make_comparison_method, (operator.eq, operator.ne))

    def __neg__(self) -> TracedFloat:
        return self.tape.record("neg", -self.value, self)

    def __pos__(self) -> TracedFloat:
        return self

    # `np.std` reads these attributes. Delegating them to an array would recurse without end.
    conjugate, real, imag = __pos__, property(__pos__), 0.0

    def __abs__(self) -> TracedFloat:
        return self.tape.record("absolute", abs(self.value), self)

    def __round__(self, digits: int | None = None) -> TracedFloat | int:
        if digits is None:
            return round(self.value)
        # Rounding to many decimals is not a mistake, and would prevent an exact comparison of the updates.
        return (
            self
            if digits >= MIN_IGNORED_ROUNDING_DIGITS
            else self.tape.record("round", round(self.value, digits), self)
        )

    def __float__(self) -> float:
        return self.value

    def __int__(self) -> int:
        return int(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __repr__(self) -> str:
        return repr(self.value)

    def __format__(self, format_spec: str) -> str:
        return format(int(self.value) if format_spec.endswith("d") else self.value, format_spec)

    def __copy__(self) -> TracedFloat:
        return self

    def __deepcopy__(self, memo: object) -> TracedFloat:
        return self

    def __getattr__(self, name: str) -> Any:
        """Return the ufunc or array attribute called `name`.

        numpy scalars have the methods of arrays, and `np.exp` calls `.exp()` on each element of an object
        array.
        """
        if name.startswith("_"):
            raise AttributeError(name)
        if not hasattr(np.ndarray, name) and isinstance(function := getattr(np, name, None), np.ufunc):
            return lambda *others: self.tape.apply(function, self, *others)
        return getattr(np.array(self, dtype=object), name)
