"""Latency of a cell edit in a table of the maximum length, from committing it to the next paint."""

from statistics import median

import numpy as np

from tests.benchmarks.pages import launch_lab_factory, time_until
from tests.browser.file_transfer import pick_file
from xorcore.problems.table import MAX_INPUTS, MAX_ROWS

EDIT_COUNT = 7


def generate_csv(input_count):
    cells = np.random.default_rng(0).normal(size=(MAX_ROWS, input_count)).round(3)
    rows = [[*map(str, row), "abc"[row[:3].argmax()]] for row in cells]
    return "\n".join(map(",".join, [[*(f"m{n}" for n in range(input_count)), "kind"], *rows]))


def measure_edit(page, value):
    page.get_by_label("m0 in row 1", exact=True).fill(value)
    action = 'document.activeElement.dispatchEvent(new Event("change", { bubbles: true }))'
    # A field is marked as committed once the run with its new value is displayed.
    return time_until(page, action, 'document.activeElement.dataset.committed === "true"')


def measure():
    with launch_lab_factory() as open_lab:
        for input_count in (4, MAX_INPUTS):
            page = open_lab("panel=data")
            file = {"name": "long.csv", "mimeType": "text/csv", "buffer": generate_csv(input_count).encode()}
            pick_file(page, "Pick a file", file)
            page.get_by_role("button", name="Use this table").click(timeout=120_000)
            page.get_by_label("m0 in row 1", exact=True).wait_for(timeout=120_000)
            times = [measure_edit(page, f"0.{n + 1}") / 1000 for n in range(EDIT_COUNT)]
            result = f"{median(times):.2f} s, at worst {max(times):.2f} s"
            yield f"edit a cell of {MAX_ROWS:,} rows, {input_count} inputs", result, "", "under 0.2 s"
