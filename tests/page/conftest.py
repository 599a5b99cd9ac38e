import secrets
import time
from contextlib import ExitStack
from itertools import count

import httpx2
import pytest

from agentkit.page import launch
from tests.helpers import free_port


class Tab:
    """A browser tab, as the server sees it."""

    def __init__(self, url, tab="", cookies=None):
        self.http = httpx2.Client(
            base_url=url.partition("/?")[0], trust_env=False, cookies=cookies, timeout=30
        )
        self.http.get(url, follow_redirects=True)
        self.tab = {"tab": tab or secrets.token_hex(16)}
        self.numbers = count(1)

    def press(self, action, *values, number=None):
        body = {"load": "1", "number": number or next(self.numbers), "action": action}
        return self.http.post("/ak/press", params=self.tab, json=body | {"values": values})

    def parts(self):
        return self.http.post("/ak/watch", params=self.tab, json={}).json()["changed"]

    def part(self, label):
        return next(part for part in self.parts().values() if part.get("label") == label)

    def screen(self):
        return str(self.parts())

    def sees(self, text):
        for _ in range(300):
            if text in (screen := self.screen()):
                return screen
            time.sleep(0.05)
        raise AssertionError(f"{text!r} never showed")

    def ask(self, task):
        self.press("type", "task", task)
        self.press("finish")


@pytest.fixture
def start(capsys):
    """Serve the page in this process. Gives the owner's address, and the students'."""
    with ExitStack() as stack:

        def start(**options):
            port = free_port()
            stack.callback(launch(port, open_browser=False, block=False, **options).close, False)
            words = capsys.readouterr().out.split()
            code = words[words.index("code") + 1] if "code" in words else ""
            return words[-1], f"http://127.0.0.1:{port}/?code={code}"

        yield start
