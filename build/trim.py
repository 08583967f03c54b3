"""Keep only the modules of the standard library and numpy that xorcore can import. It runs in Pyodide.

Imports are found by static analysis, not by tracing a run, so imports inside functions and on error paths
are kept too.

Usage: trim.py SOURCE_DIRECTORY OUTPUT_DIRECTORY MODULE…
"""

import ast
import sys
from collections.abc import Iterable
from importlib.machinery import FrozenImporter
from modulefinder import ModuleFinder
from pathlib import Path

from bytecode import collect_imports, to_bytecode

# These are imported from C or by a computed name, so static analysis cannot find them.
HIDDEN_IMPORTS = """
    asyncio datetime site sitecustomize zipimport _pylong _sysconfigdata__emscripten_wasm32-emscripten
    _pyodide _pyodide._core_docs _pyodide._future_helper _pyodide.docstring _pyodide.jsbind
    pyodide pyodide.code pyodide.ffi pyodide._package_loader
    encodings.ascii encodings.cp1252 encodings.cp437 encodings.latin_1 encodings.unicode_escape
    encodings.utf_8 encodings.utf_8_sig encodings.utf_16 encodings.utf_16_be encodings.utf_16_le
    numpy numpy._core._dtype numpy._core._exceptions numpy._core._internal numpy._core._methods
"""

# These are built into the interpreter, or reachable only through features that the page never uses:
# networking, subprocesses, archives, self-tests and help. A module is kept anyway if xorcore imports it, or
# if a kept module imports it at the top level.
EXCLUDED_MODULES = """
    _pydatetime _pydecimal _pyio importlib._bootstrap importlib._bootstrap_external
    _pyrepl argparse bz2 compression concurrent ctypes difflib doctest email getopt gettext gzip hashlib
    http importlib.metadata importlib.readers importlib.resources logging lzma multiprocessing optparse pdb
    plistlib pydoc random rlcompleter selectors shutil socket ssl statistics subprocess tarfile tempfile
    tracemalloc unittest urllib.error urllib.request webbrowser xml zipfile
    numpy._core._multiarray_tests numpy.core numpy.ctypeslib numpy.f2py numpy.fft
    numpy.linalg.lapack_lite numpy.ma numpy.matlib numpy.polynomial numpy.random numpy.testing
"""


def find_reachable_modules(roots: Iterable[Path], required: set[str]) -> dict[str, Path]:
    """Return the file of each module under `roots` that the `required` modules can import, by name."""
    finder = ModuleFinder(
        [*map(str, roots)], excludes=[*set(EXCLUDED_MODULES.split()) - add_parent_packages(required)]
    )
    # These two are aliases of other modules, with no file of their own.
    for name in required - {"collections.abc", "os.path"}:
        finder.import_hook(name)
    return {name: Path(file) for name, module in finder.modules.items() if (file := vars(module)["__file__"])}


def add_parent_packages(names: set[str]) -> set[str]:
    return names | {name.partition(".")[0] for name in names}


def trim_libraries(sources: Path, output: Path, required: set[str]) -> None:
    """Compile the reachable modules from `sources` into `output`, adding essential ones to `required`."""
    while True:
        modules = find_reachable_modules(sources.iterdir(), required)
        trees = [ast.parse(path.read_bytes()) for path in modules.values() if path.suffix == ".py"]
        essential = add_parent_packages(collect_imports(node for tree in trees for node in tree.body))
        if not (missing := essential & {*EXCLUDED_MODULES.split()} - required):
            break
        print("Also keeping:", *sorted(missing))
        required |= missing

    for name, source in modules.items():
        if FrozenImporter.find_spec(name):
            continue
        target = output / source.relative_to(sources)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.suffix == ".py":
            root = sources / source.relative_to(sources).parts[0]
            target.with_suffix(".pyc").write_bytes(to_bytecode(source, root))
        else:
            target.write_bytes(source.read_bytes())


if __name__ == "__main__":
    trim_libraries(Path(sys.argv[1]).absolute(), Path(sys.argv[2]), {*HIDDEN_IMPORTS.split(), *sys.argv[3:]})
