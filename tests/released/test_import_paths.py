"""The first release's modules can still be imported by their paths, with their names.

The list leaves out undocumented internals that are gone, such as the local model's coaching.
"""

import json
from importlib import import_module
from pathlib import Path

import pytest

import agentkit.patterns

RELEASED = json.loads(Path(__file__).with_name("imports-1.json").read_bytes())


@pytest.mark.parametrize("module", RELEASED)
def test_it_has_its_names(module):
    found = import_module(module)
    assert [name for name in RELEASED[module].split() if not hasattr(found, name)] == []


def test_an_old_path_is_the_same_module_and_hides_no_function():
    from agentkit.patterns.summarize import summarize

    from agentkit import settings

    assert settings is import_module("agentkit.host.settings")
    assert agentkit.patterns.summarize is summarize
