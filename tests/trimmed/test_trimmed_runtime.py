"""The core's tests pass on the runtime that ships."""

import re
import shutil
from pathlib import Path

import pytest
from runtime import build_runtime_assets, download_wheels, get_numpy_wheel, list_initial_files, run_in_pyodide
from tools import PYODIDE, ROOT, build_cached
from trim import EXCLUDED_MODULES

TEST_DIRECTORY = Path(__file__).parent
SUITES = [
    "trimmed/on_runtime.py",
    "engine",
    "problems",
    "teaching",
    "multirun",
    "homework",
    "lessons",
    "core",
]


@pytest.fixture(scope="module")
def fallback_directory(built_site):
    archives = [
        PYODIDE / "python_stdlib.zip",
        get_numpy_wheel(),
        *download_wheels(TEST_DIRECTORY / "tools-wasm.txt"),
    ]

    def unpack_archives(directory):
        for archive in archives:
            shutil.unpack_archive(archive, directory, "zip")

    return build_cached("fallback", archives, unpack_archives)


@pytest.mark.parametrize(
    ("suites", "extra_assets"), [(SUITES, []), (["checking"], ["checker"])], ids=["lab", "checker"]
)
def test_the_cores_tests_pass(fallback_directory, suites, extra_assets):
    assets = build_runtime_assets()
    run_in_pyodide(
        TEST_DIRECTORY / "run_pytest.py",
        *[fallback_directory, "-q", "--durations=5", *(ROOT / "tests" / suite for suite in suites)],
        assets=[assets[name] for name in ["stdlib", "numpy", "core", *extra_assets]],
    )


def test_the_core_references_no_excluded_numpy_module():
    # Once a test has loaded np.random, it is a plain attribute, so the import guard cannot detect its use.
    excluded_pattern = "|".join(
        name.removeprefix("numpy.") for name in EXCLUDED_MODULES.split() if name.startswith("numpy.")
    )
    excluded_pattern += (
        r"|unique\w*|\w*(median|percentile|quantile)|union1d|\w+(sect|diff|xor)1d|isin"  # These use np.ma.
    )
    sources = [path for path in list_initial_files() if path.suffix == ".py"]
    assert [
        path for path in sources if re.search(rf"\bnp\.({excluded_pattern})\b", path.read_text("utf-8"))
    ] == []
