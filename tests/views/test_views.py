import re
import sys
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest

from agentkit import Run
from agentkit.core import Plan
from agentkit.models import Reply, Scripted
from agentkit.patterns import PATTERNS
from agentkit.views import bylines, graph_layout, graphs, terminal
from agentkit.views.diff import diff_text
from agentkit.views.flowcharts import current_box
from agentkit.views.graph_text import wrapped
from agentkit.views.markup import shorten
from tests.helpers import SpyTools, act, finish
from tests.run.test_time_travel import approve_all_that_is_certain, does_everything

AWKWARD = '<order id="7"> costs $5 or $6; 2*3*4 & C:\\new'


class Rendered(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.pieces = []
        self.tags = set()
        self.heights = {}  # of each text in an SVG
        self._attributes = {}
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._attributes = dict(attributes)

    def handle_data(self, data):
        self.pieces.append(data.strip())
        if "y" in self._attributes:
            self.heights[data] = float(self._attributes["y"])

    @property
    def text(self):
        return " ".join(filter(None, self.pieces))


def run_with_plan(*steps):
    def planner(task, tools):
        yield Plan([dict(zip(("text", "order", "status"), step, strict=True)) for step in steps])
        return "ok"

    return Run(planner, "task", [], Scripted([])).finish()


def test_text_is_shown_letter_for_letter_in_the_trace_and_the_prompt():
    run = Run(
        "react",
        AWKWARD,
        SpyTools().tools,
        Scripted([act("stamp", AWKWARD, text=AWKWARD), finish(AWKWARD)]),
    )
    for event in run.finish().events[:3]:
        assert AWKWARD in Rendered(event._repr_html_()).text
        assert AWKWARD in terminal.lines(event)
    assert f"Observation: stamped {AWKWARD}" in Rendered(run.events[-1]._repr_html_()).text
    assert "order" not in Rendered(run._repr_html_()).tags


@pytest.mark.parametrize(
    "label",
    [AWKWARD, "<b>x</b>", "a:b \\N \\l &lt; \\", 'say \\"hi\\"', "查一下库存 ✅", "{a|b} -->"],
)
def test_graph_labels_are_text(label):
    drawn = Rendered(run_with_plan((label, 1, "done")).plan_graph()._repr_html_())
    assert "svg" in drawn.tags
    assert "b" not in drawn.tags
    assert drawn.text == f"Task ✓ done {label}"


def test_control_characters_and_long_labels_still_draw():
    drawn = Rendered(
        run_with_plan(("a\x00b\ud800 " + "word " * 9999, 1, "done")).plan_graph()._repr_html_()
    )
    assert "svg" in drawn.tags
    assert drawn.text.endswith("…")


def test_one_order_stands_side_by_side_and_every_status_is_in_words():
    statuses = ["waiting", "running", "done", "partial", "failed", "replaced"]
    run = run_with_plan(*((f"step{n}", 1 + n // 3, status) for n, status in enumerate(statuses)))
    drawn = Rendered(run.plan_graph()._repr_html_())
    rows = [drawn.heights[f"step{n}"] for n in range(6)]
    # Fonts move a label by a little, and a new order moves it by a whole box.
    assert max(rows[:3]) - min(rows[:3]) < 8
    assert abs(rows[3] - rows[4]) < 8
    assert min(rows[3:5]) - max(rows[:3]) > 20
    assert all(status in drawn.text for status in statuses)


def forget_drawings():
    graphs._draw.cache_clear()
    graph_layout.lay_out.cache_clear()


def test_graphs_drawn_at_once_are_the_same_as_drawn_alone():
    def chain(number):  # each has boxes of its own sizes, so that no layout is reused
        labels = ["x" * (number // 10), "x" * (number % 10), *"abcd"]
        boxes = tuple(graphs.Box(str(n), label) for n, label in enumerate(labels))
        return graphs.Picture(boxes, tuple(graphs.Arrow(str(n), "5", "x") for n in range(5)), "")

    pictures = [chain(number) for number in range(100)]
    usual_interval = sys.getswitchinterval()
    alone = [picture._repr_html_() for picture in pictures]
    forget_drawings()
    sys.setswitchinterval(1e-6)  # so that threads take turns in the middle of a drawing
    try:
        with ThreadPoolExecutor(8) as visitors:
            at_once = list(visitors.map(graphs.Picture._repr_html_, pictures))
    finally:
        sys.setswitchinterval(usual_interval)
    assert at_once == alone
    assert "<svg" in alone[0]


def test_without_graphviz_a_graph_is_shown_as_text(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    forget_drawings()
    run = run_with_plan(("Look <it> up", 1, "running"))
    assert Rendered(run.plan_graph()._repr_html_()).text == "1. [► running] Look <it> up"
    assert Rendered(run.flowchart()._repr_html_()).text.startswith("Now at: Answer")
    forget_drawings()


@pytest.mark.parametrize(
    ("pattern", "visited"),
    [
        ("react", "Task, Thought, Action, Observation, Answer"),
        ("function_calling", "Task, Call tools, Results, Answer"),
        ("reflection", "Task, Call tools, Draft, Critic, Answer"),
        ("plan_execute_replan", "Task, Planner, Execute a step, Replanner, Answer"),
        ("plan_execute", "Task, Planner, Workers side by side, Critic, Answer"),
        ("hitl", "Task, Gate, Results, A person decides, Answer"),
        ("triage", "Task, Classify, Rules, Look up, or act, A person approves, Answer"),
        ("no_tools", "Task, Answer"),
    ],
)
def test_the_flowchart_lights_the_nodes_that_a_run_passes(pattern, visited):
    run = approve_all_that_is_certain(
        Run(pattern, "task", SpyTools().tools, Scripted(does_everything))
    )
    lit = [
        current_box(PATTERNS[pattern].about.chart, run.events[:end])
        for end in range(len(run.events) + 1)
    ]
    assert ", ".join(dict.fromkeys(lit)) == visited
    assert Rendered(run.flowchart()._repr_html_()).text.count("►") == 1
    assert all(each.about.chart for each in PATTERNS.values())


def test_a_label_breaks_between_words_and_keeps_chinese_punctuation_off_a_lines_start():
    assert wrapped("Look up final_answer_of_it now", 5) == ["Look up", "final_answer_of_it", "now"]
    assert wrapped("先查铜塔，再查灯塔。", 4) == ["先查铜", "塔，再查", "灯塔。"]


def test_a_chart_stays_still_while_its_mark_moves():
    run = Run("react", "task", SpyTools().tools, Scripted(does_everything)).finish()
    frames = [run.flowchart(seq)._repr_html_() for seq in range(len(run.events) + 1)]
    assert len(set(frames)) > 3
    assert len({tuple(re.findall(r'<rect x=.*?rx|<path d=".*?"', html)) for html in frames}) == 1


def test_a_long_text_is_cut_between_words():
    assert shorten("the Heron Ferry", 12) == "the Heron…"
    assert shorten("the Heron Ferry", 9) == "the Heron…"
    assert shorten("the Heron Ferry", 15) == "the Heron Ferry"
    assert shorten("a 苍鹭渡轮的成人票多少钱", 8) == "a 苍鹭渡轮的成…"


def test_every_source_is_named():
    sources = ["live", "recorded", "scripted", "person"]
    assert [bylines.reply_author(Reply(source=source, model="m")) for source in sources] == [
        "live: m", "recorded from m", "scripted", "written by a person",
    ]  # fmt: skip


def test_a_diff_of_chinese_goes_character_by_character():
    assert diff_text("塔高八十米", "塔高八十三米") == "塔高八十{+三+}米"
