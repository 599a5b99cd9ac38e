"""A model is named once for a run, and every card still says who wrote it."""

import re

import pytest

from agentkit import Ask, Call, Run, Thought
from agentkit.core import Reply
from agentkit.models import Scripted
from agentkit.run import display
from agentkit.run.examples import examples_of
from agentkit.tools import calculator
from agentkit.views import bylines, terminal
from agentkit.views.pairs import side_by_side
from tests.views.test_views import Rendered


class TakingTurns:
    """Gives each reply as if it came from the next of these sources and models."""

    live = False

    def __init__(self, *authors):
        self.authors = iter(authors)

    def __call__(self, request, on_token):
        source, model = next(self.authors)
        return Reply("Hm", source=source, model=model)


def run_by(*authors):
    def think(task, tools):
        for _ in authors:
            yield Thought((yield Ask(task)).text)
        return "The end"

    return Run(think, "task", [], TakingTurns(*authors)).finish()


def shown(html):
    """Return the text that a reader sees before unfolding anything."""
    return Rendered(re.sub("<details>.*</details>", "", html, flags=re.DOTALL)).text


def column_text(run):
    return Rendered(display.trace(run, extra=lambda event: "")).text


def test_a_run_names_its_model_once_and_each_card_says_that_it_was_recorded():
    run = examples_of("react")[0].start().finish()
    text = column_text(run)
    assert text.count("SmolLM3") == 1
    assert text.index("Model: SmolLM3") < text.index("1. Thought")
    by_the_model = [event for event in run.events if event.kind != "observation"]
    assert text.count("model (recorded)") == len(by_the_model)


@pytest.mark.parametrize(
    ("authors", "expected"),
    [
        ("recorded:a recorded:a live:a", ["model (recorded)", "model (live)"]),
        ("recorded:a live:b live:b", ["live: b", "live: b"]),
        ("live:a live:b live:a live:a", ["live: b", "live: a", "model (live)"]),
        ("live:a person: scripted: live:a", ["written by a person", "scripted", "model (live)"]),
    ],
)
def test_a_change_of_author_shows_in_a_column_a_cell_and_a_terminal(authors, expected):
    run = run_by(*(author.split(":") for author in authors.split()))
    assert re.findall(r"Thought (.*?) Hm", column_text(run))[1:] == expected
    thoughts = run.events[:-1]
    alone = [shown(event._repr_html_()) for event in thoughts]
    printed = [terminal.lines(event, run.events) for event in thoughts]
    first = bylines.reply_author(run.log.replies[0])
    assert [re.search("Thought (.*) Hm", text)[1] for text in alone] == [first, *expected]
    assert [re.search(r"\[(.*)\]", text)[1] for text in printed] == [first, *expected]


def test_a_model_that_follows_a_person_is_the_runs_model():
    text = column_text(run_by(("person", ""), ("live", "tiny"), ("live", "tiny")))
    assert text.count("tiny") == text.count("Model: tiny") == 1
    assert "Model" not in column_text(run_by(("scripted", "")))


def test_two_runs_name_a_shared_model_once_and_their_own_models_each():
    def both(left, right):
        sides = [display.side(run, "")._replace(extra=lambda event: "") for run in (left, right)]
        return re.findall(r"(?:Model|live): \w+", Rendered(side_by_side(*sides)).text)

    parent = run_by(("live", "a"), ("live", "a"))
    assert both(parent, run_by(("live", "a"), ("live", "b"))) == ["Model: a", "live: b"]
    assert both(parent, run_by(("live", "b"), ("live", "b"))) == ["Model: a", "Model: b"]


def test_a_card_that_the_pattern_wrote_does_not_take_the_last_requests_purpose():
    def pattern(task, tools):
        yield Thought((yield Ask(task, purpose="planner")).text)
        yield Call("calculator", {"expression": "1 + 1"})
        return "Done"

    run = Run(pattern, "task", [calculator], Scripted(["Hm"])).finish()
    assert [bylines.byline(event) for event in run.events[:2]] == [
        "planner, scripted",
        "written by the pattern",
    ]
