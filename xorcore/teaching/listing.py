"""The source code of the reference program and of the engine, split into functions."""

import ast
from pathlib import Path
from typing import TypedDict

from .. import engine
from ..engine.activations import ACTIVATIONS
from .program import (
    ALGORITHM,
    IS_SOLVED,
    PERCEPTRON,
    PROGRAM_FILENAME,
    SOFTMAX_SOURCE,
    STEP_SOURCE,
    generate_definitions,
)

READING_ORDER = (
    "network",
    "activations",
    "losses",
    "backprop",
    "optimizers",
    "training",
    "levenberg_marquardt",
)


class FunctionListing(TypedDict):
    name: str  # As a worked step cites it, such as "program.forward" or "optimizers.adam".
    lines: list[str]


class ModuleListing(TypedDict):
    file: str
    description: str
    functions: list[FunctionListing]


def build_engine_listing() -> list[ModuleListing]:
    """Return the reference program, with every activation and no data, and then the engine's modules."""
    activations = ACTIVATIONS.values()
    program = ALGORITHM + generate_definitions(
        (activation.function for activation in activations),
        (activation.derivative for activation in activations),
    )
    program += "".join([*SOFTMAX_SOURCE.values(), *STEP_SOURCE.values(), PERCEPTRON, IS_SOLVED])
    engine_directory = Path(engine.__file__).parent
    return [
        parse_module_listing("program", PROGRAM_FILENAME, program),
        *(
            parse_module_listing(
                name, f"engine/{name}.py", (engine_directory / f"{name}.py").read_text("utf-8")
            )
            for name in READING_ORDER
        ),
    ]


def parse_module_listing(name: str, file: str, source: str) -> ModuleListing:
    tree, lines = ast.parse(source), source.splitlines()
    functions: list[FunctionListing] = [
        {"name": f"{name}.{node.name}", "lines": lines[node.lineno - 1 : node.end_lineno]}
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
    ]
    return {"file": file, "description": ast.get_docstring(tree) or "", "functions": functions}
