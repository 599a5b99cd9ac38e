import threading
from collections.abc import Iterator
from pathlib import Path

import pytest

from agentkit.host.environment import temporary_environment
from agentkit.models.local.convert import convert
from agentkit.models.local.server import serve, stop
from tests.models.local.mirror import Mirror
from tests.models.local.tiny_model import ONE_THREAD, write_tiny_model


@pytest.fixture(scope="session")
def tiny_source(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("source")
    write_tiny_model(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_gguf(tiny_source: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("模型 café") / "tiny-Q8_0.gguf"
    convert(tiny_source, path, "Q8_0")
    return path


@pytest.fixture
def model_home(tmp_path: Path, clean_settings: None) -> Iterator[Path]:
    """An empty data folder whose servers end with the test."""
    with temporary_environment(ONE_THREAD):
        yield tmp_path / "home"
    stop(tmp_path / "home")


@pytest.fixture(scope="session")
def shared_home(tiny_gguf: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """A data folder whose server runs the tiny model, for tests that need no fresh server."""
    home = tmp_path_factory.mktemp("home")
    with temporary_environment(ONE_THREAD):
        serve(tiny_gguf, home)
    yield home
    stop(home)


@pytest.fixture
def school_mirror(tiny_gguf: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Mirror]:
    """A mirror from which the local model, set to the tiny one, has yet to be downloaded."""
    home = Path("home").resolve()
    with Mirror() as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        mirror.files["school/tiny/tiny-Q8_0.gguf"] = tiny_gguf.read_bytes()
        monkeypatch.setenv("HF_ENDPOINT", mirror.url)
        monkeypatch.setenv("AGENTKIT_LOCAL_MODEL", "school/tiny/tiny-Q8_0.gguf")
        yield mirror
        stop(home)
        mirror.shutdown()
