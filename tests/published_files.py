"""Read the contents of a published site."""

import base64
import gzip
import json
import re
import zipfile

OPENING_PATTERN = r"var xorLab = JSON.parse\((.*)\);\n"
EMBEDDED_FILE_PATTERN = rb'<script type="text/plain" id="([^"]+)">data:[^,]+,([^<]+)</script>'


def parse_opening(script, **options):
    return json.loads(json.loads(re.fullmatch(OPENING_PATTERN, script)[1]), **options)


def unpack_site(path):
    """Return the files in the zip or HTML file at `path` by name, without timestamps or compression."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        return files | {name: gzip.decompress(files[name]) for name in files if "/opening-" in name}
    page = path.read_bytes().rpartition(b"<!-- xorcore")[0]
    files = {
        name.decode(): gzip.decompress(base64.b64decode(text))
        for name, text in re.findall(EMBEDDED_FILE_PATTERN, page)
    }
    script = re.search(OPENING_PATTERN.encode(), page)[0]
    return {
        **files,
        "opening.js": script,
        "index.html": re.sub(EMBEDDED_FILE_PATTERN, b"", page).replace(script, b""),
    }
