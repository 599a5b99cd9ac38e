"""Both APIs, through the real openai package, inside `with watching()`."""

import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import openai
import pytest
from openai.types.chat import ChatCompletion
from openai.types.responses import Response
from pydantic import BaseModel

from agentkit import Call, user, watching
from agentkit.core import ModelError
from agentkit.models import Scripted
from tests.helpers import kinds, of_kind
from tests.watch.helpers import pays

PAY = {"name": "pay", "parameters": {"type": "object", "properties": {}}}


class Price(BaseModel):
    crowns: int


def chat(messages, **options):
    return openai.OpenAI().chat.completions.create(model="m", messages=messages, **options)


def test_chat_streamed_and_not():
    tools = [{"type": "function", "function": PAY}]
    with watching(Scripted(pays)) as w:
        chats = openai.OpenAI().chat.completions
        with chats.stream(model="m", messages=[user("付钱")], tools=tools) as stream:
            (call,) = stream.get_final_completion().choices[0].message.tool_calls
        asked = {"role": "assistant", "tool_calls": [call.model_dump()]}
        result = {"role": "tool", "tool_call_id": call.id, "content": "Error: 没钱"}
        last = chat([user("付钱"), asked, result])
    assert json.loads(call.function.arguments) == {"amount": 5}
    assert (
        ChatCompletion.model_validate(last.model_dump()).choices[0].message.content
        == "It says Error: 没钱"
    )
    assert kinds(w.run) == ["action", "observation", "text", "answer"] and w.run.events[1].error
    assert "OPENAI_BASE_URL" not in os.environ and w.api_key not in w.run.to_saved().to_text()


@pytest.mark.parametrize("by_id", [False, True])
def test_responses_streamed_and_not(by_id):
    with watching(model := Scripted(pays)) as w:
        responses = openai.OpenAI().responses
        tools = [{"type": "function", **PAY}]
        with responses.stream(
            model="m", instructions="Be kind.", input="Pay", tools=tools
        ) as stream:
            first = stream.get_final_response()
        (call,) = first.output
        result = {"type": "function_call_output", "call_id": call.call_id, "output": "paid"}
        before = [] if by_id else [user("Pay"), call.model_dump(exclude_none=True)]
        earlier = {"previous_response_id": first.id} if by_id else {}
        last = responses.create(model="m", input=[*before, result], **earlier)
    assert Response.model_validate(last.model_dump()).output_text == "It says paid"
    assert [[m["role"] for m in request.messages] for request in model.requests] == [
        ["system", "user"], ["user", "assistant", "tool"],
    ]  # fmt: skip
    assert {event.scope for event in w.run.events} == {"main"}


def test_structured_output_and_other_fields_reach_the_real_endpoint(endpoint):
    endpoint.always = '{"crowns": 14}'
    with watching("remote") as w:
        client = openai.OpenAI()
        assert client.api_key != endpoint.key
        asked = {"model": "m", "temperature": 0.3, "top_p": 0.5}
        parsed = client.chat.completions.parse(messages=[user("?")], response_format=Price, **asked)
        assert parsed.choices[0].message.parsed == Price(crowns=14)
        assert (
            client.responses.parse(input="?", text_format=Price, **asked).output_parsed.crowns == 14
        )
    for sent in (reply.sent for reply in w.run.log.replies):
        assert (sent["model"], sent["temperature"], sent["top_p"]) == ("mock-1", 0.3, 0.5)
        assert sent["response_format"]["json_schema"]["strict"] is True


def test_conversations_that_interleave_get_their_own_branches():
    def converse(name):
        messages = [user(name)]
        for turn in range(3):
            messages += [chat(messages).choices[0].message, user(f"{name} {turn}")]

    with (
        watching(Scripted(lambda messages: messages[0]["content"])) as w,
        ThreadPoolExecutor() as pool,
    ):
        list(pool.map(converse, "abcd"))
    said = {}
    for event in of_kind(w.run, "text"):
        said.setdefault(event.scope, []).append(event.text)
    assert sorted(said.values()) == [[name] * 3 for name in "abcd"]


def test_the_same_question_twice_is_no_retry_and_its_results_stay_apart():
    with watching(model := Scripted(pays)) as w:
        calls = [chat([user("Pay")]).choices[0].message for _ in range(2)]
        for name, message in zip("ab", calls, strict=True):
            result = {"role": "tool", "tool_call_id": message.tool_calls[0].id, "content": name}
            chat([user("Pay"), message, result])
    results = [(event.scope, event.text) for event in of_kind(w.run, "observation")]
    assert results == [("main", "a"), ("main/0.2", "b")] and len(model.requests) == 4


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("embeddings", {"input": "a"}, 404, "not POST /v1/embeddings"),
        ("chat/completions", {"messages": [user("a")], "n": 2}, 400, "several choices"),
        ("chat/completions", {"messages": []}, 400, "empty"),
        ("chat/completions", {"messages": ["a"]}, 400, "`messages`"),
        ("chat/completions", {"messages": [{"role": "user", "content": 5}]}, 400, "content"),
        ("chat/completions", {"messages": [user("a")], "tools": [{}]}, 400, "only functions"),
        ("chat/completions", [], 400, "the body"),
        ("responses", {"input": "a", "tools": [{"type": "web_search"}]}, 400, "web_search"),
        ("responses", {"input": "a", "background": True}, 400, "background"),
        ("responses", {"input": "a", "previous_response_id": "x"}, 400, "no response"),
        ("responses", {"input": [{"type": "item_reference"}]}, 400, "input.id"),
        ("responses", {}, 400, "`input`"),
    ],
)
def test_what_is_not_supported_is_refused_in_the_apis_own_form(path, body, status, cause):
    with watching(Scripted([])) as w:
        key = {"Authorization": f"Bearer {w.api_key}"}
        response = httpx2.post(f"{w.base_url}/{path}", json=body, headers=key, trust_env=False)
        assert httpx2.post(f"{w.base_url}/{path}", json=body, trust_env=False).status_code == 401
    assert response.status_code == status and cause in response.json()["error"]["message"]
    assert cause in w.run.events[0].text


def test_a_models_failure_reaches_the_cell_once():
    with (
        pytest.raises(openai.APIError, match="no reply left"),
        watching(model := Scripted([])) as w,
    ):
        chat([user("a")])
    assert w.run.stop_reason == "program_failed" and len(model.requests) == 1
    with pytest.raises(ValueError, match="cannot wait"), watching("you"):
        pass


def test_a_cell_can_be_replayed_and_forked():
    def cell(task="a", **options):
        return chat([user(task)], **options).choices[0].message.content

    with watching(Scripted([Call("x", "{broken"), "One"]), save="run.json") as w:
        assert chat([user("b")]).choices[0].message.tool_calls[0].function.arguments == "{broken"
        cell()
    with watching(fork=w.run.fork(1, "Two")):
        assert cell("b") == "Two"
    with pytest.raises(AssertionError, match="1 never came"), watching(replay="run.json"):
        assert cell() == "One"
    with pytest.raises(openai.BadRequestError, match="seed"), watching(replay="run.json"):
        cell(seed=1)


def test_an_earlier_item_may_be_named_by_its_id():
    with watching(Scripted(pays)):
        responses, tools = openai.OpenAI().responses, [{"type": "function", **PAY}]
        (call,) = responses.create(model="m", input="Pay", tools=tools).output
        result = {"type": "function_call_output", "call_id": call.call_id, "output": "paid"}
        items = [user("Pay"), {"type": "item_reference", "id": call.id}, result]
        assert responses.create(model="m", input=items, tools=tools).output_text == "It says paid"
        with pytest.raises(openai.NotFoundError, match="no item 'fc_none'"):
            responses.create(model="m", input=[{"type": "item_reference", "id": "fc_none"}])


def test_a_response_repeats_its_format_and_any_model_can_be_looked_up():
    with watching(Scripted(['{"crowns": 14}'])):
        client = openai.OpenAI()
        response = client.responses.parse(model="m", input="Price?", text_format=Price)
        assert client.models.retrieve("gpt-4o").id == "gpt-4o"
    assert (response.text.format.type, response.output_parsed.crowns) == ("json_schema", 14)


def test_requests_that_fail_together_are_each_asked_once():
    all_asked, asked = threading.Barrier(4), []

    class Failing:
        live = True

        def __call__(self, request, on_token):
            asked.append(request)
            if len(asked) <= 4:
                all_asked.wait(30)
            raise ModelError("Overloaded.")

    def ask(text):
        with pytest.raises(openai.APIStatusError, match="Overloaded"):
            client.chat.completions.create(model="m", messages=[{"role": "user", "content": text}])

    with watching(Failing()), ThreadPoolExecutor(4) as pool:
        client = openai.OpenAI()
        list(pool.map(ask, "abcd"))
    assert len(asked) == 4
