"""The built-in example experiments, which are stored in `examples.json`."""

import json
from functools import cache
from pkgutil import get_data
from typing import Any, NotRequired, TypedDict

from ..errors import InputError
from ..formatting import format_value


class Example(TypedDict):
    title: str
    group: str
    note: NotRequired[str]  # This says what to observe, and credits the source.
    experiment: dict[str, Any]


@cache
def load_examples() -> dict[str, Example]:
    examples: dict[str, Example] = json.loads(get_data(__name__, "examples.json") or b"")
    return examples


def get_example(name: Any) -> Example:
    if not isinstance(name, str) or name not in load_examples():
        raise InputError(
            f"example cannot be {format_value(name)}. It must be one of {', '.join(load_examples())}."
        )
    return load_examples()[name]
