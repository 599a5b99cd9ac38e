import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from agentkit.lessons.course import NOTEBOOKS
from agentkit.site.paths import COURSE_FILES
from tests.conftest import DOWNLOADS
from tests.wasm.registry import Registry


@pytest.fixture(autouse=True)
def course():
    shutil.copytree(NOTEBOOKS / "my_lesson", "course")


@pytest.fixture
def empty_registry(monkeypatch):
    with Registry() as registry:
        for name in [name for name in os.environ if name.startswith(("UV_", "PIP_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("UV_NO_CONFIG", "1")
        monkeypatch.setenv("PIP_INDEX_URL", registry.url)
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", registry.url)
        yield registry


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["course"], "name it with --course"),
        (["course/checks.py"], "is not a folder"),
        (["site", "--course", "missing"], "There is no folder missing"),
        (["site", "--course", "course/lesson.ipynb"], "There is no folder"),
        (["site", "--course", "course/documents"], "has no lesson"),
        (["site", "--port", "8000"], "need --serve"),
    ],
)
def test_a_mistake_is_explained_before_any_download(command, empty_registry, arguments, message):
    status, _, errors = command("site", *arguments)
    assert status == 2 and message in errors
    assert not empty_registry.requests and not Path("site").exists()


def test_a_busy_port_is_never_swapped_for_another(command, empty_registry):
    status, _, errors = command(
        "site", "site", "--serve", "--port", str(empty_registry.server_port)
    )
    assert status == 2 and "the port is in use" in errors


def test_a_failed_download_is_explained_in_chinese_too(command, empty_registry):
    status, _, errors = command("site", "site", "--course", "course", "--language", "zh")
    assert status == 1 and "无法下载" in errors and "它没有这个文件" in errors
    assert not Path("site").exists()


@pytest.mark.slow
def test_a_teacher_builds_with_solutions_then_without_and_offline(command, monkeypatch, request):
    monkeypatch.setenv("AGENTKIT_DOWNLOADS", str(DOWNLOADS))
    monkeypatch.chdir("course")
    status, output, _ = command("site", "site", "--course", ".", "--solutions")
    assert status == 0 and "can read the solutions" in output
    assert Path("site", COURSE_FILES, "solutions/lesson.py").is_file()
    Path("site/CNAME").write_text("course.test", "utf-8")

    registry = request.getfixturevalue("empty_registry")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    arguments = ["site", "site", "--course", ".", "--serve", "--no-browser", "--port", port]
    program = [sys.executable, "-m", "agentkit", *arguments]
    with subprocess.Popen(program, stdout=subprocess.PIPE, text=True) as server:
        try:
            output = ""
            while "http://" not in output and server.poll() is None:
                output += server.stdout.readline()
            assert "would publish: solutions/" in output and "were kept: CNAME" in output
            with httpx2.Client(base_url=output.split()[-1], trust_env=False) as browser:
                assert "<html" in browser.get("/").text
                assert browser.get(f"{COURSE_FILES}/lesson.ipynb").json()["cells"]
                assert browser.get(f"{COURSE_FILES}/solutions/lesson.py").status_code == 404
        finally:
            server.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
    assert not registry.requests
