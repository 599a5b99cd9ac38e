"""A real HTTP server that plays a mirror of the model hub."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Mirror(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files: dict[str, bytes] = {}  # by owner/repo/file
        self.downloads: list[tuple[str, int]] = []  # each file asked for, and from which byte
        self.status_when_missing = 403
        self.drop_at: int | None = None  # hang up on reaching this byte of a file
        self.max_bytes_at_once: int | None = None  # hang up after so many bytes, each time
        self.ignores_ranges = False
        self.logins: set[str | None] = set()
        self.needs_a_login = False
        self.damages_files = False
        self.shows_sign_in_page = False


class _Handler(BaseHTTPRequestHandler):
    server: Mirror

    def do_GET(self) -> None:
        self.server.logins.add(self.headers["authorization"])
        name = self.path.replace("/resolve/main", "").lstrip("/")
        if self.server.shows_sign_in_page:
            self._answer(200, b"<html>Welcome to the campus wifi</html>")
        elif self.server.needs_a_login and not self.headers["authorization"]:
            self._answer(401, b"")
        elif name.startswith("api/models/"):
            self._list(name.removeprefix("api/models/"))
        elif name in self.server.files:
            self._send(name)
        else:
            self._answer(self.server.status_when_missing, b"")

    do_HEAD = do_GET

    def _list(self, repository: str) -> None:
        prefix = f"{repository}/"
        names = [n.removeprefix(prefix) for n in self.server.files if n.startswith(prefix)]
        listing = {"id": repository, "siblings": [{"rfilename": name} for name in names]}
        self._answer(200 if names else 404, json.dumps(listing).encode())

    def _send(self, name: str) -> None:
        content = self.server.files[name]
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        if self.server.ignores_ranges:
            start = 0
        self.send_response(206 if start else 200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        if self.command == "GET":
            self.server.downloads.append((name, start))
            if self.server.damages_files:
                content = content[:-4] + b"oops"
            self.wfile.write(content[start : self.server.drop_at][: self.server.max_bytes_at_once])

    def _answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
