"""Write web/src/rpc/rpc.d.ts from the annotations in xorcore.rpc, so that tsc checks both sides."""

import inspect
import json
import pkgutil
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal, NotRequired, TypedDict, get_args, get_origin

import msgspec
from tools import CACHE, ROOT, WEB, run

sys.path.insert(0, str(ROOT))

from xorcore import rpc, ui_config
from xorcore.rpc.registry import OPERATIONS
from xorcore.rpc.session import Job, RunChange, RunChangeResult
from xorcore.viewmodels.catalogue import InitialPageData

OUTPUT = WEB / "src" / "rpc" / "rpc.d.ts"
make_typed_dict: Callable[[str, dict[str, Any]], Any] = TypedDict  # type: ignore[assignment]


def load_operations() -> dict[str, Callable[..., Any]]:
    """Import every module of xorcore.rpc, and return the registered operations, sorted by name."""
    for module_info in pkgutil.iter_modules(rpc.__path__):
        import_module(f"{rpc.__name__}.{module_info.name}")
    return dict(sorted(OPERATIONS.items()))


def describe_operation(op: str, function: Callable[..., Any]) -> Any:
    """Return a TypedDict with the types of the request to `op`, its result and, for a job, its report."""
    signature = inspect.signature(function)
    _, *parameters = signature.parameters.values()
    arguments = {
        parameter.name: parameter.annotation
        if parameter.default is parameter.empty
        else NotRequired[parameter.annotation]
        for parameter in parameters
    }
    return_type = signature.return_annotation
    fields = {
        "request": make_typed_dict(f"{op}.request", arguments),
        "answer": RunChangeResult if return_type is RunChange else return_type,
    }
    if get_origin(return_type) is Job:
        fields |= {"answer": int, "report": get_args(return_type)[0]}
    return make_typed_dict(op, fields)


def write_types() -> None:
    rpc_fields = {
        "operations": make_typed_dict(
            "Operations", {op: describe_operation(op, function) for op, function in load_operations().items()}
        ),
        "opening": InitialPageData,
        "panel": Literal[*ui_config.PANELS],
    }
    schema = CACHE / "rpc.json"
    _, types = msgspec.json.schema_components([make_typed_dict("Rpc", rpc_fields)])
    text = json.dumps({**types.pop("Rpc"), "$defs": types})
    # The converter reads an older draft of JSON Schema, which wrote a tuple's items this way.
    schema.write_text(text.replace(', "items": false', "").replace('"prefixItems"', '"items"'), "utf-8")
    run("npx", "json2ts", "--no-additionalProperties", "--input", schema, "--output", OUTPUT, cwd=WEB)


if __name__ == "__main__":
    write_types()
