import json
import subprocess

import grpc
import pytest

from agentkit.cli import main
from agentkit.server.grpc_flows import protos
from tests.cli.test_cli import COMMAND
from tests.helpers import free_port

TOKEN = "class-token-0123456789"


@pytest.fixture
def call(monkeypatch):
    monkeypatch.setenv("AGENTKIT_TOKEN", TOKEN)
    messages, services = protos()
    port = free_port()
    command = [*COMMAND, "flow", "router", "--grpc", "--port", str(port), "--model", "recorded"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as server,
        grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel,
    ):
        try:
            assert b"Serving router" in server.stdout.readline()

            def run(token=TOKEN, **fields):
                metadata = [("authorization", f"Bearer {token}")]
                request = messages.RunRequest(**fields)
                return list(services.FlowsStub(channel).Run(request, 60, metadata))

            yield run
        finally:
            server.kill()


def test_a_real_client_streams_a_flow_and_is_told_what_is_wrong(call):
    events = call(inputs_json=json.dumps({"task": "What is 1234 * 5678?"}))
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert events[-1].kind == "answer"
    assert "7006652" in json.loads(events[-1].json)["text"]
    for fields, code, advice in [
        ({"token": "wrong"}, "UNAUTHENTICATED", "Bearer"),
        ({"flow": "ruoter"}, "NOT_FOUND", "'router'"),
        ({"inputs_json": '{"tsak": 1}'}, "INVALID_ARGUMENT", "'task'"),
        ({"inputs_json": "[]"}, "INVALID_ARGUMENT", "object"),
    ]:
        with pytest.raises(grpc.RpcError) as refusal:
            call(**fields)
        assert (refusal.value.code().name, advice in refusal.value.details()) == (code, True)


def test_beyond_loopback_it_needs_a_token(capsys):
    assert main(["flow", "router", "--grpc", "--host", "0.0.0.0"]) == 2
    assert "AGENTKIT_TOKEN" in capsys.readouterr().err
