"""How real providers handle rate limits, cut replies, addresses and credentials."""

import json

import pytest

from agentkit import Run
from agentkit.core import Ask
from agentkit.models import Remote
from agentkit.models.remote import client
from agentkit.tools import calculator
from tests.endpoint import Raw, call, delta, refusal, stream, whole
from tests.helpers import of_kind

QUOTA = "You exceeded your current quota, please check your plan and billing details."


def gemini(limit):
    details = [{"violations": [{"quotaId": f"GenerateRequests{limit}"}]}, {"retryDelay": "34s"}]
    return refusal(429, QUOTA, details=details)


def finished_run(**options):
    return Run("function_calling", "task", [calculator], **options).finish()


@pytest.fixture
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(client, "_pause", lambda seconds, _: pauses.append(seconds))
    return pauses


@pytest.mark.parametrize(
    ("busy", "seconds"),
    [
        (gemini("PerMinute"), 34),
        (Raw("{}", 429, headers={"retry-after-ms": "1500", "retry-after": "9"}), 1.5),
        (refusal(429, "Rate limit reached. Please try again in 1m2.5s."), 62.5),
        (refusal(429, "Rate limit reached. Please try again in 250ms."), 0.25),
        (refusal(429, "Too many tokens, please wait before trying again."), 0.01),
        (refusal(429, "Please retry after 6 seconds."), 6),
        (refusal(429, "请求过快，请 3 秒后重试"), 3),
        (refusal(429, "Requests per minute exceeded."), 0.4),
        (Raw('{"error": {"code": 429, "message": "Busy upstream"}}'), 0.01),
    ],
)
def test_a_temporary_limit_is_waited_out(endpoint, pauses, busy, seconds):
    endpoint.replies = [busy, "ok"]
    assert (finished_run().answer, pauses) == ("ok", [pytest.approx(seconds)])


def test_a_date_is_read_against_the_servers_own_clock(endpoint, pauses, monkeypatch):
    sunday = "Sun, 03 Jan 2027 10:00:{} GMT"
    monkeypatch.setattr(
        endpoint.RequestHandlerClass, "date_time_string", lambda _: sunday.format("00")
    )
    endpoint.replies = [Raw("{}", 503, headers={"retry-after": sunday.format("20")}), "ok"]
    assert (finished_run().answer, pauses) == ("ok", [20])


@pytest.mark.parametrize(
    ("refused", "cause"),
    [
        (gemini("PerDay"), "daily limit"),
        (refusal(429, QUOTA, code="insufficient_quota"), "no credit"),
        (Raw("{}", 429, headers={"retry-after": "1800"}), "wait 30 minutes"),
    ],
)
def test_a_lasting_limit_is_named_at_once(endpoint, pauses, refused, cause):
    endpoint.always = refused
    assert (cause in finished_run().events[-1].text, pauses) == (True, [])


def test_streamed_reasoning_goes_back_as_one_block(endpoint):
    block = {"type": "reasoning.text", "index": 0}
    sealed = {"type": "reasoning.encrypted", "index": 1, "data": "xyz"}
    pieces = [block | {"text": "Six ", "signature": None}, block | {"text": "sevens."}]
    pieces += [block | {"signature": "sig"}, sealed]
    asked = delta("tool_calls", tool_calls=[call("calculator", '{"expression": "6*7"}')])
    endpoint.replies = [stream(*(delta(reasoning_details=[p]) for p in pieces), asked), "42"]
    finished_run()
    joined = block | {"text": "Six sevens.", "signature": "sig"}
    assert endpoint.bodies[1]["messages"][-2]["reasoning_details"] == [joined, sealed]


@pytest.mark.parametrize("path", ["", "/", "/chat/completions"])
def test_an_address_with_a_query(endpoint, path):
    endpoint.always = "ok"
    model = Remote("m", f"{endpoint.url}{path}?api-version=2026-01-01", "azure-key")
    assert finished_run(model=model).answer == "ok"
    assert endpoint.paths == ["/v1/chat/completions?api-version=2026-01-01"]
    assert endpoint.headers_seen[0]["api-key"] == "azure-key"


@pytest.mark.parametrize(
    ("reason", "kind", "phrase"),
    [
        ("insufficient_system_resource", "error", "insufficient_system_resource"),
        ("MAX_TOKENS", "warning", "cut off"),
        ("something_new", "warning", "may be cut"),
    ],
)
def test_a_reply_that_was_cut_says_so(endpoint, reason, kind, phrase):
    endpoint.always = whole({"content": "The answer is"}, reason)
    assert phrase in of_kind(finished_run(), kind)[0].text


@pytest.mark.parametrize(
    ("characters", "counted", "warns"),
    [(12_000, 4096, True), (7000, 4096, True), (7000, 4300, False)],
)
def test_a_chinese_prompt_that_was_cut_says_so(endpoint, characters, counted, warns):
    body = json.loads(whole({"content": "好"}).body) | {"usage": {"prompt_tokens": counted}}
    endpoint.always = Raw(json.dumps(body))
    assert ("cut the prompt" in Remote()(Ask("灯" * characters), lambda _: None).warning) == warns


@pytest.mark.parametrize(
    ("refused", "is_learnt"),
    [
        (refusal(500, 'Failed to parse input at pos 0: {"temperature": 20'), False),
        (refusal(500, "Crashed after 'The temperature in Oban is'"), False),
        (Raw('{"detail": [{"msg": "Bad role", "input": {"temperature": 0}}]}', 422), False),
        (refusal(500, "Unsupported param: temperature"), True),
        (refusal(400, "temperature must be 1"), True),
    ],
)
def test_only_a_refusal_of_a_field_drops_it(endpoint, refused, is_learnt):
    endpoint.replies, endpoint.always = [refused], "ok"
    for _ in range(2):
        finished_run(model=Remote(temperature=0))
    assert ("temperature" not in endpoint.bodies[-1]) == is_learnt


@pytest.mark.parametrize("is_their_address", [False, True])
def test_the_environments_headers_go_only_where_they_were_meant_to(
    endpoint, monkeypatch, is_their_address
):
    if not is_their_address:
        monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv(
        "OPENAI_CUSTOM_HEADERS", "X-Gateway: secret-1\nAuthorization: Bearer secret-2"
    )
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-org")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "secret-project")
    endpoint.always = "ok"
    assert finished_run(model=Remote("m", endpoint.url, "its-own-key")).answer == "ok"
    secrets = sorted(value for value in endpoint.headers_seen[0].values() if "secret" in value)
    assert secrets == (["Bearer secret-2", "secret-1"] if is_their_address else [])
