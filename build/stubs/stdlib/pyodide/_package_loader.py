"""A stub for Pyodide's wheel installer. The worker unpacks its own packages."""

import site
from collections import UserString

# Pyodide only calls their __str__, which a plain string loses in JavaScript. pathlib is slow to import.
SITE_PACKAGES = UserString(site.getsitepackages()[0])
DSO_DIR = UserString("/usr/lib")


def init_loaded_packages() -> None:
    pass
