"""Each example says what to watch for, but only while that is true of the run."""

import pytest

from agentkit import Ask, Run
from agentkit.host.language import in_language, translate
from agentkit.models import Scripted
from agentkit.page.state.example_lines import example_lines
from agentkit.page.state.menu import Menu
from agentkit.page.state.visit import Visit
from agentkit.patterns import PATTERNS, Example, register
from agentkit.run.examples import EXAMPLES, examples_of, unsaved_options, what_to_watch_for
from agentkit.toolsets import tools_named
from tests.helpers import finish
from tests.page.conftest import Tab

FERRY = examples_of("react")[0]
LABEL = "What to watch for"
MAX_LINE_CHARS = 125  # three lines on a phone


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.pattern)
def test_every_example_has_a_short_line_before_its_run_and_after_it(example):
    visit = Visit(Menu())
    visit.pick_pattern(example.pattern)
    line = example_lines(visit)[example.task]
    assert line == example.watch_for
    assert 0 < len(line) <= MAX_LINE_CHARS
    with in_language("zh"):
        assert translate(line).endswith("。")

    run = visit.preferences.start(visit.entry, example.task).finish()
    assert what_to_watch_for(run) == line
    assert what_to_watch_for(example.start().finish()) == line
    tools = [tool for tool in example.tools if not isinstance(tool, str)]
    loaded = Run.load(run.to_saved(), tools, **unsaved_options(run.to_saved()))
    assert what_to_watch_for(loaded) == line


def live_for_one_step():
    run = FERRY.start(Scripted([finish("No idea.")]))
    run.step()
    return run.resume("recorded")


OTHER_RUNS = {
    "another task": lambda: Run("react", "My own question", model="recorded"),
    "another model": lambda: FERRY.start(Scripted([])),
    "an earlier reply from another model": live_for_one_step,
    "a person as the model": lambda: FERRY.start("you"),
    "a limit": lambda: Run("react", FERRY.task, tools_named(FERRY.tools), "recorded", max_steps=1),
    "fewer tools": lambda: Run("react", FERRY.task, tools_named(["calculator"]), "recorded"),
    "a changed result": lambda: FERRY.start().finish().fork(3, FERRY.what_if),
    "a changed reply": lambda: FERRY.start().finish().fork(1, finish("No idea.")),
    "a second turn": lambda: FERRY.start().finish().follow_up(FERRY.task),
}


@pytest.mark.parametrize("change", OTHER_RUNS)
def test_a_run_that_is_not_the_example_has_no_line(change):
    assert what_to_watch_for(OTHER_RUNS[change]()) == ""


def test_a_decision_keeps_the_line_unless_it_leaves_the_recordings():
    example = examples_of("hitl")[0]
    lines = {what_to_watch_for(run) for run in example.decided(example.start().finish())}
    assert lines == {example.watch_for}
    run = example.start().finish()
    run.reject(run.pending[0].id, "A reason that nobody recorded.")
    assert what_to_watch_for(run.finish()) == ""


def test_the_page_follows_the_settings_and_then_the_run_on_show(tab):
    assert tab.screen().count(FERRY.watch_for) == 3  # above the trace, and for two listed examples
    for change, undo in [
        (("pick_model", "local"), ("pick_model", "auto")),
        (("type", "max_steps", "1"), ("type", "max_steps", "")),
        (("type", "max_steps", "many"), ("type", "max_steps", "")),
    ]:
        tab.press(*change)
        assert FERRY.watch_for not in tab.screen()
        tab.press(*undo)
        assert LABEL in tab.screen()
    tab.press("type", "task", "My own question")
    assert LABEL not in tab.screen()

    tab.press("pick_example", FERRY.task)
    tab.press("finish")
    tab.sees('data-kind="answer"')
    tab.press("pick_model", "local")  # this applies only to the next run
    assert LABEL in tab.screen()
    tab.press("compare_with", "no_tools")
    assert LABEL not in tab.sees("ak-pair")


def test_an_authors_line_is_shown_as_text_and_in_their_own_chinese(start, monkeypatch):
    def echo(task, tools):
        return (yield Ask(task)).text

    monkeypatch.setitem(PATTERNS, "echo", None)  # so that it is unregistered afterwards
    line = "It says <b>{task}</b> again."
    register(echo, examples=[Example("Hi", watch_for=line)], chinese={line: "它再说一遍。"})
    tab = Tab(start(patterns=[echo])[0])
    assert f"{LABEL}</b> It says &lt;b&gt;{{task}}&lt;/b&gt; again." in tab.screen()
    tab.press("switch_language")
    assert "它再说一遍。" in tab.screen()
