"""Real worker processes that share a real PostgreSQL and a real Redis; and a real nginx."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
import redis

from agentkit.server.app import running
from tests.cli.test_cli import COMMAND
from tests.daemons import eventually, listening, nginx_with, redis_on
from tests.helpers import free_port
from tests.server.client import (
    ask,
    connect,
    events_so_far,
    follows_orders,
    new_session,
    read_events,
)
from tests.web_service import WebService

DOCS = Path(__file__).parents[2] / "docs" / "service.md"


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def worker(stack, endpoint):
    def start():
        port = free_port()
        command = [*COMMAND, "serve", "--port", port, "--allow-host", "127.0.0.1"]
        process = stack.enter_context(listening(command, port))
        http = stack.enter_context(connect(f"http://127.0.0.1:{port}"))
        http.process = process
        return http

    endpoint.always = follows_orders
    return start


@pytest.mark.slow
def test_two_workers(stack, worker, postgres_url, monkeypatch):
    port = free_port()
    monkeypatch.setenv("AGENTKIT_DATABASE_URL", postgres_url)
    monkeypatch.setenv("AGENTKIT_REDIS_URL", f"redis://127.0.0.1:{port}")
    redis_server, bank = stack.enter_context(redis_on(port)), stack.enter_context(WebService())
    one, other = worker(), worker()
    assert other.get("/health").json() == {"status": "ok", "database": "ok", "redis": "ok"}
    channel = stack.enter_context(
        redis.Redis("127.0.0.1", port).pubsub(ignore_subscribe_messages=True)
    )
    channel.subscribe("agentkit:sessions")

    # A tool that is added on one, in a run on the other, streams from the first.
    pay = {"name": "pay", "url": bank.url, "method": "POST", "needs_approval": True}
    assert other.post("/tools", json=pay).status_code == 201
    session = new_session(one)
    with other.stream("GET", f"{session}/stream") as response:
        node = f"/nodes/{ask(one, session, 'pay {}')['node_id']}"
        assert [event["kind"] for event in read_events(response, 4)] == [
            "status",
            "action",
            "approval",
            "status",
        ]
    assert eventually(channel.get_message)["data"].decode() in session

    # Simultaneous approvals run the tool once.
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(
            lambda http: http.post(f"{node}/approve").json()["answer"], [one, other] * 2
        )
        assert (list(answers), len(bank.seen)) == (["Result: ok"] * 4, 1)

    # Without Redis, runs still finish, are stored, and stream.
    redis_server.kill()
    seen = {"Last-Event-ID": str(len(events_so_far(one, session)))}
    with other.stream("GET", f"{session}/stream", headers=seen) as response:
        assert ask(one, session, "hello", max_turns=0)["answer"] == "hello"
        assert read_events(response, 3)[1]["text"] == "hello"
    assert one.get("/health").json() == {"status": "degraded", "database": "ok", "redis": "down"}

    # A worker is killed in the middle of a payment.
    bank.respond = lambda _: (bank.closing.wait(60), (200, "late", {}))[1]
    node = f"/nodes/{ask(one, session, 'pay {}')['node_id']}"
    assert one.post(f"{node}/approve", json={"wait": False, "by": "Ms Li"}).status_code == 202
    eventually(lambda: len(bank.seen) == 2)
    acknowledged = events_so_far(one, session)
    one.process.kill()
    eventually(lambda: other.get(node).json()["status"] == "failed")
    assert events_so_far(other, session)[: len(acknowledged)] == acknowledged
    assert other.get(node).json()["tool_calls"][0]["approved_by"] == "Ms Li"

    # Its client does not know that, and sends the approval again, to both workers at once.
    one, bank.respond = worker(), lambda _: (200, "paid", {})
    same = {"call_id": other.get(node).json()["tool_calls"][0]["id"], "by": "Ms Li"}
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda http: http.post(f"{node}/approve", json=same), [one, other] * 2)
        (question,) = {item["id"] for reply in replies for item in reply.json()["pending"]}
    assert "outcome is unknown" in other.post(f"{node}/resume").json()["pending"][0]["reason"]
    assert other.post(f"{node}/approve").status_code == 422
    assert len(bank.seen) == 2

    # Only an answer to the new question runs it again, and the audit shows both starts.
    for http in (one, other):
        reply = http.post(f"{node}/approve", json={"call_id": question, "by": "Mr Osei"})
        assert (reply.json()["answer"], len(bank.seen)) == ("Result: paid", 3)
    audit = one.get(node).json()["tool_calls"]
    assert [(row["status"], row["approved_by"], bool(row["started_at"])) for row in audit] == [
        ("unknown", "Ms Li", True),
        ("done", "Mr Osei", True),
    ]


def behind_nginx(stack):
    """Start a worker, and nginx as the manual sets it up. Return nginx's address."""
    port = free_port()
    worker_address = stack.enter_context(running()).removeprefix("http://")
    site = re.search(r"```nginx\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1]
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    site = re.sub(r"127\.0\.0\.1:800[12];", f"{worker_address};", site)
    stack.enter_context(nginx_with(site, port))
    return f"http://127.0.0.1:{port}"


def test_a_worker_with_no_token_answers_nobody_through_nginx(stack):
    with connect(behind_nginx(stack)) as http:
        response = http.get("/sessions")
    assert response.status_code == 403 and "AGENTKIT_TOKEN" in response.text


def test_events_arrive_one_by_one_through_nginx(stack, endpoint, monkeypatch):
    monkeypatch.setenv("AGENTKIT_TOKEN", "class-token-0123")
    url, headers = behind_nginx(stack), {"Authorization": "Bearer class-token-0123"}
    http, has_received = stack.enter_context(connect(url, headers=headers)), threading.Event()
    endpoint.replies = [lambda _: "in time" if has_received.wait(30) else "too late"]
    session = new_session(http)
    with http.stream("GET", f"{session}/stream") as response:
        node_id = ask(http, session, "hello", wait=False)["node_id"]
        assert read_events(response, 1)[0]["status"] == "running"
    has_received.set()
    assert eventually(lambda: http.get(f"/nodes/{node_id}").json()["content"]) == "in time"
