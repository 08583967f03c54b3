"""The types of value that a setting can hold, and how each is validated, parsed and serialised."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from numbers import Real
from typing import Any, cast

import numpy as np

from ..formatting import format_value, parse_number
from .options import OPTION_SYNONYMS, describe_option, get_option_label

MAX_NESTING = 32


class ValidationError(ValueError):
    """A value is invalid for its type. The optional message is a sentence about the invalid part."""


def build_unique_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return `pairs` as a dict. Reject a repeated key, of which `json` would keep only the last value."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValidationError(f"The key {format_value(key)} appears twice in one object.")
        members[key] = value
    return members


def parse_json(text: str) -> Any:
    """Parse `text`. Raise `ValidationError` for invalid JSON, excessive nesting or a repeated key."""
    # In the browser the parser would overflow the stack, which ends Python instead of raising RecursionError.
    brackets = re.sub(r'"(?:[^"\\]|\\.)*"?|[^][{}"]+', "", text)
    if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > MAX_NESTING:
        raise ValidationError(f"It is nested too deeply: the limit is {MAX_NESTING} levels.")
    try:
        return json.loads(text, object_pairs_hook=build_unique_object)
    except json.JSONDecodeError as error:
        raise ValidationError(
            f"It is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except ValidationError:  # from `build_unique_object`
        raise
    except ValueError:
        raise ValidationError("It contains an integer with too many digits.") from None


def as_list(value: Any) -> list[Any]:
    """Return a list, tuple or numpy array as a new list. Raise `ValidationError` for any other `value`."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list | tuple):
        raise ValidationError
    return list(value)


class SettingType:
    """The base type. By default a value is serialised as JSON and has no control on the page."""

    @property
    def allowed_description(self) -> str:
        """A noun phrase for the allowed values, for help text and errors."""
        raise NotImplementedError

    def validate(self, value: Any) -> Any:
        """Return `value` in canonical form, or raise `ValidationError`."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """Convert typed `text` to a value, which still has to be validated."""
        return parse_json(text)

    def serialize(self, value: Any) -> str:
        """Return a valid `value` as text that `parse` accepts."""
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)

    def describe_control(self) -> dict[str, Any] | None:
        """Return the specification of the page's input control, or None if there is no control."""
        return None


class TextInputType(SettingType):
    def describe_control(self) -> dict[str, Any]:
        return {"type": "text"}


@dataclass(frozen=True)
class Number(TextInputType):
    low: float
    high: float
    exclusive_high: bool = False  # If true, `high` itself is not allowed.

    @property
    def allowed_description(self) -> str:
        if self.exclusive_high:
            return f"a number from {self.low:,g} to below {self.high:,g}"
        return f"a number from {self.low:,g} to {self.high:,g}"

    def validate(self, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise ValidationError
        if not self.low <= cast(float, value) <= self.high or (self.exclusive_high and value == self.high):
            raise ValidationError
        return float(value)

    def parse(self, text: str) -> Any:
        return parse_number(text, max_magnitude=self.high)

    def serialize(self, value: Any) -> str:
        return repr(value).removesuffix(".0")


class Integer(Number):
    @property
    def allowed_description(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def validate(self, value: Any) -> int:
        if not super().validate(value).is_integer():
            raise ValidationError
        return int(value)

    def parse(self, text: str) -> Any:
        return parse_number(text, integer=True)


class BatchSize(Integer):
    @property
    def allowed_description(self) -> str:
        return f'{super().allowed_description}, or "all"'

    def validate(self, value: Any) -> Any:
        return value if isinstance(value, str) and value == "all" else super().validate(value)

    def parse(self, text: str) -> Any:
        return "all" if text.strip().lower() == "all" else super().parse(text)

    def serialize(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class LayerWidths(TextInputType):
    max_layers: int
    max_units: int

    @property
    def allowed_description(self) -> str:
        return f'up to {self.max_layers} layer widths from 1 to {self.max_units}, such as 4,2, or "none"'

    def validate(self, value: Any) -> list[int]:
        widths = as_list(value)
        if len(widths) > self.max_layers:
            raise ValidationError
        return [Integer(1, self.max_units).validate(width) for width in widths]

    def parse(self, text: str) -> Any:
        return [parse_number(width) for width in split_list(text)]

    def serialize(self, value: Any) -> str:
        return ",".join(map(str, value)) or "none"


def split_list(text: str) -> list[str]:
    """Split `text` at whitespace, commas, semicolons and brackets. "none" gives an empty list."""
    items = re.findall(r"[^\s,;\[\]]+", text)
    return [] if [item.lower() for item in items] == ["none"] else items


@dataclass(frozen=True)
class Choice(SettingType):
    options: Sequence[str]

    @property
    def allowed_description(self) -> str:
        return f"one of {', '.join(map(describe_option, self.options))}"

    def validate(self, value: Any) -> Any:
        if not isinstance(value, str) or (option := OPTION_SYNONYMS.get(value, value)) not in self.options:
            raise ValidationError
        return option

    def parse(self, text: str) -> Any:
        return text.strip().lower().replace("-", "_")

    def serialize(self, value: Any) -> str:
        return str(value)

    def describe_options(self) -> dict[str, Any]:
        labels = {option: get_option_label(option) for option in self.options}
        return {"options": list(self.options), "option_labels": labels}

    def describe_control(self) -> dict[str, Any] | None:
        return {"type": "choice", **self.describe_options()}


class PerLayerChoice(Choice):
    """One option for all the hidden layers, or a list with one option for each layer."""

    @property
    def allowed_description(self) -> str:
        return f"{super().allowed_description}, or a list of them with one for each hidden layer"

    def validate(self, value: Any) -> Any:
        if isinstance(value, str):
            return super().validate(value)
        return [Choice.validate(self, name) for name in as_list(value)]

    def parse(self, text: str) -> Any:
        names = [Choice.parse(self, name.strip("\"'")) for name in split_list(text)]
        return names if len(names) > 1 else "".join(names)

    def serialize(self, value: Any) -> str:
        return value if isinstance(value, str) else ",".join(value)

    def describe_control(self) -> dict[str, Any]:
        return {"type": "choice", **self.describe_options(), "for_each_layer": True}


class MultiChoice(Choice):
    @property
    def allowed_description(self) -> str:
        return f'any of {", ".join(self.options)}, or "none"'

    def validate(self, value: Any) -> list[str]:
        selected = [Choice.validate(self, item) for item in as_list(value)]
        return [option for option in self.options if option in selected]

    def parse(self, text: str) -> Any:
        return split_list(text.lower())

    def serialize(self, value: Any) -> str:
        return ",".join(value) or "none"

    def describe_control(self) -> dict[str, Any]:
        return {"type": "several", **self.describe_options()}


class Boolean(SettingType):
    allowed_description = "true or false"

    def validate(self, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise ValidationError
        return bool(value)

    def parse(self, text: str) -> Any:
        boolean_values = {"true": True, "yes": True, "on": True, "1": True}
        boolean_values |= {"false": False, "no": False, "off": False, "0": False}
        return boolean_values.get(text.strip().lower(), text)

    def describe_control(self) -> dict[str, Any]:
        return {"type": "flag"}
