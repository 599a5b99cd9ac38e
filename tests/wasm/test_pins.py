import importlib.metadata

import pytest
from packaging.tags import parse_tag

from agentkit.host.textfiles import FileError
from agentkit.wasm import deno
from agentkit.wasm.pins import pinned
from scripts import pins as script


def test_the_pins_have_the_versions_that_the_tests_run_with():
    """If this fails, run scripts/pins.py."""
    groups = ["runtime", "deno", "jupyter", "language_packs", "packages"]
    pins = [pin for group in groups for pin in pinned(group)]
    wanted = script.wanted_versions()
    names = [
        *script.NPM_PACKAGES,
        "deno",
        script.LANGUAGE_PACK,
        *script.JUPYTER,
        *script.PACKAGES.split(),
    ]
    assert {(pin.name, pin.version) for pin in pins} == {(name, wanted[name]) for name in names}
    assert wanted["jupyterlite-pyodide-kernel"] == importlib.metadata.version("jupyterlite-core")


@pytest.mark.parametrize(
    "platform",
    ["win_amd64", "macosx_11_0_arm64", "macosx_10_12_x86_64", "manylinux_2_27_aarch64"],
)
def test_each_kind_of_computer_gets_its_own_deno(monkeypatch, platform):
    monkeypatch.setattr(deno, "sys_tags", lambda: parse_tag(f"py3-none-{platform}"))
    assert platform in deno.pin_for_this_computer().file


def test_a_computer_that_deno_is_not_made_for_is_told_so(monkeypatch):
    monkeypatch.setattr(deno, "sys_tags", lambda: parse_tag("py3-none-musllinux_1_2_x86_64"))
    with pytest.raises(FileError, match="not made for this kind of computer"):
        deno.pin_for_this_computer()
