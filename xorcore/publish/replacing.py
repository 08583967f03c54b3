"""Replace several files as one transaction, in a directory that may hold other files."""

import os
from collections.abc import Mapping
from pathlib import Path


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file in `contents`, or on any exception restore the previous files.

    All the content is staged first. The previous files are then moved away in reverse order, and the new ones
    are moved in, in order. So even if the process is killed, two versions are never mixed, and no file is
    present without those before it in `contents`.
    """
    staged = {path: path.with_name(f".{path.name}.xorcore-unfinished") for path in contents}
    backups = {path: path.with_name(f".{path.name}.xorcore-previous") for path in contents}
    renames = [(path, backups[path]) for path in reversed([*contents]) if os.path.lexists(path)]
    renames += [(staged[path], path) for path in contents]
    attempted = []
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path].write_bytes(content)
        for source, destination in renames:
            attempted.append((source, destination))
            source.replace(destination)
    except BaseException:
        for source, destination in reversed(attempted):
            if not os.path.lexists(source):
                destination.replace(source)
        raise
    finally:
        for path in staged.values():
            path.unlink(missing_ok=True)
    for path in backups.values():
        path.unlink(missing_ok=True)
