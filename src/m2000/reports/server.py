"""Serving pages on loopback."""

import os
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock as ThreadLock
from urllib.parse import unquote, urlsplit

from m2000.documents.problems import InputError
from m2000.system.faults import BenchmarkFault
from m2000.system.files import read_plain

_TYPES = {".html": "text/html; charset=utf-8", ".gif": "image/gif", ".png": "image/png"}
_TYPES |= dict.fromkeys((".gz", ".bundle"), "application/octet-stream")


class PageServer(ThreadingHTTPServer):
    """It serves `folder` below `prefix`, and calls `refresh` before it gives the first page."""

    def __init__(self, folder: Path, port: int, prefix: str, refresh: Callable[[], None]) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.folder, self.prefix, self.refresh, self.busy = folder, prefix, refresh, ThreadLock()
        self.address = f"http://127.0.0.1:{self.server_port}{prefix}"


class _Handler(BaseHTTPRequestHandler):
    server: PageServer

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        server, path = self.server, unquote(urlsplit(self.path).path)
        # A web site can point its own name at loopback, but it cannot make a browser send this one.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            return self.send_error(403)
        if not path.startswith(server.prefix) or "\0" in path:
            return self.send_error(404)
        name = path.removeprefix(server.prefix)
        if path.endswith("/"):
            name += "index.html"
        with server.busy:
            try:
                if name == "index.html":
                    server.refresh()
            except (InputError, BenchmarkFault) as error:
                return self.send_error(500, "The pages cannot be made", str(error))
            content = read_plain(server.folder, name, 2**31)
        if content is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", _TYPES.get(os.path.splitext(name)[1], "text/plain; charset=utf-8"))
        self.send_header("Content-Length", str(len(content)))
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(content)
        return None
