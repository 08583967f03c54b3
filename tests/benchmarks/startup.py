"""Startup time and download size, compared with stock Pyodide and the stock numpy wheel."""

import shutil
import tempfile
from pathlib import Path
from statistics import median

from chromium import launch
from playwright.sync_api import sync_playwright
from runtime import get_numpy_wheel
from tools import PYODIDE

from tests.browser.hosts import MIME_TYPES, Host
from tests.browser.steps import wait_for_python
from xorcore.publish import write_site

ROUNDS = 9
STOCK_TYPES = {**MIME_TYPES, ".mjs": "text/javascript", ".wasm": "application/wasm"}
STOCK_PAGE = """<!doctype html><script>
new Worker("worker.mjs", { type: "module" }).onmessage = () => performance.mark("python-ready");
</script>"""
# `packages` is Pyodide's own way to fetch a wheel while Python starts.
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide({ packages: [new URL("WHEEL", location).href] });
python.runPython("import numpy");
postMessage("ready");"""


def write_stock_site(directory):
    shutil.copytree(PYODIDE, directory)
    shutil.copy(get_numpy_wheel(), directory)
    (directory / "index.html").write_text(STOCK_PAGE)
    (directory / "worker.mjs").write_text(STOCK_WORKER.replace("WHEEL", get_numpy_wheel().name))
    return directory


def measure_visit(browser, directory, visits=1, compress=False):
    """Return the seconds to python-ready and each sent file's size, for a new profile's last visit."""
    with Host(directory, types=STOCK_TYPES, compress=compress) as host, browser.new_context() as context:
        for _ in range(visits):
            host.sent.clear()
            with context.new_page() as page:
                page.goto(host.url, wait_until="commit")
                seconds = wait_for_python(page) / 1000
        return seconds, list(host.sent)


def format_megabytes(sent):
    return f"{sum(size for _, size in sent) / 1e6:.2f} MB"


def measure():
    """Return rows of (measurement, result, baseline, target)."""
    with tempfile.TemporaryDirectory() as temp_directory, sync_playwright() as playwright:
        sites = write_site(Path(temp_directory, "ours")), write_stock_site(Path(temp_directory, "stock"))
        single_file_size = write_site(Path(temp_directory, "lab.html"), "html").stat().st_size
        browser = launch(playwright)
        compressed_files = [measure_visit(browser, site, compress=True)[1] for site in sites]
        # Interleave the sites, so that background load affects both equally.
        cold_visits = [[measure_visit(browser, site) for site in sites] for _ in range(ROUNDS)]
        repeat_visit = [measure_visit(browser, site, visits=2)[1] for site in sites]

    lab_seconds, stock_seconds = (
        median(seconds for seconds, _ in visits) for visits in zip(*cold_visits, strict=True)
    )
    page = [file for file in compressed_files[0] if not file[0].startswith("runtime/")]
    repeat_runtime_files = [file for file in repeat_visit[0] if file[0].endswith(".bin")]
    return [
        (
            "navigation to python-ready, cold",
            f"{lab_seconds:.2f} s ({lab_seconds / stock_seconds:.2f} of stock)",
            f"{stock_seconds:.2f} s",
            "≤ 0.45 of stock",
        ),
        ("download until then, gzipped", *map(format_megabytes, compressed_files), "≤ 6.5 MB"),
        (
            "download, from a host that compresses nothing",
            *(format_megabytes(sent) for _, sent in cold_visits[0]),
            "≤ 7 MB",
        ),
        ("the first screen, gzipped", f"{sum(size for _, size in page) / 1e3:.1f} kB", "", "≤ 70 kB"),
        ("the single HTML file", f"{single_file_size / 1e6:.2f} MB", "", "≤ 13 MB"),
        (
            "runtime on a second visit, no cache headers",
            format_megabytes(repeat_runtime_files),
            format_megabytes(repeat_visit[1]),
            "none",
        ),
    ]
