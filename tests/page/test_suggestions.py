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

# The drawer in which each suggestion is made. The approval panel is there beside any of them.
DRAWER_OF = {
    "approve": "code",
    "edit": "code",
    "reject": "code",
    "fork": "what-if",
    "rival": "compare",
    "follow up": "chat",
}


@pytest.fixture(scope="module")
def visitor_of():
    """A function that plays an example to its end for a new visitor, all on one page."""
    screen, menu = Screen(), Menu()
    build_page(screen, Visits(menu, None))
    return lambda example: Visitor(screen, Visit(menu), example)


class Visitor:
    """A visitor who takes each box as the page has filled it."""

    def __init__(self, screen, visit, example):
        self.screen = screen
        self.visit = visit
        self.press("pick_pattern", example.pattern)
        self.press("pick_example", example.task)
        self.press("finish")

    def press(self, action, *values):
        self.screen.press(self.visit, action, values)
        assert not self.visit.player or self.visit.player.presses.wait(120)
        assert not self.visit.problem

    def look(self, drawer):
        """Return what is drawn, by the element's id or else its label."""
        self.press("open_drawer", drawer)
        parts, _ = self.screen.draw(self.visit, [])
        return {
            self.screen.parts[index].component.elem_id or part.get("label") or index: part
            for index, part in parts.items()
        }

    def suggestions(self):
        found = {}
        for drawer in dict.fromkeys(DRAWER_OF.values()):
            found |= self.suggestions_in(drawer)
        return found

    def suggestions_in(self, drawer):
        """Return each suggestion's press, and whether the page says that it needs a model."""
        shown = self.look(drawer)
        drafts = self.visit.drafts
        found = {}

        def says(id, words="needs a live model"):
            return words in shown[id]["value"]

        if "edit-hint" in shown:
            call = drafts["call"]
            found["approve"] = ("approve", call, drafts["args"]), says("edit-hint")
            found["reject"] = ("reject", call, drafts["reason"]), says("reason-hint")
            if says("edit-hint", "A recorded edit to try"):
                edit = re.search("{.*}", html.unescape(shown["edit-hint"]["value"]))[0]
                found["edit"] = ("approve", call, edit), False
        if "fork-mark" in shown:
            found["fork"] = ("fork", drafts["point"], drafts["what_if"]), says("fork-mark")
        if rivals := shown.get("Other pattern"):
            [label] = [label for label, id in rivals["choices"] if id == rivals["value"]]
            found["rival"] = ("compare_with", rivals["value"]), "needs a model" in label
        if "follow-up-mark" in shown and (task := drafts["follow_up"]):
            found["follow up"] = ("ask", task), says("follow-up-mark")
        return found

    def take(self, name):
        """Take a suggestion. Return whether the page warned, and whether a reply was missing."""
        press, has_warned = self.suggestions_in(DRAWER_OF[name])[name]
        self.press(*press)
        self.press("finish")
        assert not self.visit.player.presses.problem
        in_view = self.visit.player.run_list.in_view
        return has_warned, any(run.stop_reason in NEEDS_A_MODEL for run in in_view)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.pattern)
def test_a_suggestion_plays_and_the_next_is_marked_truly(visitor_of, example):
    firsts = visitor_of(example).suggestions()
    assert "rival" in firsts
    for first in firsts:
        visitor = visitor_of(example)
        assert visitor.take(first) == (False, False), first
        for number, second in enumerate(visitor.suggestions()):
            if number > 0:  # each second suggestion needs a visitor who has taken only the first
                visitor = visitor_of(example)
                visitor.take(first)
            has_warned, was_missing = visitor.take(second)
            assert has_warned == was_missing, (first, second)


def test_the_marks_on_rivals_follow_the_settings(visitor_of):
    visitor = visitor_of(EXAMPLES[0])
    for box, text, needs_a_model in [
        ("system_prompt", "", False),
        ("system_prompt", "Be brief.", True),
        ("system_prompt", "", False),
        ("max_steps", "1", True),
    ]:
        visitor.press("type", box, text)
        labels = {id: label for label, id in visitor.look("compare")["Other pattern"]["choices"]}
        assert ("needs a model" in labels["react"]) == needs_a_model, (box, text)


@pytest.mark.parametrize(
    ("pattern", "name", "box", "text"),
    [
        ("hitl", "approve", "args", '{"order": 7, "amount": 13}'),
        ("hitl", "reject", "reason", "Not on a Tuesday."),
        ("react", "fork", "what_if", "The ferry is free."),
        ("react", "follow up", "follow_up", "And for a dog?"),
    ],
)
def test_ones_own_choice_is_marked_and_then_leads_to_three_ways_to_go_on(
    visitor_of, pattern, name, box, text
):
    visitor = visitor_of(examples_of(pattern)[0])
    visitor.suggestions()
    visitor.press("type", box, text)
    assert visitor.take(name) == (True, True)
    shown = str(visitor.look("code"))
    for label in ["Write the reply myself", "Give a key", "Download Smol"]:
        assert label in shown
    assert 'data-kind="error"' not in shown
