"""Development commands for XOR Lab. Each first installs its dependencies; Python packages go into .venv.

serve [--port N] [--no-browser]   build the page and open it
check [--fast] [PYTEST ARGUMENTS] run every check; --fast omits the tests marked slow
build                             build the page into dist/site
screenshot                        take a new screenshot as web/picture.png
benchmark [PART…]                 time the lab against its baselines
browsers                          test the page in Firefox and WebKit
"""

import os
import sys
import venv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tools import BUILD, ROOT, WEB, compute_fingerprint, require_node, run

VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = BUILD / "constraints.txt"
MAX_TEST_PROCESSES = 5


def install_dependencies(*extras: str) -> None:
    """Install the project's dependencies with the optional `extras`."""
    if sys.hexversion < 0x030F0000:
        sys.exit(f"XOR Lab needs Python 3.15 or newer, and this is {sys.version.split()[0]}.")
    import tomllib

    require_node()
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    project = settings["project"]
    requirements = settings["build-system"]["requires"] + project["dependencies"]
    requirements += [requirement for name in extras for requirement in project["optional-dependencies"][name]]
    stamp = VENV / f"installed-{compute_fingerprint([*requirements, CONSTRAINTS, sys.version])}"
    if not (stamp.exists() and PYTHON.exists()):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        options = ["--quiet", "--disable-pip-version-check", f"--constraint={CONSTRAINTS}"]
        run(PYTHON, "-m", "pip", "install", *options, *requirements)
        stamp.touch()


def install_and_build(*extras: str) -> None:
    install_dependencies(*extras)
    run(PYTHON, BUILD / "make_site.py")


def serve(*arguments: str) -> None:
    install_and_build()
    run(PYTHON, "-m", "xorcore", "serve", *arguments)


def check_python() -> None:
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PYTHON.with_name("lint-imports"), "--no-cache", "--no-logo")
    run(PYTHON, "-m", "mypy")


def build_and_check_page() -> None:
    run(PYTHON, BUILD / "make_site.py")
    run("npm", "run", "--silent", "lint", cwd=WEB)
    run(PYTHON, BUILD / "rpc_types.py")
    run("npm", "run", "--silent", "types", cwd=WEB)
    run("npm", "run", "--silent", "test", cwd=WEB)


def find_chromium() -> None:
    run(PYTHON, BUILD / "chromium.py")


def check(*arguments: str) -> None:
    install_dependencies("dev")
    steps = [check_python, build_and_check_page]
    if "--fast" in arguments:
        arguments = ("-m", "not slow", *(argument for argument in arguments if argument != "--fast"))
    else:
        steps.append(find_chromium)
    with ThreadPoolExecutor() as pool:
        for future in [pool.submit(step) for step in steps]:
            future.result()
    # Use one process more than there are cores, since a browser test spends part of its time waiting.
    processes = min((os.cpu_count() or 1) + 1, MAX_TEST_PROCESSES)
    run(PYTHON, "-m", "pytest", f"--numprocesses={processes}", "--dist=worksteal", *arguments)


def take_screenshot() -> None:
    install_and_build("dev")
    find_chromium()
    run(PYTHON, BUILD / "screenshot.py")


def run_browser_tests(*arguments: str) -> None:
    install_and_build("dev", "browsers")
    run(PYTHON, "-m", "pytest", "-v", "-rs", "tests/browser/other_browsers.py", *arguments)


def run_benchmarks(*parts: str) -> None:
    install_and_build("dev")
    find_chromium()
    run(PYTHON, "-m", "tests.benchmarks", *parts)


def build() -> None:
    install_and_build()


COMMANDS: dict[str, Callable[..., None]] = {
    "serve": serve,
    "check": check,
    "build": build,
    "screenshot": take_screenshot,
    "benchmark": run_benchmarks,
    "browsers": run_browser_tests,
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    try:
        COMMANDS[sys.argv[1]](*sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
