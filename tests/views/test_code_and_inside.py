import re

import pytest

from agentkit import Ask, Call, Parallel, Run
from agentkit.models import Scripted
from agentkit.patterns import react
from agentkit.run.examples import EXAMPLES
from agentkit.views.inside import inside
from agentkit.views.meter import meter
from agentkit.views.pairs import shared_events
from tests.helpers import SpyTools, act, finish


def highlighted_lines(code):
    return [line[6:].strip() for line in repr(code).splitlines() if line.startswith("►")]


def stamping(spy):
    return Run(react, "task", spy.tools, Scripted([act("stamp", text="x"), finish("ok")]))


def test_each_event_lights_the_line_that_yielded_it():
    run = stamping(SpyTools())
    assert highlighted_lines(run.code()) == []
    run.finish()
    assert [highlighted_lines(run.code(event.seq))[0] for event in run.events] == [
        "yield Thought(step.thought)",
        "result = yield step.call",
        "result = yield step.call",
        "yield Thought(step.thought)",
        "return Answer(step.answer)",
    ]
    assert "yield from react_loop" in highlighted_lines(run.code(1))[1]
    with pytest.raises(ValueError, match="no event 9"):
        run.code(9)


def test_a_loaded_run_finds_its_lines_and_runs_no_tool_for_them():
    spy = SpyTools()
    run = stamping(spy)
    run.step(2)  # the tool is next
    run.save("run.json")
    assert highlighted_lines(Run.load("run.json", spy.tools, "you").code()) == highlighted_lines(
        run.code()
    )
    assert highlighted_lines(run.rewind(1).code()) == highlighted_lines(run.code(1))
    assert spy.ran == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.pattern)
def test_every_event_of_every_example_has_a_line_also_after_loading(example):
    run = example.start().finish()
    loaded = Run.load(run.to_saved(), run.recipe.tools, **example.options)
    for event in run.events:
        assert re.search("yield|return", highlighted_lines(run.code(event.seq))[0])
        assert repr(loaded.code(event.seq)) == repr(run.code(event.seq))


def test_a_branch_of_ones_own_pattern_shows_the_parallel_that_waits_for_it():
    def mine(task, tools):
        def branch():
            return (yield Call("stamp", {"text": "<b>&"}))

        yield Parallel([branch()])
        return (yield Ask(task)).text

    run = Run(mine, "task", SpyTools().tools, Scripted(["ok"]))
    run.step()
    assert highlighted_lines(run.code()) == [
        'return (yield Call("stamp", {"text": "<b>&"}))',
        "yield Parallel([branch()])",
    ]
    assert "<b>&" not in run.code()._repr_html_()
    assert "tests" not in run.code()._repr_html_()  # the folder


def messages_inside(run, seq):
    html = inside(run.events[seq - 1], run.events, run.task)
    found = re.findall(r'class="ak-message( ak-new)?".*?<i>(\w+)</i> <span.*?>(.*?)</span>', html)
    return [(role, author, bool(is_new)) for is_new, role, author in found]


def test_inside_marks_what_is_new_and_who_wrote_each_message():
    run = stamping(SpyTools()).finish()
    assert messages_inside(run, 4) == [
        ("system", "written by the pattern", False),
        ("user", "written by a person", False),
        ("assistant", "scripted", True),
        ("user", "tool: stamp", True),
    ]
    fork = run.fork(3, "edited", model=Scripted([finish("other")])).finish()
    assert messages_inside(fork, 4)[-1] == ("user", "written by a person", True)
    assert shared_events(run.events, fork.events) == 2


@pytest.mark.parametrize(
    ("text", "is_code"),
    [("Add them up.", False), ("[1] A ferry", False), ('{"a": 1}', True), ("if a:\n    b", True)],
)
def test_inside_keeps_the_font_for_code_to_messages_that_hold_code(text, is_code):
    run = Run("no_tools", text, [], Scripted(["Yes."])).finish()
    html = inside(run.events[0], run.events, run.task)
    style = re.search(r"<i>user</i>.*?<pre (.*?)>", html)[1]
    assert ("monospace" in style) == is_code


def test_inside_shows_what_was_discarded():
    reply = act("stamp", text="x") + "\nObservation: 90\n" + finish("90")
    run = Run(react, "task", SpyTools().tools, Scripted([reply]))
    run.step(3)
    assert run.events[0].kind == "repair"
    assert "Nothing had to be repaired" not in inside(run.events[2], run.events, run.task)


def test_the_meter_adds_up():
    run = EXAMPLES[0].start().finish()
    tokens = sum(reply.prompt_tokens + reply.completion_tokens for reply in run.log.replies)
    assert f"Model calls 3 · Tool calls 2 · Tokens {tokens:,}" in meter(run.usage)
    assert "as recorded" in meter(run.usage)
    assert meter(run.rewind(1).usage).startswith("Model calls 1 · Tool calls 0")
