"""Build the third-party licence notices that every site format includes."""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from runtime import get_numpy_wheel
from tools import BUILD, PYODIDE, WEB, list_files


def read_version(package: Path) -> str:
    return str(json.loads((package / "package.json").read_bytes())["version"])


def format_pyodide_stubs() -> str:
    """Return the source of each Pyodide file that the build replaces, as the Mozilla Public License asks."""
    directory = BUILD / "stubs" / "stdlib"
    names = [path.relative_to(directory).as_posix() for path in list_files(directory)]
    modified_names = [name for name in names if name.startswith(("pyodide/", "_pyodide/"))]
    return "\n".join(
        f"{name}:\n\n{indent((directory / name).read_text('utf-8'), '    ')}" for name in modified_names
    )


def iter_sections(bundled_paths: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the title and the text of each licence."""
    for path in sorted((BUILD / "licences").iterdir()):
        text = path.read_text(encoding="utf-8")
        yield (
            path.stem,
            text.replace("{pyodide}", read_version(PYODIDE)).replace("{stubs}", format_pyodide_stubs()),
        )

    with zipfile.ZipFile(get_numpy_wheel()) as wheel:
        for name in wheel.namelist():
            if ".dist-info/licenses/" in name and not name.endswith("/"):
                yield name.replace(".dist-info/licenses/", ": "), wheel.read(name).decode()

    packages = {
        match[1] for path in bundled_paths if (match := re.match(r"(.*node_modules/(@[^/]+/)?[^/]+)/", path))
    }
    for package in sorted({WEB / path for path in packages} - {PYODIDE}):
        licence = min(path for path in package.iterdir() if path.name.upper().startswith("LICEN"))
        name = package.as_posix().rpartition("node_modules/")[2]
        yield f"{name} {read_version(package)}", licence.read_text(encoding="utf-8")


def build_notices(bundled_paths: list[str]) -> str:
    """Return the text of notices.txt. `bundled_paths` are esbuild's input files, relative to web/."""
    rule = "=" * 78
    body = "".join(
        f"\n{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in iter_sections(bundled_paths)
    )
    # The byte order mark tells a browser the encoding when the host does not.
    return f"\ufeffXOR Lab includes the following software, under these terms.\n{body}"
