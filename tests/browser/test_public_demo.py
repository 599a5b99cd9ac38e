"""app.py as a web host runs it, behind a real nginx and under a sub-path."""

import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from agentkit.run.examples import examples_of
from tests.browser.moves import ask, cards, drawer, pick, press
from tests.daemons import listening, nginx_with
from tests.helpers import finish, free_port

ROOT = Path(__file__).parents[2]


@pytest.fixture
def proxy(endpoint):
    """A function that starts nginx as the manual says, and returns the demo's address."""
    port = free_port()
    host = {
        "GRADIO_SERVER_NAME": "127.0.0.1",
        "GRADIO_SERVER_PORT": str(port),
        "GRADIO_ROOT_PATH": "/demo",
        "AGENTKIT_MAX_VISITORS": "2",
    }
    manual = (ROOT / "docs" / "public-demo.md").read_text("utf-8")
    site = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]

    def start(keeps_the_prefix=False):
        outer_port = free_port()
        own = site.replace("8080", f"127.0.0.1:{outer_port}")
        own = own.replace("7860/", str(port) if keeps_the_prefix else f"{port}/")
        stack.enter_context(nginx_with(own, outer_port))
        return f"http://127.0.0.1:{outer_port}/demo"

    with ExitStack() as stack:
        stack.enter_context(
            listening([sys.executable, ROOT / "app.py"], port, env=os.environ | host)
        )
        yield start


def test_visitors_use_the_demo_until_it_is_full(proxy, visit, endpoint):
    url = proxy()
    page = visit(url)
    failures = []
    page.on("response", lambda reply: reply.status >= 400 and failures.append(reply.url))
    page.reload()
    press(page, "To the end")
    expect(cards(page, "answer")).to_contain_text("42")
    drawer(page, "What if")
    press(page, "Fork")
    press(page, "To the end")
    expect(cards(page, "answer").last).to_contain_text("75")
    drawer(page, "Keep")
    with page.expect_download() as download:
        press(page, "Download the run")
    assert "Heron Ferry" in download.value.path().read_text("utf-8")

    pick(page, examples_of("hitl")[0])
    press(page, "To the end")
    press(page, "Approve")
    expect(cards(page, "answer")).to_be_visible()
    assert failures == []

    second = visit(proxy(keeps_the_prefix=True))
    ask(second, "My own question")
    press(second, "Write the reply myself")
    second.get_by_label("Your reply, as the model").fill(finish("My own answer"))
    press(second, "Send reply")
    expect(cards(second, "thought")).to_contain_text("written by a person")
    press(second, "Step")
    expect(cards(second, "answer")).to_contain_text("My own answer")
    assert endpoint.bodies == []

    third = visit(url)
    expect(third.locator("body")).to_have_class(re.compile("ak-full"))
    banner = third.evaluate("getComputedStyle(document.body, '::before').content")
    assert "This demo is full" in banner
