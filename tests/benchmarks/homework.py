"""Latency of `xorcore homework`, from Python's startup until the last file is written."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter


def measure_homework(student_count):
    with TemporaryDirectory() as temp_directory:
        roster_path = Path(temp_directory, "class.txt")
        roster_path.write_text("\n".join(f"s{number:05}" for number in range(student_count)), "utf-8")
        start_time = perf_counter()
        command = [
            sys.executable,
            "-m",
            "xorcore",
            "homework",
            temp_directory,
            "--students",
            roster_path,
            "--json",
        ]
        subprocess.run(command, capture_output=True, check=True)
        return perf_counter() - start_time


def measure():
    for student_count, target in ((120, ""), (1_000, "5 s"), (5_000, "")):
        seconds = median(measure_homework(student_count) for _ in range(3))
        yield (
            f"command: {student_count:,} sheets, with every file and the JSON",
            f"{seconds:.1f} s",
            "",
            target,
        )
