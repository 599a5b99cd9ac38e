import os

import pytest

from agentkit.models.remote import client
from agentkit.patterns import PATTERNS
from agentkit.settings import Settings
from agentkit.wasm.downloads import cache_folder
from tests.daemons import postgres, postgres_url  # noqa: F401
from tests.endpoint import Endpoint
from tests.helpers import SETTINGS

USERS_OWN_HOME = Settings().home
DOWNLOADS = cache_folder()  # shared by all tests, so that Pyodide is downloaded once


@pytest.fixture(scope="session", autouse=True)
def never_the_users_home(tmp_path_factory):
    """A page's threads may read the settings between two tests."""
    os.environ["AGENTKIT_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def clean_settings(monkeypatch, tmp_path_factory):
    """No test sees the developer's keys, .env file or data folder."""
    for name in list(os.environ):
        if name.startswith(SETTINGS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AGENTKIT_LANGUAGE", "en")
    folder = tmp_path_factory.mktemp("work")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("AGENTKIT_HOME", str(folder / "home"))


@pytest.fixture(autouse=True)
def only_our_patterns_afterwards():
    before = dict(PATTERNS)
    yield
    PATTERNS.clear()
    PATTERNS.update(before)


@pytest.fixture
def endpoint(monkeypatch):
    """A strict OpenAI-compatible server on loopback, named in the settings."""
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0.01)
    client._quirks.clear()
    with Endpoint() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", server.key)
        monkeypatch.setenv("OPENAI_MODEL", "mock-1")
        yield server
