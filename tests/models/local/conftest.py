from collections.abc import Iterator
from pathlib import Path

import pytest

from agentkit.host.settings import changed_settings
from agentkit.models.local.convert import convert
from agentkit.models.local.server import stop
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
    with changed_settings(ONE_THREAD):
        yield tmp_path / "home"
    stop(tmp_path / "home")
