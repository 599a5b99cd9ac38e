"""A web service on loopback, for HTTP tools to call."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class WebService(ThreadingHTTPServer):
    """Set `respond` to a function from a request to a status, a body or its parts, and headers."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen = []  # the requests
        self.respond = lambda request: (200, "ok", {})
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = SimpleNamespace(
            method=self.command, path=self.path, headers=self.headers, body=body
        )
        self.server.seen.append(request)
        status, body, headers = self.server.respond(request)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        body = json.dumps(body) if isinstance(body, dict) else body
        with suppress(OSError):
            for piece in [body] if isinstance(body, str) else body:
                self.wfile.write(piece.encode())

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass
