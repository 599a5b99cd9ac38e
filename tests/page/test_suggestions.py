"""Whatever the page suggests plays with no model, and so does what it suggests after that."""

import html
import re

import pytest

from agentkit.page.drawing.layout import build_page
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.menu import Menu
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.run.examples import EXAMPLES, examples_of
from agentkit.views.advice import NEEDS_A_MODEL


@pytest.fixture(scope="module")
def screen():
    build_page(screen := Screen(), Visits(Menu(), None))
    return screen


class Visitor:
    """A visitor who takes each box as the page has filled it."""

    def __init__(self, screen, example):
        self.screen, self.visit = screen, Visit(Menu())
        self.press("pick_pattern", example.pattern)
        self.press("pick_example", example.task)
        self.press("finish")

    def press(self, action, *values):
        self.screen.press(self.visit, action, values)
        assert not self.visit.player or self.visit.player.presses.wait(120)
        assert not self.visit.problem

    def look(self, drawer):
        """What is drawn, by the element's id or else its label."""
        self.press("open_drawer", drawer)
        return {
            self.screen._parts[number][0].elem_id or part.get("label") or number: part
            for number, part in self.screen.draw(self.visit, [])[0].items()
        }

    def suggestions(self):
        """For each, the press; and whether the page says that it needs a model."""
        drafts, found = self.visit.drafts, {}

        def says(id, words="needs a live model"):
            return words in shown[id]["value"]

        if "edit-hint" in (shown := self.look("code")):
            found["approve"] = ("approve", drafts["call"], drafts["args"]), says("edit-hint")
            found["reject"] = ("reject", drafts["call"], drafts["reason"]), says("reason-hint")
            if says("edit-hint", "A recorded edit to try"):
                edit = re.search("{.*}", html.unescape(shown["edit-hint"]["value"]))[0]
                found["edit"] = ("approve", drafts["call"], edit), False
        if "fork-mark" in (shown := self.look("what-if")):
            found["fork"] = ("fork", drafts["point"], drafts["what_if"]), says("fork-mark")
        rivals = self.look("compare")["Other pattern"]
        [label] = [label for label, id in rivals["choices"] if id == rivals["value"]]
        found["rival"] = ("race", rivals["value"]), "needs a model" in label
        if "follow-up-mark" in (shown := self.look("chat")) and (task := drafts["follow_up"]):
            found["follow up"] = ("ask", drafts["parent"], task), says("follow-up-mark")
        return found

    def take(self, name):
        """Whether the page warned, and whether a reply was then missing."""
        press, has_warned = self.suggestions()[name]
        self.press(*press)
        self.press("finish")
        assert not self.visit.player.presses.problem
        in_view = self.visit.player.run_list.in_view
        return has_warned, any(run.stop_reason in NEEDS_A_MODEL for run in in_view)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.pattern)
def test_two_deep(screen, example):
    firsts = Visitor(screen, example).suggestions()
    assert "rival" in firsts
    for first in firsts:
        walk = Visitor(screen, example)
        assert walk.take(first) == (False, False), first
        for second in walk.suggestions():
            walk = Visitor(screen, example)
            walk.take(first)
            has_warned, was_missing = walk.take(second)
            assert has_warned == was_missing, (first, second)


@pytest.mark.parametrize(
    ("pattern", "name", "box", "text"),
    [
        ("hitl", "approve", "args", '{"order": 7, "amount": 13}'),
        ("hitl", "reject", "reason", "Not on a Tuesday."),
        ("react", "fork", "what_if", "The ferry is free."),
        ("react", "follow up", "follow_up", "And for a dog?"),
    ],
)
def test_ones_own_choice_is_marked_and_then_leads_to_three_ways_on(
    screen, pattern, name, box, text
):
    walk = Visitor(screen, examples_of(pattern)[0])
    walk.suggestions()
    walk.press("type", box, text)
    assert walk.take(name) == (True, True)
    shown = str(walk.look("code"))
    assert all(way in shown for way in ["Write the reply myself", "Give a key", "Download Smol"])
    assert 'data-kind="error"' not in shown
