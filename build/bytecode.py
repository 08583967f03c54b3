"""Replace a directory's Python source with bytecode. It runs in Pyodide, since bytecode is version-specific.

Usage: bytecode.py DIRECTORY
"""

import ast
import marshal
import sys
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path

# The 12 bytes are the flags, timestamp and source size, which Python ignores when there is no source file.
PYC_HEADER = MAGIC_NUMBER + bytes(12)


def collect_imports(nodes: Iterable[ast.AST]) -> set[str]:
    """Return the names of the modules that the statements among `nodes` import by absolute name."""
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return names


def to_bytecode(source: Path, root: Path) -> bytes:
    """Compile `source` without docstrings or assertions. Tracebacks give its path relative to `root`."""
    name = source.relative_to(root).as_posix()
    return PYC_HEADER + marshal.dumps(compile(source.read_bytes(), name, "exec", optimize=2))


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    for path in list(directory.rglob("*.py")):
        path.with_suffix(".pyc").write_bytes(to_bytecode(path, directory))
        path.unlink()
