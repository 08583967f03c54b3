"""The addresses of a network's units and weights, and their text forms.

The inputs are layer 0, and units count from 0. The page identifies an element by its dotted address: "1.0" is
unit 0 of layer 1, and "1.0.2" is that unit's weight from source 2. Settings count units and sources from 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from .execution.weight_layout import get_weight_layout


class UnitAddress(NamedTuple):
    """The address of a unit, or of an input if `layer` is 0."""

    layer: int
    unit: int

    def format(self) -> str:
        """Return the element id, such as "1.0"."""
        return f"{self.layer}.{self.unit}"


class WeightAddress(NamedTuple):
    """The address of the weight into `unit` of `layer`, from `source`.

    `source` is a unit of the previous layer. One past that layer's last unit, it is the bias.
    """

    layer: int
    unit: int
    source: int

    @staticmethod
    def parse(text: str) -> WeightAddress:
        """Return the address in the element id `text`, such as "1.0.2", or raise ValueError."""
        address = parse_element_id(text)
        if not isinstance(address, WeightAddress):
            raise ValueError(f'text must be "layer.unit.source", not {text!r}.')
        return address

    def format(self) -> str:
        """Return the element id, such as "1.0.2"."""
        return f"{self.layer}.{self.unit}.{self.source}"

    @staticmethod
    def from_setting(entry: Sequence[int]) -> WeightAddress:
        """Return the address of `entry`, a [layer, unit, source] whose unit and source count from 1."""
        layer, unit, source = entry
        return WeightAddress(layer, unit - 1, source - 1)

    def to_setting(self) -> list[int]:
        """Return [layer, unit, source], with the unit and the source counted from 1."""
        return [self.layer, self.unit + 1, self.source + 1]

    @staticmethod
    def parse_setting(text: str) -> WeightAddress:
        """Return the address in `text`, whose unit and source count from 1, or raise ValueError."""
        return WeightAddress.from_setting(WeightAddress.parse(text))

    def format_setting(self) -> str:
        """Return the dotted address, with the unit and the source counted from 1."""
        return ".".join(map(str, self.to_setting()))

    def find_index(self, sizes: tuple[int, ...], has_bias: bool = True) -> int | None:
        """Return the index in the weight array for the layer sizes `sizes`, or None if it is out of range.

        A bias is out of range unless `has_bias` is true.
        """
        layer, unit, source = self
        if not (
            0 < layer < len(sizes) and 0 <= unit < sizes[layer] and 0 <= source < sizes[layer - 1] + has_bias
        ):
            return None
        weight_slice, _ = get_weight_layout(sizes)[layer - 1]
        return int(weight_slice.start) + source * sizes[layer] + unit

    def validate(self, sizes: tuple[int, ...]) -> None:
        """Raise InputError if the address is out of range for the layer sizes `sizes`."""
        if self.find_index(sizes) is None:
            raise InputError(
                f"Weight (layer={self.layer}, unit={self.unit}, source={self.source}) "
                f"is out of range for sizes {sizes}."
            )


def parse_element_id(element_id: str) -> UnitAddress | WeightAddress:
    """Return the address in `element_id`, such as "1.0" or "1.0.2", or raise ValueError."""
    parts = element_id.split(".")
    if len(parts) not in (2, 3) or not all(part.isascii() and part.isdecimal() for part in parts):
        raise ValueError(f'element_id must be "layer.unit" or "layer.unit.source", not {element_id!r}.')
    indices = map(int, parts)
    return UnitAddress(*indices) if len(parts) == 2 else WeightAddress(*indices)
