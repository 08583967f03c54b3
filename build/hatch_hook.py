"""A Hatch build hook that builds the site and includes it in the wheel."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # A failed build has already printed its error, and a traceback would obscure it.
        if status := subprocess.run([sys.executable, root / "build" / "make_site.py"]).returncode:
            sys.exit(status)
        # An editable install finds dist/site in the checkout.
        if version != "editable":
            build_data["force_include"][str(root / "dist" / "site")] = "xorcore/publish/site"
