"""A real package registry on loopback, which can misbehave as mirrors and wifi do."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from agentkit.wasm.downloads import Pin

CONTENT = bytes(range(256)) * 400
SHA256 = hashlib.sha256(CONTENT).hexdigest()
WHEEL = Pin("pypi", "Some_Package", "1.0", "some_package-1.0-py3-none-any.whl", SHA256)
TARBALL = Pin("npm", "@scope/thing", "2.0.0", "thing-2.0.0.tgz", SHA256)


class Registry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.requests = []  # each path, with its headers
        self.speaks_json = False
        self.files_at = "../../files"
        self.content = CONTENT
        self.drops_after = None  # a number of bytes
        self.resumes = True
        self.failures = []  # the statuses of the next answers
        self.sign_in_page = False

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def logins(self):
        return {headers["Authorization"] for _, headers in self.requests}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        registry = self.server
        registry.requests.append((self.path, self.headers))
        link = f"{registry.files_at}/{WHEEL.file}"
        if registry.failures:
            self.reply(registry.failures.pop(0))
        elif registry.sign_in_page:
            self.reply(200, b'<a href="/login">Sign in</a>')
        elif self.path.endswith("/simple/some-package/") and registry.speaks_json:
            files = [{"filename": WHEEL.file, "url": link, "hashes": {"sha256": SHA256}}]
            page = {"meta": {"api-version": "1.0"}, "name": "some-package", "files": files}
            self.reply(200, json.dumps(page).encode(), "application/vnd.pypi.simple.v1+json")
        elif self.path.endswith("/simple/some-package/"):
            older = '<a href="old.tar.gz">some_package-0.9.tar.gz</a>'
            self.reply(200, f'{older}<a href="{link}">{WHEEL.file}</a>'.encode())
        elif self.path.endswith((f"/files/{WHEEL.file}", f"/@scope/thing/-/{TARBALL.file}")):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if registry.resumes else 0
            self.reply(206 if start else 200, registry.content[start:], limit=registry.drops_after)
        else:
            self.reply(404)

    def reply(self, status, body=b"", kind="text/html", limit=None):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:limit])

    def log_message(self, *_):
        pass
