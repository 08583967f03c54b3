"""The exception for invalid input, with messages that name settings as each interface does."""

from collections.abc import Iterator
from string.templatelib import Template, convert
from typing import Literal, NamedTuple, Self

type Interface = Literal["library", "command", "page"]
type Message = str | Template


class InterfaceName(NamedTuple):
    """The spelling of a parameter or an option in each interface."""

    library: str
    command: str
    page: str

    @classmethod
    def for_parameter(cls, keyword: str, label: str) -> Self:
        """Return the name of a parameter: its `keyword`, the corresponding flag, and its `label`."""
        return cls(keyword, f"--{keyword.replace('_', '-')}", f"“{label}”")


class InputError(ValueError):
    """A setting, file or link is invalid. The message is written for the user.

    `message` is plain text or a t-string. A t-string may interpolate an `InterfaceName`, another t-string or
    another `InputError`. Each interface calls `format_for`, and `str(error)` is the library's wording.
    """

    def __init__(self, message: Message) -> None:
        self.parts = tuple(flatten_message(message))
        super().__init__(self.format_for("library"))

    def format_for(self, interface: Interface) -> str:
        """Return the message, with every name spelled as in `interface`."""
        return "".join(part if isinstance(part, str) else getattr(part, interface) for part in self.parts)


def format_message(message: Message, interface: Interface) -> str:
    """Return `message` as text, with every name spelled as in `interface`."""
    return InputError(message).format_for(interface)


def flatten_message(message: Message) -> Iterator[str | InterfaceName]:
    """Yield the text and the names in `message`. Other values are formatted as in an f-string."""
    for part in [message] if isinstance(message, str) else message:
        if isinstance(part, str):
            yield part
        elif isinstance(part.value, InterfaceName):
            yield part.value
        elif isinstance(part.value, InputError):
            yield from part.value.parts
        elif isinstance(part.value, Template):
            yield from flatten_message(part.value)
        else:
            yield format(convert(part.value, part.conversion), part.format_spec)
