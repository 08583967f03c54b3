"""Run by test_trimmed_runtime.py inside Pyodide, where the core is bytecode on a trimmed library."""

import json
from urllib.parse import urlencode

import numpy as np
import pytest

import xorcore
from xorcore.rpc import create_handler


def run_as_core(code):
    """Execute `code` as if it were in the core, and return its `answer` variable."""
    namespace = {"np": np, "__file__": xorcore.__file__}
    exec(code, namespace)
    return namespace.get("answer")


def test_the_core_is_the_shipped_one():
    assert xorcore.__file__ == "/lib/python3.14/site-packages/xorcore/__init__.pyc"


@pytest.mark.parametrize(
    "code",
    ["import tarfile", "from urllib import request", "import numpy.polynomial", "np.savez('/tmp/a')"],
)
def test_fallback_modules_are_unavailable_to_the_core(code):
    exec(code)
    with pytest.raises(ModuleNotFoundError, match="not in the runtime that ships"):
        run_as_core(code)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("np.linalg.solve(2 * np.eye(2), np.ones(2)).tolist()", [0.5, 0.5]),
        ("np.linalg.lstsq(np.eye(2), np.ones(2))[0].tolist()", [1, 1]),
        ("repr(np.arange(2, dtype='f4'))", "array([0., 1.], dtype=float32)"),
        ("'é'.encode('utf-16').decode('utf-16')", "é"),
        ("b'\\xef\\xbb\\xbfa'.decode('utf-8-sig')", "a"),
        ("int('9' * 4000) % 10", 9),
    ],
)
def test_lazy_imports_work_after_trimming(expression, expected):
    assert run_as_core(f"answer = {expression}") == expected


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("np.ones(2) + np.array(['a'])", TypeError),
        ("np.ones(2).sum(axis=3)", np.exceptions.AxisError),
        (
            "np.empty(2**27 + 2**26, 'f8'), np.empty(2**27 + 2**26, 'f8'), np.empty(2**27 + 2**26, 'f8')",
            MemoryError,
        ),
        ("np.linalg.solve(np.zeros((2, 2)), np.ones(2))", np.linalg.LinAlgError),
    ],
)
def test_error_paths_work_after_trimming(code, error):
    with pytest.raises(error):
        run_as_core(code)


@pytest.mark.parametrize("opener", ["[", '{"a":', '["]",'])
def test_deep_nesting_is_rejected_without_crashing_the_interpreter(opener):
    response = create_handler()(
        json.dumps(
            {
                "op": "run.open_experiment",
                "source": {"link": urlencode({"weights": opener * 5000}, safe='[]{}":,')},
            }
        )
    )
    assert "nested too deeply" in json.loads(response)["error"]
