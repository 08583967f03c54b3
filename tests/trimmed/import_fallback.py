"""Let tests, but not the core, import modules that the trimmed runtime lacks. Runs inside Pyodide."""

import builtins
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import resolve_name

RUNTIME_LIBRARY_PATH = "/lib/python3.14/"


class OptimizedSourceLoader(SourceFileLoader):
    """Strip docstrings as in the shipped numpy. Otherwise numpy.ma asserts that numpy has docstrings."""

    def source_to_code(self, source, path):
        return compile(source, path, "exec", optimize=2)


class FallbackFinder:
    """Find a module under `roots` after every other finder has failed."""

    def __init__(self, *roots):
        self.roots = roots

    def find_spec(self, name, path=None, target=None):
        # Codecs are cached once found, so the core could use a fallback codec without importing it.
        if name.startswith("encodings."):
            return None
        package = name.rpartition(".")[0].replace(".", "/")
        spec = PathFinder.find_spec(name, [f"{root}/{package}" for root in self.roots])
        if spec and name == "numpy.ma":
            spec.submodule_search_locations = []  # Route its submodules through this finder too.
        if spec and package == "numpy/ma":
            spec.loader = OptimizedSourceLoader(name, spec.origin)
        return spec


def is_fallback_module(namespace):
    return namespace.get("__file__", "").startswith("/checkout/")


def is_imported_by_core():
    """Return whether the core is nearer on the call stack than any test or fallback module."""
    frame = sys._getframe(2)
    while frame:
        if frame.f_globals.get("__file__", "").startswith(RUNTIME_LIBRARY_PATH + "site-packages/xorcore/"):
            return True
        if is_fallback_module(frame.f_globals) and frame.f_globals is not globals():
            return False
        frame = frame.f_back
    return False


def install_fallback_imports(*roots):
    original_import = builtins.__import__

    # Every import calls this hook, including imports from C and of modules that a test has loaded.
    def import_with_guard(name, globals=None, locals=None, fromlist=(), level=0):
        module = original_import(name, globals, locals, fromlist, level)
        name = resolve_name("." * level + name, globals["__package__"]) if level else name
        for module_name in [name, *(f"{name}.{item}" for item in fromlist or ())]:
            if (
                is_fallback_module(getattr(sys.modules.get(module_name), "__dict__", {}))
                and is_imported_by_core()
            ):
                raise ModuleNotFoundError(f"{module_name} is not in the runtime that ships")
        return module

    sys.meta_path.append(FallbackFinder(*roots))
    builtins.__import__ = import_with_guard
