"""YAML files with the mistakes that people make."""

from pathlib import Path

import pytest

from agentkit.flows.conditions import holds
from agentkit.host.datafiles import read_data
from agentkit.host.textfiles import FileError


def read(text):
    Path("a.yaml").write_text(text, "utf-8")
    return read_data(Path("a.yaml"))


def test_true_in_capitals_is_true_and_still_matches_a_models_word():
    assert read("a: TRUE\nb: FALSE\nc: no") == {"a": True, "b": False, "c": "no"}
    assert holds("and", ["TRUE", *read("['==', TRUE]"), "It is TRUE.", *read("[contain, TRUE]")])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a:\n\tb: 1", "line 2.*a tab"),
        ("a: 1\nb：2\nc: 3", "full-width colon"),
        ("a: 1\nb:2\nc: 3", "space after it"),
        ("a: {{start.task}} please", "quotes. round a"),
        ("a:\xa01\nb: 2", "no-break"),
        ("```yaml\na: 1\n```", "Delete the"),
        ("a: Note: this", "quotes. round a"),
        ("a:\n    b: 1\n  c: 2", "indented like"),
    ],
)
def test_a_mistake_is_given_its_real_cause(text, cause):
    with pytest.raises(FileError, match=cause):
        read(text)
