"""A really built site, on a plain web server, in a browser that can reach no other host.

Every test here is slow, because the first build downloads Python for the browser.
"""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from agentkit.handout.selecting import select
from agentkit.host.environment import temporary_environment
from agentkit.site.building import build
from tests.browser.conftest import find_chromium
from tests.conftest import DOWNLOADS
from tests.helpers import no_keys_remembered
from tests.jupyterlite.hosting import BROWSER_OPTIONS, INSECURE_HOST, hosted
from tests.jupyterlite.notebook import Notebook

expect.set_options(timeout=60_000)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker("slow")


def build_site(course, folder):
    with temporary_environment({"AGENTKIT_DOWNLOADS": str(DOWNLOADS)}):
        build(course, folder)


@pytest.fixture(scope="package")
def site_folder(tmp_path_factory):
    """Our course, built. To save a build, name a folder that is built already in BUILT_SITE."""
    if built := os.environ.get("BUILT_SITE"):
        return Path(built)
    folder = tmp_path_factory.mktemp("site")
    with no_keys_remembered():
        build_site(select(), folder)
    return folder


@pytest.fixture(scope="package")
def site(site_folder):
    """The site's address, under a sub-path. A browser treats loopback as a secure origin."""
    with hosted(site_folder) as host:
        yield host.url


@pytest.fixture
def insecure_site(site):
    """The same site as a room's wifi serves it: by plain HTTP, and not from loopback."""
    return site.replace("127.0.0.1", INSECURE_HOST)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=BROWSER_OPTIONS)
        yield browser
        browser.close()


@pytest.fixture
def student(browser):
    """A browser with nothing stored in it. The test fails if it asks anything of another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    yield context
    context.close()
    hosts = {urlsplit(url).hostname for url in requests}
    assert hosts <= {"127.0.0.1", INSECURE_HOST, None}


@pytest.fixture
def open_notebook(student, site):
    """Open one of the site's notebooks in a new tab, and wait until Python has started."""
    return lambda path, site=site: Notebook(student.new_page(), site, path)
