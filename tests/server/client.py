import json
from itertools import islice

import httpx2

from tests.endpoint import call, calls

GATED = {
    "name": "pay",
    "parameters": {"amount": "integer"},
    "script": "amount",
    "needs_approval": True,
}


def connect(url, **options):
    return httpx2.Client(base_url=url, trust_env=False, timeout=60, **options)


def follows_orders(body):
    """Call the tool that a message like `pay {"amount": 5}` names, or repeat the questions."""
    last = body["messages"][-1]
    if last["role"] == "tool":
        return f"Result: {last['content']}"
    name, _, arguments = last["content"].partition(" ")
    if arguments.startswith("{"):
        return calls(call(name, arguments))
    return " ".join(m["content"] for m in body["messages"] if m["role"] == "user")


def new_session(http):
    return f"/sessions/{http.post('/sessions').json()['id']}"


def ask(http, session, message, route="run", **more):
    return (
        http.post(f"{session}/{route}", json={"message": message, **more}).raise_for_status().json()
    )


def read_events(response, count=None):
    events = (event for event in httpx2.EventSource(response) if event.data)
    return [json.loads(e.data) | {"sse": (e.id, e.event)} for e in islice(events, count)]


def events_so_far(http, session, **options):
    with http.stream("GET", f"{session}/stream", params={"follow": False}, **options) as response:
        return read_events(response)
