"""Run pytest inside Pyodide on the shipped runtime. Usage: run_pytest.py FALLBACK_DIRECTORY ARGUMENT…"""

import gc
import sys

from import_fallback import install_fallback_imports

import xorcore.rpc  # noqa: F401 (import the shipped core as the worker does, before any fallback exists)

gc.enable()
sys.path.pop(0)
install_fallback_imports(f"/checkout/{sys.argv[1]}", "/checkout")

import pytest  # noqa: E402

options = (
    "-o pythonpath= -p no:cacheprovider -p no:faulthandler --capture=sys --tb=short --basetemp=/tmp/tests"
)
if status := pytest.main([*options.split(), "-m", "not host_only", *sys.argv[2:]]):
    sys.exit(status)
