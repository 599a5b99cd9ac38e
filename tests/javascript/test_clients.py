"""JavaScript clients run unmodified under `agentkit watch`, and replay."""

import pytest

from tests.cli.test_cli import agentkit, events
from tests.endpoint import call, calls

pytestmark = pytest.mark.slow


def reply(body):
    if "tools" not in body:
        return '{"crowns": 14}'
    if "14 crowns" in str(body["messages"][-1]):
        return "It is 14."
    return calls(call("ticket_price", '{"passenger": "adult"}'), content="I will look it up.")


@pytest.mark.parametrize(
    "name",
    [
        "vercel",
        "vercel_streamed",
        "langchain",
        "openai",
        "agents",
        "anthropic",
        "langchain_structured",
    ],
)
def test_a_client_runs_unmodified_and_replays(endpoint, node, name):
    endpoint.always, program = reply, [*node("clients.mjs"), name]
    status, out, err = agentkit("watch", "--json", "--save", "a.json", "--", *program)
    assert status == 0 and "It is 14." in err.splitlines(), err
    results = [event["text"] for event in events(out) if event["kind"] == "observation"]
    assert results == ([] if name == "langchain_structured" else ["14 crowns"])
    assert {event["scope"] for event in events(out)} == {"main"}
    assert agentkit("watch", "--replay", "a.json", "--", *program)[0] == 0
