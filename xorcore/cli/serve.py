"""`xorcore serve`: serve the page on the local machine."""

import argparse

from ..publish.server import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, metavar="N", help="default: 8000, or any free port if that is taken"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the URL")


def run(arguments: argparse.Namespace) -> None:
    serve(arguments.port, open_browser=not arguments.no_browser)
