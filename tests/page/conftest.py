import secrets
import time
from contextlib import ExitStack
from itertools import count

import httpx2
import pytest

from agentkit.page import launch
from tests.daemons import eventually
from tests.helpers import free_port


class Tab:
    """A browser tab, as the server sees it."""

    def __init__(self, url, tab="", cookies=None):
        self.http = httpx2.Client(
            base_url=url.partition("/?")[0],
            trust_env=False,
            cookies=cookies,
            timeout=30,
            verify=False,  # the page is plain HTTP, and loading certificates is slow
        )
        self.http.get(url, follow_redirects=True)
        self.tab = {"tab": tab or secrets.token_hex(16)}
        self.numbers = count(1)

    def press(self, action, *values, number=None, meaning=None):
        body = {"load": "1", "number": number or next(self.numbers), "action": action}
        body |= {"values": values, "meaning": meaning}
        return self.http.post("/ak/press", params=self.tab, json=body)

    def meaning_of(self, action):
        """What this action's button means now, which a browser sends back with a press."""
        buttons = [part["ak"] for part in self.parts().values() if "ak" in part]
        return next(each["meaning"] for each in buttons if each.get("action") == action)

    def saved_run(self):
        return self.http.get("/ak/run.json", params=self.tab).json()

    def waits(self):
        """Wait until every press has been carried out, and so there is nothing to stop."""

        def can_stop():
            parts = self.parts().values()
            return any(p.get("ak", {}).get("action") == "stop" and p["interactive"] for p in parts)

        eventually(lambda: not can_stop())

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

    def reply(self, text):
        """Write a reply as the model, once the form for it is there."""
        self.sees("Your reply, as the model")
        self.press("type", "reply", text)
        self.press("send_reply")


@pytest.fixture(scope="module")
def url():
    """The address of a page with no options. Tests can share it, since each tab is on its own."""
    port = free_port()
    blocks = launch(port, open_browser=False, block=False, quiet=True)
    yield f"http://127.0.0.1:{port}"
    blocks.close(verbose=False)


@pytest.fixture
def tab(url):
    return Tab(url)


@pytest.fixture
def start(capsys):
    """A function that serves a new page, and returns the owner's address and the students'."""
    with ExitStack() as stack:

        def start(**options):
            port = free_port()
            stack.callback(launch(port, open_browser=False, block=False, **options).close, False)
            words = capsys.readouterr().out.split()
            code = words[words.index("code") + 1] if "code" in words else ""
            return words[-1], f"http://127.0.0.1:{port}/?code={code}"

        yield start
