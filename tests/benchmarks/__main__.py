"""Print each benchmark's results beside its baseline. Arguments select benchmarks by name."""

import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "build"))

BENCHMARKS = [
    "startup",
    "connections",
    "engine",
    "tables",
    "animation",
    "memory",
    "features",
    "editing",
    "diagnosis",
    "surface",
    "embeds",
    "checker",
    "my_code",
    "homework",
]

if not set(sys.argv[1:]) <= set(BENCHMARKS):
    sys.exit(f"Cannot run {', '.join(sys.argv[1:])}. The benchmarks are: {', '.join(BENCHMARKS)}.")
import_module("make_site").make_site()
for benchmark in sys.argv[1:] or BENCHMARKS:
    print(f"\n## {benchmark}\n\n| measurement | result | baseline | target |\n|---|---|---|---|", flush=True)
    for row in import_module(f"tests.benchmarks.{benchmark}").measure():
        print(f"| {' | '.join(row)} |", flush=True)
