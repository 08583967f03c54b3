"""Write the site to disk, replacing only files that xorcore itself generated."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..viewmodels.catalogue import InitialPageData
from .formats import (
    SITE_FORMATS,
    Files,
    build_directory_files,
    build_scorm_package,
    build_single_file,
    build_zipped_directory,
)
from .ownership import (
    CHECKSUM_FILENAME,
    compute_checksum,
    fill_checksum_trailer,
    format_checksum_file,
    is_generated_file,
)
from .replacing import replace_files

FILE_FORMATS = {
    "html": ("xor-lab.html", build_single_file),
    "scorm": ("xor-lab.zip", build_scorm_package),
    "folder-zip": ("xor-lab-folder.zip", build_zipped_directory),
}
FORMAT_BY_SUFFIX = {".htm": "html", ".html": "html", ".zip": "scorm"}


def write_site(
    path: str | Path,
    site_format: str | None = None,
    page_data: InitialPageData | None = None,
    site: Path | None = None,
) -> Path:
    """Write the site, and return the path of the file or directory that holds it.

    Args:
        path: The destination. A single-file format is written inside it if it is a directory.
        site_format: One of SITE_FORMATS. By default it is inferred from `path`.
        page_data: What the page opens on, or None for the default.
        site: A built site to copy from, instead of this installation's.
    """
    target = Path(path)
    try:
        if site_format is None:
            site_format = (
                "folder" if target.is_dir() else FORMAT_BY_SUFFIX.get(target.suffix.lower(), "folder")
            )
        if site_format not in SITE_FORMATS:
            raise InputError(
                f"site_format is {site_format!r}, but must be one of: {', '.join(SITE_FORMATS)}."
            )
        if site_format == "folder":
            write_directory(
                target,
                build_directory_files("folder", page_data, site),
                CHECKSUM_FILENAME,
                target.glob("runtime/*-*"),
            )
            return target
        name, build = FILE_FORMATS[site_format]
        if target.is_dir():
            target /= name
        is_empty = target.is_file() and not target.is_symlink() and not target.stat().st_size
        if not is_empty:
            check_replaceable(target, target.parent / CHECKSUM_FILENAME)
        write_atomically(target, fill_checksum_trailer(build(page_data, site)))
        return target
    except OSError as error:
        raise OSError(error.errno, f"Cannot write the site to {target}: {error.strerror}") from error


def write_directory(
    output_directory: Path, files: Files, checksum_filename: str, stale_candidates: Iterable[Path] = ()
) -> None:
    """Write `files` to `output_directory`, and record their checksums in `checksum_filename`.

    Nothing is written if that would replace a file that xorcore did not generate. Generated files among
    `stale_candidates` are deleted unless they are in `files`.
    """
    if output_directory.exists() and not output_directory.is_dir():
        raise make_conflict_error(output_directory)
    checksum_path, paths = (
        output_directory / checksum_filename,
        {output_directory / name: content for name, content in files.items()},
    )
    for path in [checksum_path, *paths]:
        check_replaceable(path, checksum_path)
    existing = {
        path
        for path in [*paths, *stale_candidates]
        if path != checksum_path and is_generated_file(path, checksum_path)
    }

    # Both versions' checksums stay on record until the end, so that an interrupted write can be retried.
    checksums = {compute_checksum(content) for content in files.values()}
    write_atomically(
        checksum_path,
        format_checksum_file(checksums | {compute_checksum(path.read_bytes()) for path in existing}),
    )
    replace_files(paths)
    for path in existing - paths.keys():
        path.unlink()
    write_atomically(checksum_path, format_checksum_file(checksums))


def check_replaceable(path: Path, checksum_path: Path) -> None:
    if os.path.lexists(path) and not is_generated_file(path, checksum_path):
        raise make_conflict_error(path)


def make_conflict_error(path: Path) -> InputError:
    return InputError(
        f"{path} already exists, and xorcore did not write it, or it has been edited since. "
        "Move it, or choose another path."
    )


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file at `path` with `content`. A failure, such as a full disk, leaves it unchanged."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temp_path = path.with_name(f".{path.name}.xorcore-unfinished")
    try:
        temp_path.write_bytes(content)
        temp_path.replace(path)
    finally:
        temp_path.unlink(missing_ok=True)
