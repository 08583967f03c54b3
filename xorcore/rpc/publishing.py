"""Operations that publish the site from the page, with the same code as `xorcore site`.

The page installs xorcore.publish before it calls `export_site`.
"""

from pathlib import Path

from ..errors import InputError
from ..lessons import list_lessons, load_built_in_lessons, read_lesson
from ..lessons.library import LessonSummary
from ..teaching.listing import ModuleListing
from ..viewmodels.catalogue import build_initial_page_data
from ..viewmodels.source import Source, read_source
from .registry import operation
from .session import Session


@operation
def list_built_in_lessons(session: Session) -> list[LessonSummary]:
    """Return all the built-in lessons. A site that offers only some of them can still publish any."""
    return list_lessons()


@operation
def export_site(
    session: Session,
    path: str,
    form: str,
    site: str,
    checksums: dict[str, str],
    source: Source | None,
    at: int,
    lessons: list[LessonSummary],
    code: list[ModuleListing],
) -> None:
    """Write the site to `path` in the format `form`.

    Args:
        site: The directory to which the page has copied its own files.
        checksums: The expected checksum of each of those files, by name.
        source: The experiment to open on, or None to open on the first lesson.
        at: The epoch to open at.
        lessons: The lessons to include.
        code: The engine's listing, which the page supplies because the browser has only bytecode.
    """
    from ..publish import write_site
    from ..publish.ownership import compute_checksum

    for name, expected in checksums.items():
        if compute_checksum(Path(site, name).read_bytes()) != expected:
            raise InputError(
                f"The site's file {name} came cut off or changed, so nothing was published. "
                "If the site has been updated or has signed you out, reload this page."
            )
    experiment = read_source(source).experiment if source else None
    texts = [lesson.get("source") or load_built_in_lessons()[lesson["id"]] for lesson in lessons]
    selected_lessons = [read_lesson(text) for text in texts]
    write_site(path, form, build_initial_page_data(experiment, selected_lessons, at, code), Path(site))
