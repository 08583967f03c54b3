"""Encode a lesson for a link, as JSON that is compressed with zlib and encoded in URL-safe base64."""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from ..errors import InputError
from ..experiment.serialization import MAX_LINK_LENGTH
from .lesson import MAX_FILE_LENGTH, Lesson, read_lesson

CORRUPT_LINK_MESSAGE = (
    "The lesson in this link is cut off or damaged. Ask for the whole link, or for the lesson's file."
)


def pack_lesson(lesson: Lesson) -> str | None:
    """Return `lesson` encoded for a link, or None if it is too large."""
    compact = json.dumps(json.loads(lesson.source), ensure_ascii=False, separators=(",", ":"))
    content = compact.encode(errors="backslashreplace")  # A lone surrogate becomes a JSON escape.
    packed = urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    return packed if len(packed) <= MAX_LINK_LENGTH and len(content) <= MAX_FILE_LENGTH else None


def unpack_lesson(packed: str) -> Lesson:
    """Decode the output of `pack_lesson`. Raise `InputError` if `packed` is corrupt or too large."""
    if len(packed) > MAX_LINK_LENGTH:
        raise InputError(
            f"The lesson in this link has {len(packed):,} characters, and the limit is {MAX_LINK_LENGTH:,}."
        )
    decompressor = zlib.decompressobj()
    try:
        content = decompressor.decompress(urlsafe_b64decode(packed + "=="), MAX_FILE_LENGTH + 1)
        source = content.decode() if decompressor.eof else None
    except ValueError, zlib.error:
        raise InputError(CORRUPT_LINK_MESSAGE) from None
    if len(content) > MAX_FILE_LENGTH:
        raise InputError(
            f"The lesson in this link unpacks to more than the limit of {MAX_FILE_LENGTH:,} bytes."
        )
    if source is None:
        raise InputError(CORRUPT_LINK_MESSAGE)
    return read_lesson(source)
