"""Check a program in a child process that has a timeout and a memory limit."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ..checking import Report, check_source

TIMEOUT_SECONDS, MAX_MEMORY_BYTES = 10, 2 * 2**30
BOOTSTRAP_CODE = (
    "import sys; sys.path[0] = sys.argv[1]; "
    "from xorcore.api.child_process import run_child; run_child(*sys.argv[2:])"
)


def check_in_child(source: str, import_directory: Path) -> Report:
    """Check `source` in a child process, where it can import modules from `import_directory`."""
    with TemporaryDirectory() as temp_directory:
        report_path = Path(temp_directory, "report.json")
        try:
            subprocess.run(
                [
                    sys.executable,
                    "-c",
                    BOOTSTRAP_CODE,
                    Path(__file__).parents[2],
                    import_directory,
                    report_path,
                ],
                input=source.encode(errors="replace"),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # Set iteration order must be reproducible, and a small network gains nothing from threads.
                env={**os.environ, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Report("unsure", f"The program was stopped after {TIMEOUT_SECONDS} seconds.", stopped=True)
        if not report_path.exists():
            return Report("unsure", "Python ended before the program could be checked.", stopped=True)
        return Report(**json.loads(report_path.read_text("utf-8")))


def run_child(import_directory: str, report_path: str) -> None:
    """Check the source on standard input, write the report to `report_path` as JSON, and exit."""
    with suppress(ImportError, ValueError, OSError):  # Not every platform supports this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    sys.path.insert(0, import_directory)
    report = check_source(sys.stdin.buffer.read().decode())
    Path(report_path).write_text(json.dumps(report.as_json(), allow_nan=False), "utf-8")
    os._exit(0)  # Do not wait for any thread that the program left running.
