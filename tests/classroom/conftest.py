import csv
import io
from pathlib import Path
from urllib.parse import quote

import pytest

from agentkit.page import launch
from tests.helpers import free_port
from tests.page.conftest import Tab, start  # noqa: F401


@pytest.fixture
def classroom(start):  # noqa: F811
    """A function that starts a class, and returns the teacher's tab and a function to join."""

    def classroom(**options):
        own, join = start(classroom=True, **options)
        return Tab(own), lambda name: Tab(f"{join}&name={quote(name)}")

    return classroom


def results(teacher, earlier=""):
    data = teacher.http.get(f"/ak/results{earlier}.csv", params=teacher.tab).content
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


@pytest.fixture
def restart(capsys):
    """A function that ends the previous server, starts one, and returns what that prints."""
    port, servers = free_port(), []

    def restart(**options):
        while servers:
            servers.pop().close(False)
        servers.append(launch(port, open_browser=False, block=False, classroom=True, **options))
        return capsys.readouterr().out

    restart.file = Path(f"home/class-{port}.json")
    yield restart
    servers.pop().close(False)


def seats(printed, *names):
    """Return the teacher's tab and one for each name, from what the server has printed."""
    words = printed.split()
    own, code = words[-1], words[words.index("code") + 1]
    return Tab(own), *(Tab(f"{own.partition('/?')[0]}/?code={code}&name={name}") for name in names)
