"""Utilities that the build steps share: paths, running external programs, and caching."""

# dev.py must be able to import this module on an old Python, to report that the version is unsupported.
from __future__ import annotations

import hashlib
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
WEB = ROOT / "web"
PYODIDE = WEB / "node_modules" / "pyodide"
CACHE = ROOT / "dist" / "cache"
SITE = ROOT / "dist" / "site"
MIN_NODE_VERSION = 26


def run(program: str | Path, *arguments: str | Path, cwd: Path = ROOT) -> None:
    """Run `program` with `arguments` in `cwd`. If it fails, exit with a one-line message."""
    command = [str(shutil.which(program) or program), *map(str, arguments)]
    if subprocess.run(command, cwd=cwd).returncode:
        sys.exit(f"Command failed: {' '.join(command)}")


def require_node() -> None:
    """Exit with instructions unless npm and a supported Node.js are on PATH."""
    finding = "They were not found."
    if (node := shutil.which("node")) and shutil.which("npm"):
        version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()
        if (major := re.match(r"v(\d+)", version)) and int(major[1]) >= MIN_NODE_VERSION:
            return
        finding = f"The installed version is {version}."
    sys.exit(
        f"Building XOR Lab from source needs Node.js {MIN_NODE_VERSION} or newer, with npm. {finding} "
        "Install Node.js from https://nodejs.org, or install a built wheel, which does not need it."
    )


def compute_fingerprint(inputs: Iterable[Path | str]) -> str:
    """Return a short hash of `inputs`. A path contributes its file's name and contents."""
    digest = hashlib.sha256()
    for item in inputs:
        digest.update(item.name.encode() + item.read_bytes() if isinstance(item, Path) else item.encode())
    return digest.hexdigest()[:12]


def build_cached(name: str, inputs: Iterable[Path | str], make: Callable[[Path], None]) -> Path:
    """Return the cache directory for the step `name`, calling `make` to fill it if `inputs` have changed."""
    directory = CACHE / f"{name}-{compute_fingerprint(inputs)}"
    if not directory.exists():
        for stale_directory in CACHE.glob(f"{name}-*"):
            shutil.rmtree(stale_directory)
        staging_directory = directory.with_suffix(".unfinished")
        staging_directory.mkdir(parents=True)
        make(staging_directory)
        staging_directory.rename(directory)
    return directory


def list_files(directory: Path) -> list[Path]:
    return sorted(path for path in directory.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def install_node_modules() -> None:
    require_node()
    stamp = WEB / "node_modules" / f".lock-{compute_fingerprint([WEB / 'package-lock.json'])}"
    if not stamp.exists():
        run("npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", cwd=WEB)
        stamp.touch()
