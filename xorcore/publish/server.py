"""Serve the page on the loopback interface only."""

import contextlib
import errno
import webbrowser
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any, ClassVar

from ..errors import InputError
from .formats import find_built_site

DEFAULT_PORT = 8000


class PageHandler(SimpleHTTPRequestHandler):
    # Windows takes these types from its registry, where they are often wrong.
    extensions_map: ClassVar = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}  # type: ignore[misc]

    def end_headers(self) -> None:
        # Another version, or another program, may later use the same port.
        self.send_header("Cache-Control", "no-store" if "/runtime/" not in self.path else "no-cache")
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # The user may close the tab during a download.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def create_server(port: int | None) -> ThreadingHTTPServer:
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"--port is {port}, but must be from 0 to 65535.")
    handler = partial(PageHandler, directory=str(find_built_site()))
    try:
        return ThreadingHTTPServer(("127.0.0.1", DEFAULT_PORT if port is None else port), handler)
    except OSError as error:
        if port is None:
            return create_server(0)
        reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise InputError(f"Cannot serve on port {port}: {reason}. Choose another with --port.") from error


def serve(port: int | None = None, open_browser: bool = True) -> None:
    """Serve the page on `port` until Ctrl+C, and open it if `open_browser` is true.

    Port 0 means any free port. None means 8000 if that is free, and otherwise any free port.
    """
    with create_server(port) as server, contextlib.suppress(KeyboardInterrupt):
        url = f"http://127.0.0.1:{server.server_port}/"
        print(f"XOR Lab is at {url} (Ctrl+C stops it)", flush=True)
        if open_browser:
            # A text-mode browser blocks until it has been served, so it is opened from another thread.
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.serve_forever()
