"""Serves a built site on the loopback address, and tells its open pages when to reload."""

import mimetypes
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from refwright.runtime.live_page import Status, live_html
from refwright.source.diagnostics import UsageError

_WAIT = "/_refwright/wait/"
_LONGEST_WAIT = 25
_NOT_FOUND = b'<!doctype html><title>Not found</title><p>There is no such page. <a href="/">Front page</a></p></body>'


class SiteServer(ThreadingHTTPServer):
    """Serves one folder.

    Raises:
        UsageError: If the port cannot be had.
    """

    def __init__(self, folder: Path, port: int) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise UsageError(f"cannot serve on port {port}: {error.strerror}; choose another with --port") from error
        self.folder = folder.resolve()
        self.build = f"{self.folder.name}-0"
        """Names the current build. It differs after a restart too."""
        self.status = Status()
        self.changed = threading.Condition()
        self._count = 0

    def reload(self, status: Status) -> None:
        """Makes every open page load again, and show the problems that there are now."""
        with self.changed:
            self.status = status
            self._count += 1
            self.build = f"{self.folder.name}-{self._count}"
            self.changed.notify_all()

    def handle_error(self, request: object, client_address: object) -> None:
        """Browsers drop connections all the time, which is not worth a traceback."""


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        # Another site could point a name of its own at this address, and then read the pages.
        if urlsplit(f"//{self.headers.get('Host', '')}").hostname not in ("127.0.0.1", "localhost"):
            self._answer(HTTPStatus.FORBIDDEN)
            return
        path = unquote(urlsplit(self.path).path)
        if path.startswith(_WAIT):
            with self.server.changed:
                is_stale = self.server.changed.wait_for(lambda: path != _WAIT + self.server.build, _LONGEST_WAIT)
            self._answer(HTTPStatus.OK if is_stale else HTTPStatus.NO_CONTENT)
            return
        build = self.server.build  # Before the file is read, so that a page is never newer in name than in content.
        folder = self.server.folder
        name = f"{path}index.html" if path.endswith("/") else path
        status, body, kind = HTTPStatus.NOT_FOUND, _NOT_FOUND, "text/html"
        with suppress(OSError, ValueError):
            file = (folder / name.lstrip("/")).resolve()
            if file.is_relative_to(folder) and (file / "index.html").is_file():
                self._answer(HTTPStatus.FOUND, location=f"/{quote(file.relative_to(folder).as_posix())}/")
                return
            if file.is_relative_to(folder) and file.is_file():
                status, body, kind = (
                    HTTPStatus.OK,
                    file.read_bytes(),
                    mimetypes.guess_type(file.name)[0] or "text/plain",
                )
        if kind == "text/html" and b"</body>" in body:
            head, end, rest = body.rpartition(b"</body>")
            body = head + live_html(self.server.status, _WAIT + build) + end + rest
        self._answer(status, body, kind)

    def _answer(self, status: HTTPStatus, body: bytes = b"", kind: str = "text/plain", location: str = "") -> None:
        self.send_response(status)
        if location:
            self.send_header("Location", location)
        self.send_header("Content-Type", f"{kind}; charset=utf-8" if kind.startswith("text/") else kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the project's problems."""
