"""Distinguish unmodified files that xorcore generated from the user's own files.

A single file ends with a trailer that holds its checksum. A directory has a file that lists its checksums.
"""

import hashlib
from pathlib import Path

CHECKSUM_FILENAME = "runtime/written-by-xorcore.txt"
CHECKSUM_FILE_HEADER = "Checksums of the files that xorcore wrote here. It replaces no others."
CHECKSUM_TRAILER = "<!-- xorcore {} -->"
BLANK_TRAILER = CHECKSUM_TRAILER.format("0" * 16).encode()


def compute_checksum(content: bytes) -> str:
    # Git on Windows changes line endings, and that is not an edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def fill_checksum_trailer(content: bytes) -> bytes:
    """Return `content` with the checksum of its body written into its final trailer."""
    body = content[: -len(BLANK_TRAILER)]
    return body + CHECKSUM_TRAILER.format(compute_checksum(body)).encode()


def format_checksum_file(checksums: set[str]) -> bytes:
    return "\n".join([CHECKSUM_FILE_HEADER, *sorted(checksums), ""]).encode()


def is_generated_file(path: Path, checksum_path: Path) -> bool:
    """Return whether xorcore wrote `path`, and it is unmodified.

    `checksum_path` is the checksum file of the directory that `path` may belong to. It need not exist.
    """
    if path.is_symlink() or not path.is_file():
        return False
    content = path.read_bytes()
    if path == checksum_path:
        return content.startswith(CHECKSUM_FILE_HEADER.encode())
    if content == fill_checksum_trailer(content):
        return True
    return (
        checksum_path.is_file() and compute_checksum(content).encode() in checksum_path.read_bytes().split()
    )
