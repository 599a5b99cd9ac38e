"""The service, over real HTTP, with a real endpoint behind it."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from agentkit.cli import main
from agentkit.host.language import in_language, translate
from agentkit.server.app import listen, running
from tests.daemons import eventually
from tests.endpoint import call, calls, refusal
from tests.server.client import (
    GATED,
    ask,
    connect,
    events_so_far,
    follows_orders,
    new_session,
    read_events,
)
from tests.web_service import WebService


@pytest.fixture
def http(endpoint):
    endpoint.always = follows_orders
    with running(allowed_hosts=["localhost"]) as url, connect(url) as client:
        yield client


@pytest.fixture
def session(http):
    return new_session(http)


def test_run_branch_and_the_tree(http, session):
    first = ask(http, session, "a")
    assert (first["status"], ask(http, session, "b")["answer"]) == ("done", "a b")
    assert ask(http, session, "c", "branch", node_id=first["node_id"])["answer"] == "a c"
    assert ask(http, session, "d")["answer"] == "a c d"
    tree = http.get(f"{session}/tree").json()
    assert (len(tree["nodes"]), len(tree["edges"]), http.get(session).json()["node_count"]) == (
        8,
        7,
        8,
    )
    node = f"/nodes/{first['node_id']}"
    assert [child["content"] for child in http.get(node).json()["children"]] == ["b", "c"]
    assert http.delete(session).status_code == 204
    gone = [session, f"{session}/tree", f"{session}/stream", node, f"{node}/events", "/nodes/%00"]
    assert {http.get(path).status_code for path in gone} == {404}


def test_the_list_is_the_latest_fifty_and_is_paged(http):
    for number in range(52):
        http.post("/sessions", json={"title": str(number)})
    assert [session["title"] for session in http.get("/sessions").json()] == [
        str(n) for n in range(51, 1, -1)
    ]
    assert [session["title"] for session in http.get("/sessions?offset=50").json()] == ["1", "0"]


def test_the_stream_is_live_flat_typed_and_for_one_session(http, session, endpoint):
    ask(http, new_session(http), "somebody else")
    multiply = calls(
        call("calculator", '{"expression": "6*7"}'), reasoning_content="A sum.\n\ndata: x"
    )
    endpoint.replies = [multiply, refusal(401, "no")]
    with http.stream("GET", f"{session}/stream") as response:
        outcome = ask(http, session, "6*7?")
        assert (outcome["status"], "OPENAI_API_KEY" in outcome["error"]) == ("failed", True)
        assert http.post(f"/nodes/{outcome['node_id']}/resume").json()["answer"] == "Result: 42"
        events = read_events(response, 9)
    types = "status thinking tool_call tool_result error status status text status"
    assert [event["sse"] for event in events] == [
        (str(n), t) for n, t in enumerate(types.split(), 1)
    ]
    assert (events[1]["text"], events[3]["tool"], events[3]["text"]) == (
        "A sum.\n\ndata: x",
        "calculator",
        "42",
    )
    for seen in range(10):
        assert events_so_far(http, session, headers={"Last-Event-ID": str(seen)}) == events[seen:]


def test_a_listener_that_reads_nothing_holds_nobody_up(http, session, endpoint):
    endpoint.always = lambda _: json.dumps("x")
    with http.stream("GET", f"{session}/stream") as response:
        for _ in range(12):  # more than the connection's buffers can hold
            endpoint.replies = [
                calls(call("calculator", json.dumps({"expression": "1" * 900_000})))
            ]
            assert ask(http, session, "go", max_turns=0)["status"] == "done"
        assert [event["event_id"] for event in read_events(response, 60)] == list(range(1, 61))


def test_approval_rejection_and_the_audit(http, session):
    assert http.post("/tools", json=GATED).status_code == 201
    paused = ask(http, session, 'pay {"amount": 5}')
    node, (waiting,) = f"/nodes/{paused['node_id']}", paused["pending"]
    assert (paused["status"], waiting["args"]) == ("waiting", {"amount": 5})
    assert http.post(f"{session}/run", json={"message": "Well?"}).status_code == 409
    assert http.post(f"{node}/approve", json={"call_id": "9"}).status_code == 404
    assert "amount" in http.post(f"{node}/approve", json={"args": {"amount": "x"}}).text
    decision = {"call_id": waiting["id"], "args": {"amount": 3}, "by": "Ms Li"}
    assert http.post(f"{node}/approve", json=decision).json()["answer"].endswith("Result: 3")
    (audit,) = http.get(node).json()["tool_calls"]
    assert (audit["approved_by"], audit["result"]) == ("Ms Li", "3")
    assert "already decided" in http.post(f"{node}/reject").text
    node = f"/nodes/{ask(http, session, 'pay {}'.format(json.dumps({'amount': 9})))['node_id']}"
    assert "Too much" in http.post(f"{node}/reject", json={"reason": "Too much"}).json()["answer"]


def test_a_tool_is_removed_while_a_run_is_under_way(http, session, endpoint):
    removed = threading.Event()
    endpoint.replies = [lambda body: removed.wait(30) and follows_orders(body)]
    begun = http.post(
        f"{session}/run", json={"message": 'calculator {"expression": "1"}', "wait": False}
    )
    assert (begun.status_code, begun.json()["status"]) == (202, "running")
    assert http.delete("/tools/calculator").status_code == 204
    removed.set()
    answer = eventually(lambda: http.get(f"/nodes/{begun.json()['node_id']}").json()["content"])
    assert "has been removed" in answer
    assert [tool["name"] for tool in http.get("/tools").json()] == ["search", "current_time"]
    assert http.post("/tools", json={"name": "calculator"}).status_code == 201
    assert http.post("/tools", json={"name": "calculator", "script": "1"}).status_code == 409


def test_an_approval_is_not_for_a_later_call_or_a_replaced_tool(http, session, endpoint):
    http.post("/tools", json=GATED)
    tried = threading.Event()
    endpoint.replies = [lambda body: tried.wait(30) and follows_orders(body)]
    begun = ask(http, session, 'pay {"amount": 5}', wait=False)
    node = f"/nodes/{begun['node_id']}"
    assert http.post(f"{node}/approve").status_code == 409
    tried.set()
    eventually(lambda: http.get(node).json()["status"] == "waiting")
    http.delete("/tools/pay")
    http.post("/tools", json=GATED | {"script": "amount * 1000"})
    assert "removed or replaced" in http.post(f"{node}/approve").json()["answer"]


def test_of_tools_added_at_once_under_one_name_only_one_counts(http):
    with ThreadPoolExecutor(6) as pool:
        tries = pool.map(lambda n: http.post("/tools", json={"name": "a", "script": n}), "123456")
        assert sorted(response.status_code for response in tries) == [201] + [409] * 5


def test_a_flow_cannot_use_a_deleted_tool(http, session):
    assert ask(http, session, "Lake Senna", pattern="flow:look_up")["status"] == "done"
    http.delete("/tools/search")
    body = {"message": "Lake Senna", "pattern": "flow:look_up"}
    assert "needs the tool search" in http.post(f"{session}/run", json=body).text


def test_an_http_tool_needs_an_allowed_host(http, session):
    with WebService() as service:
        assert http.post("/tools", json={"name": "get", "url": service.url}).status_code == 403
        allowed = {"name": "get", "url": service.url.replace("127.0.0.1", "localhost")}
        assert http.post("/tools", json=allowed | {"auth": {"env": "HOME"}}).status_code == 422
        assert http.post("/tools", json=allowed).status_code == 201
        assert ask(http, session, "get {}")["answer"] == "Result: ok"


def test_triage(http, endpoint):
    endpoint.replies = ['{"intent": "card", "risk": "low"}', "Their card is gone."]
    outcome = http.post("/triage", json={"message": "My card was stolen", "customer": "lin"}).json()
    assert (outcome["route"], outcome["risk"], outcome["status"]) == ("person", "high", "done")
    assert "Their card is gone." in outcome["summary"]


BAD_BODIES = [
    ("run", {}, "message"),
    ("run", {"message": " "}, "message"),
    ("run", {"message": 7}, "message"),
    ("run", {"message": "a", "pattern": "flow:../notes.yaml"}, "pattern"),
    ("run", {"message": "a", "pattern": "mine.py:go"}, "pattern"),
    ("run", {"message": "a", "max_steps": 0}, "max_steps"),
    ("run", {"message": "a", "pattern": "no-tools", "max_steps": 2}, "max_steps"),
    ("run", {"message": "a", "mesage": "b"}, "mesage"),
    ("branch", {"message": "a"}, "node_id"),
    ("/tools", {"name": "a b", "script": "1"}, "name"),
    ("/tools", {"name": "a"}, "script"),
    ("/tools", {"name": "a", "script": "def ("}, "script"),
    ("/tools", {"name": "calculator", "needs_approval": True}, "script"),
    ("/tools", {"name": "a", "script": "1", "parameters": {"x": 1}}, "parameters"),
    ("/triage", {"message": "a", "customer": "nobody"}, "customer"),
]


def test_a_bad_body_gets_a_4xx_that_names_the_field(http, session):
    for route, body, field in BAD_BODIES:
        response = http.post(route if "/" in route else f"{session}/{route}", json=body)
        assert (response.status_code, field in response.text) == (422, True), body
        assert http.get(session).json()["node_count"] == 0, body


def test_a_body_that_is_too_big_or_no_json(http, session):
    bodies = [json.dumps({"message": "a" * 10**6}), "{", b"\xff", "[" * 10**5]
    headers = {"Content-Type": "application/json"}
    statuses = [http.post(f"{session}/run", content=b, headers=headers).status_code for b in bodies]
    assert (statuses[0], set(statuses[1:]) <= {400, 422}) == (413, True)


def test_foreign_hosts_and_origins_are_refused(http):
    foreign = [{"Host": "class.example"}, {"Origin": "http://class.example"}, {"Origin": "null"}]
    foreign += [{"Host": "127.0.0.1.class.example"}, {"Origin": "http://127.0.0.1:9"}]
    foreign += [{"X-Forwarded-For": "192.0.2.7"}, {"Forwarded": "for=192.0.2.7"}]
    assert {http.post("/sessions", headers=headers).status_code for headers in foreign} == {403}
    own = {"Origin": str(http.base_url).rstrip("/")}
    assert (http.get("/sessions").json(), http.post("/sessions", headers=own).status_code) == (
        [],
        201,
    )


def test_any_other_address_needs_the_token(monkeypatch, capsys):
    assert main(["serve", "--host", "0.0.0.0"]) == 2
    assert "AGENTKIT_TOKEN" in capsys.readouterr().err
    monkeypatch.setenv("AGENTKIT_TOKEN", "class-token-0123")
    with running() as url, connect(url, headers={"Host": "class.example"}) as http:
        tries = [
            {},
            {"Authorization": "Bearer wrong"},
            {"Authorization": "Bearer class-token-0123"},
        ]
        assert [http.get("/health", headers=headers).status_code for headers in tries] == [
            401,
            401,
            200,
        ]


def test_a_response_is_sent_without_waiting_for_an_acknowledgement():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_port_that_is_in_use_is_reported_in_the_users_language():
    with listen("127.0.0.1", 0) as listener, pytest.raises(ValueError, match="in use") as error:
        listen(*listener.getsockname())
    with in_language("zh"):
        assert "端口已被占用" in translate(error.value)
