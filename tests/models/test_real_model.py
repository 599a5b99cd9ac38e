"""Questions with no recording, put to the real local model. It is never downloaded here."""

import json

import pytest
from openai import OpenAI

from agentkit import Run, user, watching
from agentkit.core import Tool
from agentkit.models import Local
from agentkit.models.local.server import stop
from agentkit.models.status import Status
from tests.conftest import USERS_OWN_HOME
from tests.helpers import need, of_kind

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def home():
    was_serving = any(USERS_OWN_HOME.glob("servers/*/address*"))
    yield USERS_OWN_HOME
    if not was_serving:
        stop(USERS_OWN_HOME)


@pytest.fixture(autouse=True)
def model(home, monkeypatch):
    monkeypatch.setenv("AGENTKIT_HOME", str(home))
    fetch = 'agentkit run react "What is 6 * 7?" --model local'
    need(Local().weights.path, f"the local model is not downloaded; to fetch it: {fetch}")


def answered_live(pattern, task):
    run = Run(pattern, task).finish()
    assert {reply.source for reply in run.log.replies} == {"live"}
    assert run.stop_reason == "finished", run.events
    return run


@pytest.mark.parametrize("pattern", ["react", "function_calling"])
def test_arithmetic_that_has_no_recording(pattern):
    a, b = 7351, 2968
    run = answered_live(pattern, f"What is {a} * {b}?")
    assert of_kind(run, "observation")[0].text == str(a * b)
    assert str(a * b) in run.answer.replace(",", "")


def test_a_fact_that_only_the_search_tool_knows():
    assert "28" in answered_live("react", "How long is the River Olm?").answer


def test_a_question_in_chinese():
    assert "1365" in answered_live("react", "哈尔山的高度是多少米？").answer


def test_a_tool_that_is_named_in_tool_choice_is_the_one_called():
    schema = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
    tools = [
        {"type": "function", "function": {"name": name, "parameters": schema}}
        for name in ("greet", "lock_door")
    ]
    choice = {"type": "function", "function": {"name": "lock_door"}}
    with watching("local"):
        reply = OpenAI().chat.completions.create(
            model="m", messages=[user("Greet me.")], tools=tools, tool_choice=choice
        )
    (call,) = reply.choices[0].message.tool_calls
    assert call.id and call.function.name == "lock_door"
    assert json.loads(call.function.arguments).keys() == {"name"}


def test_a_tuple_in_a_schema_of_an_older_draft():
    pair = {"type": "array", "items": [{"type": "number"}, {"type": "number"}]}
    schema = {"type": "object", "properties": {"position": pair}, "required": ["position"]}
    depth = Tool("depth", "The sea's depth at a position.", schema, lambda position: "41 metres")
    run = Run("react", "How deep is the sea at position 3, 4?", [depth]).finish()
    assert of_kind(run, "action")[0].args == {"position": [3, 4]}


def test_a_saved_prompt_is_not_read_again_and_gives_the_same_reply(tmp_path, monkeypatch):
    def first_thought():
        tokens = []
        run = Run("react", "Who founded Kestow?", on_token=lambda _, token: tokens.append(token))
        try:
            reply = run.step().reply
        finally:
            stop(tmp_path)
        known = min(token.done for token in tokens if isinstance(token, Status) and token.total)
        return reply.text, reply.prompt_tokens - known

    monkeypatch.setenv("AGENTKIT_LOCAL_MODEL", str(Local().weights.path))
    monkeypatch.setenv("AGENTKIT_HOME", str(tmp_path))
    (cold, read_cold), (warm, read_warm) = first_thought(), first_thought()
    assert cold == warm
    assert read_cold > 500 and read_warm < 30
