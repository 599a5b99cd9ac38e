"""Anthropic's Messages API, through the real anthropic package."""

import asyncio
import os
import sys
from pathlib import Path

import anthropic
import pytest
from anthropic.types import Message
from pydantic import BaseModel

from agentkit import Call, assistant, user, watching
from agentkit.models import Reply, Scripted
from agentkit.watch import Replay, watch
from tests.endpoint import call, calls, refusal
from tests.helpers import kinds, of_kind
from tests.watch.helpers import pays, ran

AGENT = [sys.executable, str(Path(__file__).with_name("anthropic_agent.py"))]
PAY = {"name": "pay", "input_schema": {"type": "object"}}
CACHED = {"cache_control": {"type": "ephemeral"}}


def request(messages="Hi", **options):
    messages = [user(messages)] if isinstance(messages, str) else messages
    return {"model": "m", "max_tokens": 99, "messages": messages} | options


def create(*arguments, **options):
    client = anthropic.Anthropic(_strict_response_validation=True)
    return client.messages.create(**request(*arguments, **options))


def warnings(run):
    return " ".join(event.text for event in of_kind(run, "warning"))


def test_thinking_calls_and_errors_go_both_ways_streamed_and_not(endpoint):
    both = [call("pay", '{"to": "米娅"}'), call("pay", "{}", "id-2")]
    endpoint.replies = [calls(*both, content="Paying.", reasoning_content="Hm."), "Done."]
    system = [{"type": "text", "text": "Be kind."}, {"type": "text", "text": "Be brief."} | CACHED]
    options = {"system": system, "tools": [PAY | CACHED], "thinking": {"type": "adaptive"}}
    with watching("remote") as w:
        with anthropic.Anthropic().messages.stream(**request("Pay", **options)) as stream:
            first = stream.get_final_message()
        results = [
            {"type": "tool_result", "tool_use_id": "id-1", "content": "No money", "is_error": True},
            {"type": "tool_result", "tool_use_id": "id-2", "content": system[:1]},
        ]
        last = create([user("Pay"), assistant(first.content), user(results)], **options)
    assert [block.type for block in first.content] == ["thinking", "text", "tool_use", "tool_use"]
    assert (first.content[0].thinking, first.content[2].input) == ("Hm.", {"to": "米娅"})
    assert (first.stop_reason, last.stop_reason) == ("tool_use", "end_turn")
    assert (first.usage.input_tokens, first.usage.output_tokens, last.model) == (11, 5, "mock-1")
    sent = endpoint.bodies[1]["messages"]
    assert [message["content"] for message in sent] == [
        "Be kind.\n\nBe brief.", "Pay", "Paying.", "Error: No money", "Be kind.",
    ]  # fmt: skip
    assert sent[2]["reasoning_content"] == "Hm." and "cache_control" not in str(endpoint.bodies)
    assert [event.error for event in of_kind(w.run, "observation")] == [True, False]
    assert warnings(w.run).count("placeholder") == 1


def test_the_async_client_gets_structured_output_and_raw_events(endpoint):
    class Price(BaseModel):
        crowns: int

    async def program():
        async with anthropic.AsyncAnthropic(_strict_response_validation=True) as client:
            parsed = await client.messages.parse(**request(output_format=Price))
            events = await client.messages.create(**request(stream=True))
            return parsed, [event.type async for event in events]

    endpoint.always = '{"crowns": 14}'
    with watching("remote"):
        parsed, events = asyncio.run(program())
    assert parsed.parsed_output == Price(crowns=14)
    assert "crowns" in str(endpoint.bodies[0]["response_format"])
    assert (events[0], events[-1], len(events)) == ("message_start", "message_stop", 6)


def test_each_tool_choice_reaches_the_model():
    by_name = {"type": "function", "function": {"name": "pay"}}
    with watching(model := Scripted(lambda _: Call("pay", "{broken"))):
        for kind in ("any", "none"):
            create(tools=[PAY, PAY | {"name": "ask"}], tool_choice={"type": kind})
        create(tools=[PAY], tool_choice={"type": "any", "disable_parallel_tool_use": True})
        last = create(tools=[PAY], tool_choice={"type": "tool", "name": "pay"})
    options = [asked.options for asked in model.requests]
    assert [each["tool_choice"] for each in options] == ["required", "none", by_name, by_name]
    assert options[2]["parallel_tool_calls"] is False
    assert last.content[0].input == {"INVALID_JSON": "{broken"}


def test_stop_reasons_and_prefill():
    def ending(message: Message):
        return message.content[0].text, message.stop_reason, message.stop_sequence

    script = ["a END b", "<x>a", "a", Reply("a", cut_off=True, reasoning="Hm."), '{"a": 1}', "1}"]
    with watching(Scripted([*script, "[1], [2]]"])) as w:
        stopped = [ending(create(stop_sequences=["</x>", "END"])) for _ in range(4)]
        prefilled = [create([user("JSON?"), assistant('{"a": ')]) for _ in range(2)]
        assert create([user("Lists?"), assistant("[")]).content[0].text == "[1], [2]]"
    assert stopped == [
        ("a ", "stop_sequence", "END"), ("<x>a", "stop_sequence", "</x>"),
        ("a", "end_turn", None), ("a", "max_tokens", None),
    ]  # fmt: skip
    assert [message.content[0].text for message in prefilled] == ["1}", "1}"]
    assert "stop sequence" in warnings(w.run) and "prefill" in warnings(w.run)


def test_tokens_are_estimated_openly_and_any_model_can_be_looked_up():
    with watching(model := Scripted([])) as w:
        client = anthropic.Anthropic(base_url=w.base_url, _strict_response_validation=True)
        count = client.messages.count_tokens(model="m", messages=[user("word" * 50)])
        names = [each.id for each in [*client.models.list(), client.models.retrieve("claude")]]
    assert (count.input_tokens, names, model.requests) == (50, ["agentkit", "claude"], [])
    assert "estimate" in warnings(w.run)


def test_what_is_not_supported_is_refused_by_name():
    document = {"type": "document", "source": {"type": "url", "url": "a.pdf"}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": [{"type": "search_result"}]}
    refused = {
        "web_search_20250305": {"tools": [{"type": "web_search_20250305", "name": "web_search"}]},
        "document": {"messages": [user([document])]},
        "search_result": {"messages": [user([result])]},
        "mcp_servers": {"extra_body": {"mcp_servers": [{"name": "mine"}]}},
        "defer_loading": {"tools": [PAY | {"defer_loading": True}]},
        "tool_choice": {"tools": [PAY], "tool_choice": {"type": "tool", "name": "other"}},
        "max_tokens=0": {"max_tokens": 0},
        "content.text": {"messages": [user([{"type": "text"}])]},
        "is empty": {"messages": []},
    }
    with watching(Scripted([])) as w:
        for name, options in refused.items():
            with pytest.raises(anthropic.BadRequestError, match=name) as error:
                create(**options)
            assert error.value.body["error"]["type"] == "invalid_request_error"
        with pytest.raises(anthropic.NotFoundError, match="/v1/messages/batches"):
            anthropic.Anthropic().messages.batches.list()
    assert all(name in warnings(w.run) for name in refused)


def test_errors_have_their_own_classes_and_are_not_retried(endpoint):
    endpoint.always = refusal(402, "No credit.")
    with watching("remote") as w:
        with pytest.raises(anthropic.InternalServerError, match="api_error"):
            create()
        with pytest.raises(anthropic.AuthenticationError, match="ANTHROPIC_API_KEY"):
            anthropic.Anthropic(api_key="my-own").messages.create(**request())
        cloud = anthropic.AnthropicFoundry(api_key="my-own")
        assert cloud.base_url.port == int(w.base_url.split(":")[2].removesuffix("/v1"))
        with pytest.raises(anthropic.BadRequestError, match="Foundry"):
            cloud.messages.create(**request())
    assert len(endpoint.bodies) == 1 and "ANTHROPIC_API_KEY" not in os.environ


def test_a_program_has_no_real_key_and_is_held_edited_forked_and_replayed(monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_FOUNDRY_API_KEY"):
        monkeypatch.setenv(name, f"sk-ant-real-{name.lower()}")
    monkeypatch.setenv("MY_COPY", "sk-ant-real-anthropic_api_key")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Api-Key: sk-ant-real-in-a-header")
    with watch(AGENT, model := Scripted(pays), save="run.json") as run:
        action = next(run)
        assert (action.args, ran()) == ({"amount": 5}, []) and "gives up after" in run.remark
        edited = run.fork(action.seq, "Action: pay(amount=9)").finish()
        assert kinds(edited) == ["action", "observation", "text", "answer"]
        fork = edited.fork(2, "refused").finish()
        fork.approve(fork.pending[0].id)
        assert (edited.answer, fork.finish().answer) == ("It says paid 9", "It says refused")
    assert all(asked.tool_names == ["pay"] for asked in model.requests)  # a thread sends them once
    assert "sk-ant-real" not in Path("environment.txt").read_text("utf-8")
    with watch(AGENT, replay := Replay("run.json")) as run:
        assert (run.finish().answer, replay.problem) == ("It says paid 9", "")
