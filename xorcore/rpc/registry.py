"""The registry of operations, which are the only functions that the page can call."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

# The keys have the form "module.function". A module's operations are added when it is imported.
OPERATIONS: dict[str, Callable[..., Any]] = {}


def operation[Function: Callable[..., Any]](function: Function) -> Function:
    """Register `function` as an operation, and return it unchanged.

    It is called with the `Session` as its first argument, and the request's fields as keyword arguments.
    """
    OPERATIONS[f"{function.__module__.rpartition('.')[2]}.{function.__name__}"] = function
    return function


def get_operation(name: str) -> Callable[..., Any]:
    """Return the operation called `name`, such as "jobs.advance_job", or raise LookupError.

    Its module is imported on first use, so that a closed panel costs nothing at startup.
    """
    if name not in OPERATIONS:
        module_name = f"{__package__}.{name.partition('.')[0]}"
        try:
            import_module(module_name)
        except ModuleNotFoundError as error:
            if error.name != module_name:
                raise
    if name not in OPERATIONS:
        raise LookupError(f"op is {name!r}, but must name a function that is decorated with @operation.")
    return OPERATIONS[name]
