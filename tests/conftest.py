import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.rpc_client import active_sessions
from xorcore.rpc.session import Session

ROOT = Path(__file__).parent.parent


def pytest_collection_modifyitems(items):
    """Mark as slow every test that needs the built site, which includes the browser and Pyodide tests."""
    for item in items:
        if "built_site" in item.fixturenames:
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def session():
    """Give the test a new `Session`, which receives the requests that it sends with tests/rpc_client.py."""
    active_sessions.append(Session())
    yield active_sessions[-1]
    active_sessions.pop()


class CommandResult(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Return a function that runs the `xorcore` command in this process and returns a `CommandResult`."""
    from xorcore.cli import main  # This file also loads in Pyodide, where few tests need it.

    return lambda *arguments: CommandResult(main([*map(str, arguments)]), *capsys.readouterr())


@pytest.fixture(scope="session")
def built_site():
    """Build dist/site if it is out of date, and return its path."""
    from filelock import FileLock  # Pyodide does not have filelock.

    # With several test processes, the first to take the lock builds the site and the others reuse it.
    (ROOT / "dist").mkdir(exist_ok=True)
    with FileLock(ROOT / "dist" / "building.lock"):
        subprocess.run([sys.executable, ROOT / "build" / "make_site.py"], check=True)
    return ROOT / "dist" / "site"
