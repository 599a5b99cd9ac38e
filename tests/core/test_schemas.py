"""A reply that breaks its schema is repaired, or else it is an error."""

import pytest

from agentkit import Ask, Call, Run, user
from agentkit.models import Scripted
from agentkit.parsing import read_json
from tests.helpers import SpyTools

SCHEMA = {"type": "object", "properties": {"risk": {"type": "number"}}, "required": ["risk"]}
GOOD, BAD = '{"risk": 0.9}', '{"risk": "very high"}'


def trusting(task, tools):
    return (yield Ask([user(task)], schema=SCHEMA)).text


def careful(task, tools):
    read = yield from read_json((yield Ask([user(task)], schema=SCHEMA)))
    return str(read.value["risk"]) if read else "Unknown."


@pytest.mark.parametrize("reply", [BAD, "{}", "It is very high.", '{"risk": 0.'])
def test_a_reply_that_breaks_its_schema_cannot_become_the_answer(reply):
    run = Run(trusting, "Rate it", [], Scripted([reply])).finish()
    assert (run.status, run.stop_reason) == ("failed", "bad_schema")
    assert "read_json" in run.events[-1].text


def test_no_tool_runs_after_a_reply_that_breaks_its_schema():
    def acts(task, tools):
        reply = yield Ask([user(task)], schema=SCHEMA)
        yield Call("stamp", {"text": reply.text})

    spy = SpyTools()
    assert Run(acts, "Go", spy.tools, Scripted([BAD])).finish().stop_reason == "bad_schema"
    assert spy.ran == []


@pytest.mark.parametrize(
    ("pattern", "script", "answer"),
    [(trusting, [GOOD], GOOD), (careful, [BAD, GOOD], "0.9"), (careful, [BAD] * 3, "Unknown.")],
)
def test_a_reply_that_fits_or_has_been_dealt_with_is_no_error(pattern, script, answer):
    run = Run(pattern, "Rate it", [], Scripted(script)).finish()
    assert (run.status, run.answer) == ("done", answer)
