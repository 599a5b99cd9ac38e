"""A run that a person stopped does not look like a failure, and an answer is not shown twice."""

import pytest

from agentkit.core import Event, Reply
from agentkit.core.events import WHOLE_RUN
from agentkit.views import cards, terminal
from agentkit.views.inside import inside
from tests.views.test_views import Rendered


@pytest.mark.parametrize(
    ("stop_reason", "title", "status"),
    [
        ("replaced", "Continued in the fork", "stopped"),
        ("rejected", "Not started again", "stopped"),
        ("interrupted", "Stopped", "stopped"),
        ("model_error", "Error", "failed"),
    ],
)
def test_only_a_real_failure_is_a_red_error(stop_reason, title, status):
    event = Event("error", WHOLE_RUN, {"text": "Why.", "stop_reason": stop_reason}, seq=1)
    trace = cards.trace("task", [event], "failed")
    assert Rendered(trace).text == f"Task task 1. {title} Why. {status} · 1 event"
    assert (cards.COLOURS["error"] in trace) == (status == "failed")
    assert terminal.lines(event).startswith(f"1. {title}\n")


def test_a_watched_programs_answer_points_to_its_last_reply_unless_it_is_shown_alone():
    reply = Reply("It is 42.", source="live", model="tiny")
    fields = {"text": reply.text, "stop_reason": "finished"}
    says = Event("text", WHOLE_RUN, {"text": reply.text}, reply=reply, seq=1)
    answer = Event("answer", WHOLE_RUN, fields, reply=reply, seq=2)
    events = [says, answer]
    column = Rendered(cards.column(events, "task", lambda event: "")).text
    assert column.count("It is 42.") == 1
    assert column.endswith("2. Answer agentkit The program has ended. Its answer is in event 1.")
    assert "It is 42." not in terminal.lines(answer, events)
    assert "has ended" not in inside(answer, events, "task")
    alone = Rendered(cards.card_by_itself(answer, events)).text
    assert alone.startswith("2. Answer model (live) It is 42.")
