"""The plainest web host: Python's own, which sends no special header and compresses nothing."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

SUB_PATH = "/some/where/"
INSECURE_HOST = "class.test"
BROWSER_OPTIONS = [
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--no-proxy-server",
]


class Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        if not self.path.startswith(SUB_PATH) or self.server.is_down:
            return self.send_error(503 if self.server.is_down else 404)
        return super().send_head()

    def translate_path(self, path):
        return super().translate_path("/" + path.removeprefix(SUB_PATH))

    def log_message(self, *arguments):
        pass


class Host(ThreadingHTTPServer):
    request_queue_size = 100
    is_down = False

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}{SUB_PATH}"


@contextmanager
def hosted(folder):
    with Host(("127.0.0.1", 0), partial(Handler, directory=folder)) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()
