"""The data that the page needs before Python has loaded. It is generated when a site is written."""

from collections.abc import Sequence
from typing import Any, TypedDict

from ..experiment import Experiment
from ..experiment.examples import load_examples
from ..experiment.locks import LOCKED_WITH
from ..experiment.serialization import MAX_FILE_BYTES, from_link
from ..experiment.settings import GROUPS
from ..history import History
from ..lessons import Lesson, list_lessons
from ..lessons.library import LessonSummary
from ..problems.builtin import POINT_GENERATORS, TRUTH_TABLES
from ..problems.reading import MAX_BYTES
from ..teaching.listing import ModuleListing, build_engine_listing
from ..ui_config import BASIC_SETTINGS, FEATURED_EXAMPLES, PANELS, REGIONS, TABS
from .activation_maps import FULL_SCALE
from .frames import TABLE_PAGE_SIZE, Frame, describe_frame
from .setup import Setup, describe_setup
from .snapshot import RunSnapshot


class SettingSpec(TypedDict):
    key: str
    group: str
    label: str
    help: str
    advanced: bool
    control: dict[str, Any] | None
    locked_with: str | None  # Locking this other setting also locks this one.


class ExampleEntry(TypedDict):
    name: str
    title: str
    group: str
    note: str


class Catalogue(TypedDict):
    """The data that does not depend on the run."""

    settings: list[SettingSpec]
    examples: list[ExampleEntry]
    problems: dict[str, list[str]]  # These are the built-in values of the `data` setting, by group.
    regions: dict[str, str]
    panels: dict[str, str]
    tabs: dict[str, list[str]]
    max_table_bytes: int
    max_experiment_bytes: int
    table_page_size: int
    full_scale: int
    code: list[ModuleListing]


class InitialPageData(Catalogue):
    lessons: list[LessonSummary]
    opens_on_lesson: bool
    setup: Setup
    frame: Frame
    at: int


def describe_example(name: str) -> ExampleEntry:
    entry = load_examples()[name]
    group = "Start here" if name in FEATURED_EXAMPLES else f"More · {entry['group']}"
    return {"name": name, "title": entry["title"], "group": group, "note": entry.get("note", "")}


def build_catalogue(code: list[ModuleListing] | None = None) -> Catalogue:
    return {
        "settings": [
            {
                "key": setting.key,
                "group": group,
                "label": setting.label,
                "help": setting.help,
                "advanced": setting.key not in BASIC_SETTINGS,
                "control": setting.value_type.describe_control(),
                "locked_with": LOCKED_WITH.get(setting.key),
            }
            for group, settings in GROUPS.items()
            for setting in settings
        ],
        "examples": [
            describe_example(name) for name in dict.fromkeys([*FEATURED_EXAMPLES, *load_examples()])
        ],
        "problems": {"Truth tables": list(TRUTH_TABLES), "Points on a plane": list(POINT_GENERATORS)},
        "regions": REGIONS,
        "panels": PANELS,
        "tabs": TABS,
        "max_table_bytes": MAX_BYTES,
        "max_experiment_bytes": MAX_FILE_BYTES,
        "table_page_size": TABLE_PAGE_SIZE,
        "full_scale": FULL_SCALE,
        "code": code or build_engine_listing(),
    }


def build_initial_page_data(
    experiment: Experiment | None = None,
    lessons: Sequence[Lesson] | None = None,
    at: int = 0,
    code: list[ModuleListing] | None = None,
) -> InitialPageData:
    """Return the catalogue, with the setup and the first frame of the experiment that the page opens on.

    Args:
        experiment: The experiment to open on. If it is None, the page opens on the first of `lessons`, or
            else on the default experiment.
        lessons: The lessons to offer instead of the built-in ones.
        at: The epoch to open at.
        code: The engine's listing. The page supplies its own, because the browser has only bytecode.
    """
    opens_on_lesson = bool(lessons) and experiment is None
    if experiment is None:
        experiment = lessons[0].stages[0].experiment if lessons else from_link("").experiment
    history = History(experiment)
    return {
        **build_catalogue(code),
        "lessons": list_lessons(lessons),
        "opens_on_lesson": opens_on_lesson,
        "setup": describe_setup(experiment),
        "frame": describe_frame(RunSnapshot(history, history.seek(0)), {}),
        "at": at,
    }
