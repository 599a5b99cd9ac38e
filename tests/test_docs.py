"""The manual's examples run, its commands parse, and its links and names exist."""

import ast
import importlib
import re
import shlex
from pathlib import Path

import pytest

from agentkit.cli.arguments import parser
from agentkit.flows import Flow
from agentkit.tools.plugins import FolderLoader

ROOT = Path(__file__).parents[1]
GUIDE = ROOT / "docs/building.md"  # its code is quoted from examples/, which has tests of its own
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    if language == "python":
        found.remove(GUIDE)
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pages_with("python")
def test_the_python_runs_and_gives_what_its_comments_say(page):
    names = {}
    for block in blocks(page, "python"):
        for statement in ast.parse(block).body:
            said = re.search(r"  # ('.*')$", block.splitlines()[statement.end_lineno - 1])
            if said:
                assert repr(eval(ast.unparse(statement), names)) == said[1]
            else:
                exec(ast.unparse(statement), names)


def test_the_guide_quotes_its_example_exactly():
    files = sorted(ROOT.glob("examples/notes_agent/*.py"))
    source = "".join(file.read_text("utf-8") for file in files)
    assert len(blocks(GUIDE, "python")) > 5
    for block in blocks(GUIDE, "python"):
        assert block in source


@pages_with("bash")
def test_the_commands_have_those_options(page):
    lines = "".join(blocks(page, "bash")).replace("\\\n", " ")
    for command in re.findall(r"(?m)^(?:\w+=\S+ )*uv run (?:--extra \w+ )*agentkit (.*)", lines):
        assert parser().parse_args(shlex.split(command, comments=True)).command


def test_the_flow_and_the_plugin_load():
    Path("mine.yaml").write_text(blocks(ROOT / "docs/flows.md", "yaml")[0], "utf-8")
    assert "start" in Flow.load("mine.yaml").nodes
    plugin = blocks(ROOT / "docs/plugins.md", "yaml")[0]
    name = re.search(
        r"(?m)^name: (\w+)|plugins/(\w+)\.yaml", (ROOT / "docs/plugins.md").read_text("utf-8")
    )
    Path(f"{name[1] or name[2]}.yaml").write_text(plugin, "utf-8")
    assert list(FolderLoader(Path())(name[1] or name[2]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_the_api_page_lists_exactly_the_public_names():
    sections = re.findall(
        r"(?ms)^## `([\w.]+)`\n(.*?)(?=^## |\Z)", (ROOT / "docs/api.md").read_text("utf-8")
    )
    assert len(sections) > 10
    for module, table in sections:
        first_column = " ".join(re.findall(r"(?m)^\| (`.*?) \|", table))
        listed = set(re.findall(r"`@?(\w+)[^`]*`", first_column))
        assert listed == set(importlib.import_module(module).__all__), module


def test_the_two_readmes_have_the_same_commands_and_code():
    english, chinese = (ROOT / name for name in ("README.md", "README.zh.md"))
    for language in ("bash", "python"):
        ours, theirs = (
            re.sub(r" *# .*", "", "".join(blocks(page, language))) for page in (english, chinese)
        )
        assert ours == theirs != ""
