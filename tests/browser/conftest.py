import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import free_port, need
from tests.models.local.conftest import school_mirror, tiny_gguf, tiny_source  # noqa: F401

expect.set_options(timeout=30_000)
BROWSERS = ["chromium", "chromium-browser", "google-chrome", "chrome", "msedge"]


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    need(path, "no Chromium is on the PATH; install one, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=path, args=quiet)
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
    """Start `agentkit app` or `agentkit lab` as a real process, and give its address."""
    with ExitStack() as stack:

        def start(*arguments):
            port, log = free_port(), stack.enter_context(Path("server.log").open("wb"))
            command = [
                sys.executable,
                "-m",
                "agentkit",
                *arguments,
                "--port",
                str(port),
                "--no-browser",
            ]
            process = psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            stack.callback(_end, process)
            url = f"http://127.0.0.1:{port}"
            for _ in range(600):
                with suppress(OSError), build_opener(ProxyHandler({})).open(url, timeout=30):
                    return url
                assert process.poll() is None, Path("server.log").read_text("utf-8")
                time.sleep(0.2)
            raise TimeoutError("the server did not start")

        yield start


def _end(process):
    # pytest shows this when a test has failed.
    print(f"Exit code: {process.poll()}", Path("server.log").read_text("utf-8", "replace"))
    with suppress(psutil.NoSuchProcess):
        for each in [*process.children(recursive=True), process]:
            each.kill()
    process.wait()
