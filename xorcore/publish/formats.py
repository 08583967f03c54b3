"""Build each site format in memory from the files of the built site."""

import base64
import io
import json
import re
import time
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from ..errors import InputError
from ..markup import SCRIPT_ESCAPES, render_markup
from ..viewmodels import catalogue
from ..viewmodels.catalogue import InitialPageData
from .ownership import BLANK_TRAILER, CHECKSUM_FILENAME, compute_checksum, format_checksum_file
from .recording import MAP_KEYS, compute_plane_delta, record_run

SiteFormat = Literal["folder", "html", "scorm", "folder-zip"]
SITE_FORMATS: tuple[SiteFormat, ...] = get_args(SiteFormat)
GZIP_WBITS = 16 + zlib.MAX_WBITS
WORLD_READABLE_MODE = 0o100644  # Without this mode, a web server could not read the unzipped files.
# This prefixes the files with the parts of the initial page data that the first paint does not need.
DEFERRED_PREFIX = "runtime/opening-"
# These entries of the recording are inline. They play until the rest starts to arrive.
INLINE_ENTRY_COUNT = 4

Files = dict[str, bytes]

MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="xor-lab" version="1"
    xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
    xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="course">
    <organization identifier="course">
      <title>XOR Lab</title>
      <item identifier="lab" identifierref="page" isvisible="true">
        <title>XOR Lab</title>
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="page" type="webcontent" adlcp:scormtype="sco" href="index.html">
{files}
    </resource>
  </resources>
</manifest>
"""

# This notice removes itself if inline scripts can run. Otherwise the page would be blank.
SCRIPTS_BLOCKED_NOTICE = """<p id="no-scripts">XOR Lab cannot start here, because this site does not let a
single file run its scripts. Download the file and open it, or publish the lab as a folder.</p>
<script>document.getElementById("no-scripts").remove()</script>"""


def find_built_site() -> Path:
    """Return the built site's directory, which is beside this file in a wheel and in dist/ in a checkout."""
    package_directory = Path(__file__).parent
    for directory in (package_directory / "site", package_directory.parent.parent / "dist" / "site"):
        if (directory / "index.html").exists():
            return directory
    raise InputError("The page has not been built in this checkout. Run: python3 build/dev.py build")


def read_site_files(site: Path | None = None) -> Files:
    """Return the files of `site`, by default this installation's, except for the initial page data."""
    site = site or find_built_site()
    paths = {path.relative_to(site).as_posix(): path for path in site.rglob("*") if path.is_file()}
    names = [name for name in sorted(paths) if not name.startswith(("opening.js", DEFERRED_PREFIX))]
    return {name: paths[name].read_bytes() for name in names}


def build_opening_files(
    site_format: SiteFormat, page_data: InitialPageData | None, files: Files, **extras: str
) -> Files:
    """Return opening.js, which holds the initial page data, and the deferred files that it refers to.

    Args:
        site_format: The format that the page is published in.
        page_data: What the page opens on, or None for the default.
        files: The site's other files. Their checksums let the page publish them again.
        extras: Further fields for opening.js.
    """
    deferred_files: Files = {}

    def add_deferred_file(name: str, lines: Sequence[str]) -> str:
        content = "".join(f"{line}\n" for line in lines).encode()
        path = f"{DEFERRED_PREFIX}{name}-{zlib.crc32(content):08x}.bin"
        deferred_files[path] = zlib.compress(content, 9, wbits=GZIP_WBITS)
        return path

    inline_data: dict[str, Any] = dict(page_data or catalogue.build_initial_page_data())
    plane = inline_data["frame"]["plane"]
    inline_data["frame"] = inline_data["frame"] | {
        "plane": {key: plane[key] for key in plane if key not in MAP_KEYS}
    }
    payload: dict[str, Any] = {
        "form": site_format,
        "opening": inline_data,
        "plane": compute_plane_delta(None, plane),
        "files": add_deferred_file(
            "files", [json.dumps([name, compute_checksum(files[name])]) for name in files]
        ),
        "listing": add_deferred_file("listing", [json.dumps(module) for module in inline_data.pop("code")]),
        **extras,
    }
    if not inline_data["opens_on_lesson"]:
        entries = record_run(json.dumps(inline_data["setup"]["source"]))
        inline_entries, deferred_entries = entries[:INLINE_ENTRY_COUNT], entries[INLINE_ENTRY_COUNT:]
        if deferred_entries:
            payload["recording"] = {
                "first": [*map(json.loads, inline_entries)],
                "rest": add_deferred_file("run", deferred_entries),
            }
    content = json.dumps(payload, separators=(",", ":"), allow_nan=False)
    # JSON.parse treats "__proto__" as an ordinary key. Escaping "<" stops any text from closing a script
    # element.
    literal = render_markup(t"{json.dumps(content)}", SCRIPT_ESCAPES)
    return {"opening.js": f"var xorLab = JSON.parse({literal});\n".encode(), **deferred_files}


def build_directory_files(
    site_format: SiteFormat, page_data: InitialPageData | None, site: Path | None = None
) -> Files:
    files = read_site_files(site)
    return files | build_opening_files(site_format, page_data, files)


def to_data_url(content: bytes, media_type: str = "application/octet-stream") -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def build_single_file(page_data: InitialPageData | None, site: Path | None = None) -> bytes:
    """Return the site as one HTML file.

    It embeds each file once, and web/src/runtime/siteFiles.js extracts them.
    """
    files = read_site_files(site)
    files |= build_opening_files("html", page_data, files, notices=files["notices.txt"].decode())
    # The runtime goes last, so that the page is drawn before the browser has read that far.
    compressed = {name: content for name, content in files.items() if name.endswith(".bin")}
    compressed |= {
        name: zlib.compress(files[name], 9, wbits=GZIP_WBITS)
        for name in files
        if name.startswith("runtime/chunk-")
    }
    runtime = "".join(
        f'<script type="text/plain" id="{name}">{to_data_url(content)}</script>\n'
        for name, content in compressed.items()
    )
    replacements = {
        '<link rel="stylesheet" href="app.css">': f'<style id="app.css">{files["app.css"].decode()}</style>',
        'src="picture.png"': f'src="{to_data_url(files["picture.png"], "image/png")}"',
        "</noscript>": f"</noscript>{SCRIPTS_BLOCKED_NOTICE}",
        "</body>": f"{runtime}</body>",
    }
    for name in ("opening.js", "app.js", "fallback.js"):
        replacements[f'<script src="{name}"></script>'] = (
            f'<script id="{name}">{files[name].decode()}</script>'
        )
    page = files["index.html"].decode()
    return (
        re.sub("|".join(map(re.escape, replacements)), lambda match: replacements[match[0]], page).encode()
        + BLANK_TRAILER
    )


def build_scorm_package(page_data: InitialPageData | None, site: Path | None = None) -> bytes:
    if page_data and page_data.get("lessons") == []:
        raise InputError(
            "A SCORM package reports the lessons that a student completes, so it needs at least one. "
            "For the lab alone, use the single file."
        )
    files = build_directory_files("scorm", page_data, site)
    listing = "\n".join(f'      <file href="{name}"/>' for name in files)
    return build_zip({"imsmanifest.xml": MANIFEST.format(files=listing).encode(), **files})


def build_zipped_directory(page_data: InitialPageData | None, site: Path | None = None) -> bytes:
    """Return a zip archive of one directory, with the same files that the "folder" format writes.

    It has no manifest, so that no learning management system mistakes it for a SCORM package.
    """
    files = build_directory_files("folder", page_data, site)
    files[CHECKSUM_FILENAME] = format_checksum_file({compute_checksum(content) for content in files.values()})
    return build_zip({f"xor-lab/{name}": content for name, content in files.items()})


def build_zip(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # The current date lets a web host tell browsers that an updated file has changed.
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.external_attr = WORLD_READABLE_MODE << 16
            archive.writestr(
                entry, content, zipfile.ZIP_STORED if name.endswith(".bin") else zipfile.ZIP_DEFLATED
            )
        archive.comment = BLANK_TRAILER
    return buffer.getvalue()
