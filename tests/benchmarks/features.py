"""Latency of each feature on tables of 1,000 rows and of 10,000 rows, which is the limit."""

import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path
from time import perf_counter

import numpy as np

import xorcore
from tests.benchmarks.pages import launch_lab_factory, time_until
from xorcore.problems.reading import read_table

SIZES = (1_000, 10_000)
NETWORK = {"hidden": [16, 8], "batch_size": 20, "max_error": 0, "max_epochs": 20}
FIRST_INPUT = "document.querySelector('.network [data-element=\"0.0\"]').textContent"
FLAGS = ["--hidden", "16,8", "--batch-size", "20", "--max-error", "0", "--max-epochs", "20"]


def generate_csv(row_count):
    """Return CSV text with 32 features on different scales, and a class that depends on three of them."""
    cells = np.random.default_rng(row_count).normal(size=(row_count, 32))
    classes = np.where(cells[:, 0] * cells[:, 1] + cells[:, 2] > 0, "pass", "fail")
    cells *= np.arange(1, 33)
    lines = [
        ",".join([*(f"{cell:.3f}" for cell in row), name]) for row, name in zip(cells, classes, strict=True)
    ]
    return "\n".join([",".join([*(f"m{column}" for column in range(32)), "result"]), *lines])


def measure_call(function):
    start_time = perf_counter()
    function()
    return perf_counter() - start_time


def measure_library(file):
    text = file.read_text()
    reading = read_table(text)
    settings = {"data": reading.table, **reading.settings, **NETWORK}
    yield "read the table", measure_call(lambda: read_table(text))
    yield "train 20 epochs", measure_call(lambda: xorcore.train(**settings))
    yield "10 runs", measure_call(lambda: xorcore.crowd(runs=10, **settings))
    run = xorcore.train(**{**settings, "hidden": [1], "max_error": None})
    yield "diagnose a network that is too small", measure_call(lambda: run.diagnosis)


def measure_cli(file):
    def measure_command(*arguments):
        return measure_call(
            lambda: subprocess.run(
                [sys.executable, "-m", "xorcore", *arguments, "--data", file, *FLAGS],
                check=True,
                capture_output=True,
            )
        )

    yield "train --json", measure_command("train", "--json")
    yield "explain", measure_command("explain", "--epoch", "3", "--row", "900")
    yield "crowd --runs 10", measure_command("crowd", "--runs", "10")


def measure_page(file, open_lab):
    page = open_lab("panel=data")
    start_time = perf_counter()
    page.locator("#panel input[type=file]").set_input_files(file)
    # wait_for_function polls at every frame, whereas a locator polls only twice a second.
    page.wait_for_function("document.querySelector('.table-preview')?.textContent.includes('Use this table')")
    yield "preview the file", perf_counter() - start_time
    for title, action, condition in [
        ("use it", "press('Use this table')", "$('.truth-table th:nth-child(2)').textContent === 'm0'"),
        ("type an input", "enter($('#input-0'), '7')", f"{FIRST_INPUT} !== window.last"),
        (
            "edit a cell",
            "enter($('.editors td input[type=text]'), '0.5', 'change')",
            "$('.truth-table td:nth-child(2)').textContent === '0.5'",
        ),
        ("open Settings", "press('Settings')", "$('.setting-groups')"),
        (
            "change the hidden layers",
            "enter($('.setting input[type=text]'), '16,8', 'change')",
            "$('[data-element=\"3.0\"]')",
        ),
        ("step an epoch", "press('Step')", "status().startsWith('Paused at epoch 1,')"),
        ("open Arithmetic", "press('Arithmetic')", "$('.worked-step')"),
        (
            "show row 900's update",
            "enter($('#worked-row'), '900', 'change')",
            "$('.worked-step')?.textContent.includes('Row 900')",
        ),
        ("its next step", "press('Next')", "$('.worked-step').textContent.includes('Weighted sum')"),
        ("open Hidden space", "press('Inside')", "$('.hidden-space')"),
        ("open Weights", "press('Weights')", "$('.weight-line')"),
    ]:
        page.evaluate(f"window.last = {FIRST_INPUT}")
        yield title, time_until(page, action, condition) / 1000


def measure_peak_megabytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def format_growth_row(title, small, large, unit):
    return title, f"{small:.2f} {unit} → {large:.2f} {unit}", "", "linear in the input size"


def measure():
    with tempfile.TemporaryDirectory() as temp_directory, launch_lab_factory() as open_lab:
        files = [Path(temp_directory, f"{row_count}.csv") for row_count in SIZES]
        for file, row_count in zip(files, SIZES, strict=True):
            file.write_text(generate_csv(row_count))
        interfaces = {
            "library": measure_library,
            "command": measure_cli,
            "page": lambda file: measure_page(file, open_lab),
        }
        for interface, timings in interfaces.items():
            small, large = (dict(timings(file)) for file in files)
            for title in small:
                yield format_growth_row(
                    f"{interface}, 1,000 → 10,000 rows: {title}", small[title], large[title], "s"
                )

    for title, jobs in {
        "1,000 → 10,000 runs of XOR": [
            lambda runs=runs: xorcore.crowd(runs=runs, max_epochs=3000) for runs in SIZES
        ],
        "2,000 → 20,000 epochs of XOR": [
            lambda n=n: xorcore.train(max_error=0, max_epochs=2 * n) for n in SIZES
        ],
    }.items():
        yield format_growth_row(f"library, {title}: time", *map(measure_call, jobs), "s")
        yield format_growth_row(f"library, {title}: peak memory", *map(measure_peak_megabytes, jobs), "MB")
