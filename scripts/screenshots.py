"""Take the README's two pictures of the page, from real runs.

    uv run --extra dev python scripts/screenshots.py

The second picture watches a smolagents program, so FRAMEWORKS_PYTHON must name a Python that has
the packages of tests/watch/frameworks.txt. Chromium is on the PATH, or named in CHROMIUM.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Page, expect, sync_playwright

from agentkit.page import launch
from agentkit.watch import Replay, watch

ROOT = Path(__file__).parents[1]
FRAMEWORKS = ROOT / "notebooks" / "frameworks"
SETTLING_MILLISECONDS = 1000  # for the fonts to load and the panes to scroll


@contextmanager
def photographed(browser: Browser, file_name: str, **options: Any) -> Iterator[Page]:
    """Serve a page and open it. Its picture is taken at the end of the block."""
    server = launch(open_browser=False, block=False, quiet=True, **options)
    page = browser.new_page(viewport={"width": 1366, "height": 824}, locale="en-US")
    try:
        page.goto(str(server.local_url))
        yield page
        page.mouse.move(0, 0)
        page.wait_for_timeout(SETTLING_MILLISECONDS)
        page.screenshot(path=ROOT / "docs" / file_name)
    finally:
        page.close()
        server.close(verbose=False)


def step_to(page: Page, count: int) -> None:
    for number in range(1, count + 1):
        page.locator("#step").click()
        expect(page.locator(".ak-card")).to_have_count(number, timeout=60_000)


def picture_of_a_plan(browser: Browser) -> None:
    with photographed(browser, "page.png") as page:
        page.locator("#patterns .ak-opener").click()
        page.get_by_role("button", name="Parallel Plan-Execute").click()
        step_to(page, 7)  # both workers are running


def picture_of_watching(browser: Browser, python: str) -> None:
    program = [python, str(FRAMEWORKS / "with_smolagents.py")]
    with (
        watch(program, Replay(FRAMEWORKS / "runs" / "smolagents.json")) as run,
        photographed(browser, "watch.png", watched=run) as page,
    ):
        step_to(page, 1)


def main() -> None:
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    python = os.environ.get("FRAMEWORKS_PYTHON")
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ["AGENTKIT_HOME"] = home  # so that none of your own runs or plugins is involved
        browser = playwright.chromium.launch(executable_path=chromium)
        picture_of_a_plan(browser)
        if not python:
            sys.exit("page.png is renewed, but watch.png is not: FRAMEWORKS_PYTHON is not set.")
        picture_of_watching(browser, python)


if __name__ == "__main__":
    main()
