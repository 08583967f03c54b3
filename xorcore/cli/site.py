"""`xorcore site`: write the page as files to publish."""

import argparse

from ..api.experiment_files import is_file_name, read_experiment
from ..errors import InputError
from ..lessons import Lesson, load_built_in_lessons, read_lesson
from ..problems.data_sources import read_file
from ..publish import SITE_FORMATS, write_site
from ..viewmodels.catalogue import build_initial_page_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH")
    parser.add_argument(
        "--as",
        dest="site_format",
        choices=SITE_FORMATS,
        help="folder-zip is the folder, zipped. "
        "Default: html for PATH.html, scorm for PATH.zip, otherwise folder",
    )
    parser.add_argument("--experiment", metavar="FILE", help="open on this experiment file, or this example")
    lesson_group = parser.add_mutually_exclusive_group()
    lesson_group.add_argument(
        "--lesson",
        metavar="FILE",
        nargs="+",
        action="extend",
        default=[],
        help=f"offer only these lessons: files, or any of {', '.join(load_built_in_lessons())}",
    )
    lesson_group.add_argument("--no-lessons", action="store_true", help="offer no lesson")


def run(arguments: argparse.Namespace) -> None:
    experiment, epoch = read_experiment(arguments.experiment) if arguments.experiment else (None, 0)
    lessons = [load_lesson(name) for name in arguments.lesson]
    page_data = build_initial_page_data(
        experiment, lessons if lessons or arguments.no_lessons else None, epoch
    )
    print(f"Wrote {write_site(arguments.path, arguments.site_format, page_data)}")


def load_lesson(name: str) -> Lesson:
    if name not in load_built_in_lessons() and not is_file_name(name):
        raise InputError(
            f"There is no lesson called {name}. Give a file, or any of {', '.join(load_built_in_lessons())}."
        )
    source = load_built_in_lessons().get(name) or read_file(name)
    try:
        return read_lesson(source)
    except InputError as error:
        raise InputError(t"{name}: {error}") from None
