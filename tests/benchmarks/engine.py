"""Training speed under Pyodide, compared with brain.js in the same process."""

import json
import subprocess
from pathlib import Path
from statistics import median

from runtime import build_runtime_assets
from tools import PYODIDE, build_cached, run

BRAIN = "brain.js@1.6.1"


def measure():
    # Its GPU dependency would compile native code, and the plain network does not use it.
    brain = build_cached(
        "brain",
        [Path(__file__)],
        lambda directory: run("npm", "install", "--silent", "--ignore-scripts", "--prefix", directory, BRAIN),
    )
    assets = build_runtime_assets()
    job = {
        "brain": brain,
        "interpreter": PYODIDE,
        "assets": [assets[name] for name in ("stdlib", "numpy", "core")],
    }
    command = ["node", Path(__file__).with_name("race.mjs"), json.dumps(job, default=str)]
    rates = {name: median(samples) for name, samples in json.loads(subprocess.check_output(command)).items()}

    def format_row(title, key, baseline_key, baseline_name, target):
        return (
            title,
            f"{rates[key]:,.0f} ({rates[key] / rates[baseline_key]:.2f}×)",
            f"{baseline_name}: {rates[baseline_key]:,.0f}",
            target,
        )

    return [
        format_row("1,000 networks, 2-4-1, epochs/s", "multirun4", "brain4", "brain.js", "≥ 2×"),
        format_row("1,000 networks, 2-7-1, epochs/s", "multirun7", "brain7", "brain.js", "≥ 2×"),
        format_row("1,000 networks, 2-8-1, epochs/s", "multirun8", "brain8", "brain.js", "≥ 2×"),
        format_row("one 2-2-1 network, no page, epochs/s", "single", "reference", "plain numpy loop", ""),
    ]
