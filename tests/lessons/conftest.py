import pytest

from agentkit.lessons.course import NOTEBOOKS


@pytest.fixture
def in_the_course(monkeypatch):
    """Work where a lesson's kernel does. No lesson writes a file there."""
    monkeypatch.chdir(NOTEBOOKS)
