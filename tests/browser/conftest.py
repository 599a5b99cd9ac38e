import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import SETTINGS, free_port, need
from tests.models.local.conftest import school_mirror, tiny_gguf, tiny_source  # noqa: F401

expect.set_options(timeout=30_000)
BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome", "msedge"]


def find_chromium():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    need(path, "no Chromium is on the PATH; install one, or name it in CHROMIUM")
    return path


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=quiet)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open an address as a new visitor. Any request beyond loopback is left hanging, and fails."""
    contexts, outside = [], []

    def open_page(url, width=1366, height=768, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.route(
            lambda url: urlsplit(url).hostname not in ("127.0.0.1", None),
            lambda r: outside.append(r.request.url),
        )
        page.goto(url, wait_until="domcontentloaded")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert outside == []


@pytest.fixture
def serve():
    """Start `agentkit app` or `agentkit lab` as a real process, and return its address."""
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(_server(Path.cwd(), arguments, os.environ))


@pytest.fixture(scope="package")  # an idle server would slow all the later tests
def shared_server(tmp_path_factory):
    """Starting the page takes longer than most tests do, so those with no options share one."""
    folder = tmp_path_factory.mktemp("page")
    env = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
    env |= {"AGENTKIT_HOME": str(folder / "home"), "AGENTKIT_LANGUAGE": "en"}
    with _server(folder, ["app"], env) as url:
        yield SimpleNamespace(url=url, folder=folder)


@pytest.fixture
def app(request, shared_server):
    """The shared page's address. If the test has an `endpoint`, the page's .env names it."""
    if "endpoint" in request.fixturenames:
        request.getfixturevalue("endpoint")
    lines = [
        f"{name}={value}\n" for name, value in os.environ.items() if name.startswith("OPENAI_")
    ]
    (shared_server.folder / ".env").write_text("".join(lines), "utf-8")
    return shared_server.url


@contextmanager
def _server(folder, arguments, env):
    port, log_file = free_port(), folder / "server.log"
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "agentkit", *arguments, "--port", str(port), "--no-browser"]
    with log_file.open("wb") as log:
        process = psutil.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=folder, env=env
        )
    try:
        _wait_until_it_answers(url, process)
        yield url
    finally:
        # pytest shows this when a test has failed.
        print(f"Exit code: {process.poll()}", log_file.read_text("utf-8", "replace"))
        with suppress(psutil.NoSuchProcess):
            for each in [*process.children(recursive=True), process]:
                each.kill()
        process.wait()


def _wait_until_it_answers(url, process):
    for _ in range(1200):
        with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=30):
            return
        assert process.poll() is None, "the server ended"
        time.sleep(0.1)
    raise TimeoutError("the server did not start")
