"""Find a Chromium for the tests, the benchmarks and the screenshot. As a script, install one if needed."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

EXECUTABLE_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
INSTALL_SCRIPTS = {
    "apt-get": "apt-get update; DEBIAN_FRONTEND=noninteractive apt-get install -y chromium",
    "dnf": "dnf install -y chromium",
}


def find_executable() -> str | None:
    return os.environ.get("XORLAB_BROWSER") or next(filter(None, map(shutil.which, EXECUTABLE_NAMES)), None)


def launch(playwright: Playwright, *flags: str) -> Browser:
    """Launch Chromium with `flags`, preferring XORLAB_BROWSER, then PATH, then Playwright's own build."""
    return playwright.chromium.launch(executable_path=find_executable(), args=["--disable-quic", *flags])


def can_launch() -> bool:
    with sync_playwright() as playwright:
        try:
            launch(playwright).close()
        except Error:
            return False
    return True


def iter_install_commands() -> Iterator[list[str]]:
    yield [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    for manager, script in INSTALL_SCRIPTS.items():
        if shutil.which(manager):
            yield [*(["sudo"] if os.geteuid() else []), "sh", "-c", script]


def install_chromium() -> None:
    if can_launch():
        return
    for command in iter_install_commands():
        print("No working Chromium yet. Trying:", *command, flush=True)
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(command, timeout=900)
        if can_launch():
            return
    sys.exit("The browser tests need Chromium or Chrome. Put one on PATH, or set XORLAB_BROWSER to its path.")


if __name__ == "__main__":
    install_chromium()
