"""Each failure is one sentence with a cause and a setting, and the run can be resumed."""

import time

import pytest

from agentkit import Run
from agentkit.core import Ask, threads
from agentkit.host.language import in_language, translate
from agentkit.models import Remote
from agentkit.models.remote import client
from agentkit.patterns import function_calling
from tests.endpoint import Raw, delta, refusal, sse, stream
from tests.helpers import free_port

BAD_GATEWAY = Raw("<html><h1>Bad gateway</h1></html>", 502, "text/html")


def failure(run):
    assert (run.finish().status, run.stop_reason, run.answer) == ("failed", "model_error", None)
    assert "\n" not in run.events[-1].text
    return run.events[-1].text


@pytest.mark.parametrize(
    ("response", "cause", "setting", "tries"),
    [
        (
            refusal(401, "Incorrect API key provided: sk-mo***def"),
            "accept the API key",
            "OPENAI_API_KEY",
            1,
        ),
        (refusal(400, "API key not valid."), "accept the API key", "OPENAI_API_KEY", 1),
        (refusal(402, "Insufficient Balance"), "no credit", "OPENAI_API_KEY", 1),
        (
            refusal(429, "Check your plan.", code="insufficient_quota"),
            "no credit",
            "OPENAI_API_KEY",
            1,
        ),
        (refusal(403, "Not in your region."), "denied access", "OPENAI_BASE_URL", 1),
        (
            refusal(404, "The model `x` does not exist"),
            "no model named 'mock-1'",
            "OPENAI_MODEL",
            1,
        ),
        (refusal(400, "Model Not Exist"), "no model named 'mock-1'", "OPENAI_MODEL", 1),
        (
            refusal(400, "The supported API model names are a, b"),
            "no model named",
            "OPENAI_MODEL",
            1,
        ),
        (refusal(429, "Slow down."), "rate limit", "OPENAI_MODEL", 3),
        (
            refusal(400, "The maximum context length is 4096; lower max_tokens"),
            "too long",
            "max_steps",
            1,
        ),
        (BAD_GATEWAY, "failed (HTTP 502)", "OPENAI_BASE_URL", 3),
        (
            Raw("<!doctype html><p>Wifi login", content_type="text/html"),
            "a web page",
            "OPENAI_BASE_URL",
            1,
        ),
        (Raw('{"error": "overloaded"}'), "overloaded", "resume", 1),
        (Raw('{"choices": null}'), "no reply at all", "OPENAI_BASE_URL", 1),
        (Raw("[1, 2]"), "not a chat completion", "OPENAI_BASE_URL", 1),
        (
            stream(delta(content="Th"), {"error": {"message": "It fell over"}}),
            "It fell over",
            "resume",
            1,
        ),
        (stream(delta(content="The answer is 4")), "broke off", "resume", 1),
        (
            Raw([sse(delta(content="4")), 'data: {"cho'], content_type="text/event-stream"),
            "broke off",
            "resume",
            1,
        ),
        (Raw('{"cho', headers={"content-length": "99"}), "broke off", "resume", 1),
        (stream(delta("content_filter")), "content_filter", "resume", 1),
    ],
)
def test_what_a_server_can_answer(endpoint, response, cause, setting, tries):
    endpoint.always = response
    run = Run(function_calling, "task")
    sentence = failure(run)
    assert (cause in sentence, setting in sentence, len(endpoint.bodies)) == (True, True, tries), (
        sentence
    )
    assert "sk-mo" not in sentence
    with in_language("zh"):
        assert "请" in translate(sentence)  # the advice is translated too
    run.save("run.json")
    endpoint.always = "Recovered."
    assert run.finish().answer == Run.load("run.json").finish().answer == "Recovered."


def test_pauses_grow_and_follow_the_servers_advice(endpoint, monkeypatch):
    pauses = []
    monkeypatch.setattr(client, "_pause", lambda seconds, _: pauses.append(seconds))
    endpoint.replies = [
        BAD_GATEWAY,
        BAD_GATEWAY,
        "ok",
        Raw("{}", 429, headers={"retry-after": "7"}),
        "ok",
    ]
    assert [Run(function_calling, "task").finish().answer for _ in range(2)] == ["ok", "ok"]
    assert pauses == [0.01, 0.02, 7]


def test_a_dead_server(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://user:secret@127.0.0.1:{free_port()}/v1")
    sentence = failure(Run(function_calling, "task"))
    assert sentence.startswith("Could not connect to 127.0.0.1")
    assert "secret" not in sentence


def test_a_base_url_without_v1(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url.removesuffix("/v1"))
    assert "OPENAI_BASE_URL, which usually ends in /v1" in failure(Run(function_calling, "task"))


@pytest.fixture
def without_threads(monkeypatch):
    monkeypatch.setattr(threads, "_take_thread", lambda: None)


def test_a_reply_streams_without_threads(endpoint, without_threads):
    endpoint.always, tokens = "A reply in several pieces.", []
    assert Remote()(Ask("Hi"), tokens.append).text == "".join(tokens) == endpoint.always


@pytest.mark.parametrize("has_threads", [True, False])
@pytest.mark.parametrize(
    ("trickle", "content_type"),
    [
        ("", "text/event-stream"),
        (": still here\n\n", "text/event-stream"),
        (" ", "application/json"),
    ],
)
def test_a_stalled_or_trickling_server_meets_the_deadline(
    endpoint, monkeypatch, request, has_threads, trickle, content_type
):
    def for_ever():
        while not endpoint.closing.is_set():
            time.sleep(0.05)
            yield trickle

    if not has_threads:
        request.getfixturevalue("without_threads")
    monkeypatch.setenv("AGENTKIT_TIMEOUT", "0.15")
    endpoint.always = lambda body: Raw(for_ever(), content_type=content_type)
    assert "AGENTKIT_TIMEOUT" in failure(Run(function_calling, "task"))


def test_a_key_pasted_with_stray_characters(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-你的密钥")
    assert failure(Run(function_calling, "task")).startswith("OPENAI_API_KEY holds")
