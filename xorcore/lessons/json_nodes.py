"""A value in a lesson file together with its path, so that a validation error can give its location."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ..errors import InputError
from ..experiment.setting_types import SettingType, ValidationError
from ..formatting import format_value

MAX_LINE_LENGTH, MAX_PARAGRAPH_LENGTH = 300, 3_000
# A Markdown escape counts as one character, so that migration cannot take a valid text over its limit.
ESCAPE = re.compile(r"\\[\W_]")


class JsonNode(NamedTuple):
    value: Any  # None if the file omits the key.
    path: tuple[str, ...] = ()

    @property
    def is_present(self) -> bool:
        return self.value is not None

    def make_error(self, reason: str) -> InputError:
        location = f" at {' → '.join(self.path)}" if self.path else ""
        return InputError(f"The lesson has an error{location}: {reason.removesuffix('.')}.")

    def make_expected_error(self, expected: str) -> InputError:
        if not self.is_present:
            return self.make_error(f"it is missing, and must be {expected}")
        return self.make_error(f"it must be {expected}, not {format_value(self.value)}")

    def get_child(self, key: str) -> JsonNode:
        return JsonNode(self.as_object().get(key), (*self.path, key))

    def as_object(self) -> dict[str, Any]:
        if self.is_present and not isinstance(self.value, dict):
            raise self.make_expected_error("an object, in { }")
        return self.value or {}

    def check_keys(self, keys: Collection[str]) -> None:
        for key in self.as_object():
            if key not in keys:
                raise self.make_error(
                    f"{format_value(key)} is not a valid key here. Use any of: {', '.join(keys)}"
                )

    def as_list(self, noun: str, min_count: int, max_count: int) -> list[JsonNode]:
        """Return a node for each item of this list. `noun` names an item in paths and error messages."""
        values = self.value if self.is_present else []
        if not isinstance(values, list) or not min_count <= len(values) <= max_count:
            raise self.make_expected_error(f"a list of {min_count} to {max_count} {noun}s, in [ ]")
        # "stage 2" reads better than "stages → stage 2".
        parent_path = self.path[:-1] if self.path[-1] == f"{noun}s" else self.path
        return [JsonNode(item, (*parent_path, f"{noun} {number}")) for number, item in enumerate(values, 1)]

    def as_line(self, max_length: int = MAX_LINE_LENGTH) -> str:
        """Return this string without surrounding white space. It must not be blank or exceed `max_length`."""
        if (
            not isinstance(self.value, str)
            or not self.value.strip()
            or len(ESCAPE.sub(" ", self.value)) > max_length
        ):
            raise self.make_expected_error(f"text of 1 to {max_length:,} characters")
        return self.value.strip()

    def as_paragraphs(self) -> list[str]:
        """Return this string, or list of strings, as a list of paragraphs."""
        if isinstance(self.value, str):
            return [self.as_line(MAX_PARAGRAPH_LENGTH)]
        return [item.as_line(MAX_PARAGRAPH_LENGTH) for item in self.as_list("paragraph", 0, 20)]

    def validate(self, value_type: SettingType) -> Any:
        try:
            return value_type.validate(self.value)
        except ValidationError:
            raise self.make_expected_error(value_type.allowed_description) from None

    def parse_with[Value](self, parse: Callable[[Any], Value]) -> Value:
        """Return `parse(self.value)`, adding this node's path to any `InputError` that it raises."""
        try:
            return parse(self.value)
        except InputError as error:
            raise self.make_error(str(error)) from None
