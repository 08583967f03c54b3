"""Parsing of the numbers in a program's output, with their precision, and lookup of weights among them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array, IntArray, Mask

ANSI_COLOR_PATTERN = re.compile(r"\x1b\[[\d;]*m")
INDEX_PATTERN = re.compile(r"(?<=[\w\]])(\[[\d, ]+\]|\([\d, ]+\))(?=[\[ \t]*[=:\[]|[ \t]+-?\d)")
MATLAB_SCALE_PATTERN = re.compile(r"\s*(1\.0+e[+-]\d{1,2})\s*\*\s*")  # MATLAB prints this above a matrix.
MATLAB_COLUMNS_PATTERN = re.compile(r"\s*Columns? \d")
NUMBER_PATTERN = re.compile(
    r"(?:-|(?<![\w.]))(?=\.?\d)(?P<whole>\d*)"
    r"(?:(?:\.|,(?=\d+(?!\d|\.\d|,\d{3})))(?P<fraction>\d*))?(?:[ed](?P<exponent>[+-]?\d{1,3}))?",
    re.IGNORECASE | re.ASCII,
)
WORD_PATTERN = re.compile(r"[^\W\d]|->|=>|→")
WEIGHT_LABEL_PATTERN = re.compile(r"weight|bias|layer|\b[wb](\d|_|\b)", re.IGNORECASE)
NON_WEIGHT_LABEL_PATTERN = re.compile(
    r"err|loss|cost|[ms]se|rate|epoch|delta|grad|time|pred|target|gives|accura|sum|->|=>|→|\b(e|y|z|lr|eta|dw\w*)\b",
    re.IGNORECASE,
)

REQUIRED_RESOLUTION, COARSEST_RESOLUTION = 1.001e-4, 1.001e-2  # Four decimals, and two decimals.
SINGLE_PRECISION, DOUBLE_PRECISION = 1.5e-6, 1e-12
MAX_CHANCE_PROBABILITY = 1e-6


class PrintedNumber(NamedTuple):
    value: float
    resolution: float  # The unit of its last digit.
    digits: int  # The count of significant digits.
    label: str  # The last words before the number.


def parse_numbers(text: str) -> Iterator[PrintedNumber]:
    """Yield the numbers in `text`, skipping array indices and applying MATLAB's scale factors."""
    scale, label = 1.0, ""
    for line in INDEX_PATTERN.sub(
        " ", ANSI_COLOR_PATTERN.sub("", text).replace("−", "-").replace("–", "-")
    ).splitlines():
        if factor := MATLAB_SCALE_PATTERN.fullmatch(line):
            scale = float(factor[1])
        if factor or MATLAB_COLUMNS_PATTERN.match(line):
            continue
        end = 0
        for match in [*NUMBER_PATTERN.finditer(line), None]:
            if WORD_PATTERN.search(before := line[end : match.start() if match else None]):
                scale, label = 1.0, before
            if match:
                end, fraction = match.end(), match["fraction"] or ""
                digits, power = match["whole"] + fraction, int(match["exponent"] or 0) - len(fraction)
                magnitude, resolution = float(f"{digits}e{power}") * scale, float(f"1e{power}") * scale
                if magnitude < 1e100 and 0 < resolution < 1e100:
                    yield PrintedNumber(
                        -magnitude if match[0][0] == "-" else magnitude,
                        resolution,
                        len(digits.lstrip("0")),
                        label,
                    )


def can_round_to(
    weights: Array, values: Array, resolutions: Array, tolerance: float = SINGLE_PRECISION
) -> Mask:
    """Return a mask of the `weights` that give `values` when rounded or truncated to `resolutions`."""
    margin, excess = tolerance * np.maximum(1, np.abs(values)), (weights - values) * np.copysign(1, values)
    fits: Mask = (excess >= -resolutions / 2 - margin) & (excess <= resolutions + margin)
    return fits


class Occurrence(NamedTuple):
    positions: IntArray  # For each weight, its index in `Printout.numbers`.
    values: Array
    resolution: float  # The coarsest resolution among the values.
    is_exact: bool  # Whether the values match to more digits than single precision has.


class Printout:
    def __init__(self, numbers: list[PrintedNumber]) -> None:
        self.numbers = numbers
        self.values, self.resolutions, self.digits = np.array([n[:3] for n in numbers]).reshape(-1, 3).T
        margin = np.minimum(self.resolutions, COARSEST_RESOLUTION) + SINGLE_PRECISION * np.maximum(
            1, np.abs(self.values)
        )
        order = np.argsort(self.values - margin)
        self.lows = (self.values - margin)[order]
        self.highs = np.maximum.accumulate(np.concatenate([[-np.inf], (self.values + margin)[order]]))

    def filter_candidate_columns(self, weights: Array) -> IntArray:
        """Return the indices of the columns of `weights` whose values are all near a printed number.

        `weights` has shape (weights, candidates). This is a fast filter to apply before `find`.
        """
        columns = np.arange(weights.shape[1])
        for row in weights:
            values = row[columns]
            columns = columns[values <= self.highs[self.lows.searchsorted(values, "right")]]
            if not len(columns):
                break
        return columns

    def find(self, weights: Array) -> Occurrence | None:
        """Match each of `weights` to a different printed number, in any order, or return None."""
        unused, selected = np.ones(len(self.values), bool), []
        for weight in weights:
            matching = np.flatnonzero(unused & can_round_to(weight, self.values, self.resolutions))
            if not len(matching):
                return None
            selected.append(matching[np.abs(self.values[matching] - weight).argmin()])
            unused[selected[-1]] = False
        positions = np.array(selected)
        values, resolutions = self.values[positions], self.infer_resolutions(positions)
        if resolutions.max() > COARSEST_RESOLUTION or not can_round_to(weights, values, resolutions).all():
            return None
        is_exact = (
            resolutions.min() < 1e-6 and can_round_to(weights, values, resolutions, DOUBLE_PRECISION).all()
        )
        return Occurrence(positions, values, float(resolutions.max()), bool(is_exact))

    def infer_resolutions(self, positions: IntArray) -> Array:
        """Return the resolutions of the numbers at `positions`, allowing for omitted trailing zeros.

        Among longer numbers, 0.5 means 0.5000, and not any value that rounds to 0.5.
        """
        resolutions, digits = self.resolutions[positions], self.digits[positions]
        by_digits = np.where(digits > 0, resolutions * 10.0 ** (digits - digits.max()), 0)
        padded: Array = np.minimum(resolutions, np.maximum(by_digits, max(resolutions.min(), 1e-4)))
        return padded

    def is_chance_match_likely(self, occurrence: Occurrence) -> bool:
        """Return whether `occurrence` could be a coincidence. A long enough log contains any weights."""
        distinct = np.array(list(set(self.values.tolist())))
        neighbours = (np.abs(distinct - occurrence.values[:, None]) < 0.05).sum(axis=1)
        return bool(np.minimum(1, neighbours * 15 * occurrence.resolution).prod() > MAX_CHANCE_PROBABILITY)

    def remove_occurrences(self, weights: Array) -> Printout:
        """Return the printout without up to four copies of `weights`, or `self` if it has none."""
        remaining = self
        for _ in range(4):
            if occurrence := remaining.find(weights):
                used_positions = set(occurrence.positions.tolist())
                remaining = Printout(
                    [
                        number
                        for position, number in enumerate(remaining.numbers)
                        if position not in used_positions
                    ]
                )
        return remaining

    def find_nearest_window(self, weights: Array) -> IntArray | None:
        """Return the position for each of `weights` in the closest run of consecutive numbers.

        Returns None if too few of the numbers could be weights.
        """
        labels = {number.label for number in self.numbers}
        has_layer_labels = any("hid" in label.lower() for label in labels)
        non_weight_labels = {
            label
            for label in labels
            if not WEIGHT_LABEL_PATTERN.search(label)
            and (NON_WEIGHT_LABEL_PATTERN.search(label) or ("out" in label.lower() and not has_layer_labels))
        }
        usable = np.array(
            [
                position
                for position, number in enumerate(self.numbers)
                if number.label not in non_weight_labels
                and (number.resolution < 1 or number.value in weights)
            ],
            int,
        )
        if len(usable) < len(weights):
            return None
        windows = usable[np.arange(len(usable) - len(weights) + 1)[:, None] + np.arange(len(weights))]
        distances = np.abs(np.sort(self.values[windows], axis=1) - np.sort(weights)).sum(axis=1)
        return self.match_pairs(windows[distances.argmin()], weights)

    def match_pairs(self, window: IntArray, weights: Array) -> IntArray:
        """Return the position in `window` that is paired with each of `weights`.

        The closest pair is taken first, so that one outlier does not shift all the other pairs.
        """
        distances, positions = np.abs(weights[:, None] - self.values[window]), np.zeros(len(window), int)
        for _ in window:
            weight, number = divmod(int(distances.argmin()), len(window))
            positions[weight] = window[number]
            distances[weight], distances[:, number] = np.inf, np.inf
        return positions
