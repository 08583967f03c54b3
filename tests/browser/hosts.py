"""A static HTTP server on loopback, with fault injection."""

import contextlib
import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

SUB_PATH = "/course/week 3/lab/"
MIME_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".png": "image/png",
    ".txt": "text/plain",
}
STRICT_CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:"


class Host(ThreadingHTTPServer):
    """Serves `directory` at `url`, a sub-path. Like Moodle, it has few MIME types and no cache headers.

    `headers` are sent with every response. `pages` maps the names of extra files to their text. `faults`
    maps a substring of a file name to "missing", "cut off", "dropped", "stalled", "login page" or an HTTP
    status. `sent` lists each response's file name and size.
    """

    def __init__(self, directory, headers=None, types=MIME_TYPES, compress=False):
        super().__init__(("127.0.0.1", 0), Handler)
        self.directory, self.headers, self.types, self.compress = (
            Path(directory),
            headers or {},
            types,
            compress,
        )
        self.pages, self.faults, self.sent, self.gzip_cache = {}, {}, [], {}
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + SUB_PATH.replace(" ", "%20")
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def read(self, name):
        if name in self.pages:
            return self.pages[name].encode()
        path = self.directory / name
        return (
            path.read_bytes()
            if path.is_file() and path.resolve().is_relative_to(self.directory.resolve())
            else None
        )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        name = unquote(urlsplit(self.path).path).removeprefix(SUB_PATH) or "index.html"
        fault = next((fault for substring, fault in host.faults.items() if substring in name), None)
        body = host.read(name)
        if body is None or fault == "missing":
            return self.send_error(404)
        if isinstance(fault, int):
            return self.send_error(fault)
        body = {"cut off": body[: len(body) // 2], "login page": b"<h1>Please log in</h1>"}.get(fault, body)
        headers = {"Content-Type": host.types.get(Path(name).suffix, "document/unknown"), **host.headers}
        if host.compress:
            body = host.gzip_cache[name] = host.gzip_cache.get(name) or gzip.compress(body, 6)
            headers["Content-Encoding"] = "gzip"
        host.sent.append((name, len(body)))
        self.send_response(200)
        for header in {**headers, "Content-Length": len(body)}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in ("dropped", "stalled") else body)
        if fault == "stalled":
            host.closing.wait(60)
        return None

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *arguments):
        pass
