"""An export grows in proportion to its run, and a printed picture holds only plain text."""

import json
from pathlib import Path

import pytest

from agentkit import Run, Thought
from agentkit.core import Plan
from agentkit.models import Scripted
from agentkit.patterns.about import about_of
from agentkit.run import display
from agentkit.run.examples import EXAMPLES
from agentkit.views.flow_graph import flow_graph
from agentkit.views.flowcharts import flowchart


def count_down(task, tools, left):
    yield Thought(f"{left} to go")
    return (yield from count_down(task, tools, left - 1)) if left else "Lift-off"


def test_a_recursive_patterns_export_doubles_when_its_events_do():
    def size(events):
        Run(count_down, "task", [], Scripted([]), left=events).finish().export("run.html")
        return Path("run.html").stat().st_size

    assert size(200) < 2.1 * size(100)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.pattern)
def test_each_frame_has_the_pictures_that_the_whole_log_gives(example):
    run = example.start().finish()
    page = display.as_one_file(run)
    data, _ = json.JSONDecoder().raw_decode(page.partition('type="application/json">')[2])
    shown = [data["views"][step["pictures"]] for step in data["branches"][0]["steps"]]
    assert shown[-1] == display.Pictures.of(run).html()
    chart = about_of(example.pattern).chart
    for count, frame in enumerate(shown):
        events = run.events[:count]
        whole = (
            flowchart(chart, events) if chart else flow_graph(run.recipe.options["flow"], events)
        )
        assert whole._repr_html_() in frame


def test_a_printed_graph_cannot_move_the_cursor():
    def pattern(task, tools):
        yield Plan([{"text": "\x1b[2JLook\x9b", "order": 1, "status": "waiting"}])
        return "ok"

    graph = Run(pattern, "task", [], Scripted([])).finish().plan_graph()
    assert str(graph).endswith(r"\x1b[2JLook\x9b")
