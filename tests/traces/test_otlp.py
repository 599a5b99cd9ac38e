"""Spans, as a receiver on loopback decodes them with the protocol's own message types."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from agentkit import Call, Run
from agentkit.cli import main
from agentkit.models import Scripted
from agentkit.run.examples import EXAMPLES, examples_of
from agentkit.traces import TraceError, send_trace


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        if is_known := self.path == "/v1/traces":
            (resource,) = ExportTraceServiceRequest.FromString(data).resource_spans
            self.server.resource, self.server.key = resource.resource, self.headers["x-key"]
            self.server.spans += resource.scope_spans[0].spans
        self.send_response(200 if is_known else 404)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.spans, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def attributes(span):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in span.attributes}


def test_a_run_is_one_trace_with_no_prompts_unless_asked(receiver):
    run = EXAMPLES[0].start().finish()
    assert send_trace(run, receiver.url) == 6
    *children, root = receiver.spans
    chat = "chat SmolLM3-3B Q4_0"
    assert [s.name for s in receiver.spans] == [
        chat, "execute_tool search", chat, "execute_tool calculator", chat, "invoke_agent react",
    ]  # fmt: skip
    assert {(s.trace_id, s.parent_span_id) for s in children} == {(root.trace_id, root.span_id)}
    first = attributes(children[0])
    assert first["gen_ai.usage.input_tokens"] == run.log.replies[0].prompt_tokens
    assert first["agentkit.reply.source"] == "recorded" and "Heron" not in str(receiver.spans)

    receiver.spans.clear()
    send_trace(run, receiver.url, with_content=True)
    asked = json.loads(attributes(receiver.spans[0])["gen_ai.input.messages"])
    assert asked[-1] == {"role": "user", "parts": [{"type": "text", "content": run.task}]}
    assert attributes(receiver.spans[3])["gen_ai.tool.call.result"] == "42"


def test_branches_overlap_and_failures_are_marked(receiver):
    send_trace(examples_of("vote")[0].start().finish(), receiver.url)
    assert len({span.start_time_unix_nano for span in receiver.spans}) == 1
    receiver.spans.clear()
    failed = Run("function_calling", "Go", model=Scripted([Call("nothing", {})])).finish()
    send_trace(failed, receiver.url)
    errors = [attributes(span).get("error.type") for span in receiver.spans]
    assert errors == [None, "tool_error", "model_error"]
    with pytest.raises(TraceError, match="did not accept"):
        send_trace(failed, f"{receiver.url}/wrong")


def test_a_trace_for_this_computer_does_not_go_to_a_proxy(receiver, endpoint, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", endpoint.url.removesuffix("/v1"))
    assert send_trace(EXAMPLES[0].start().finish(), receiver.url) == len(receiver.spans)


def test_the_standard_variables_name_the_service(receiver, monkeypatch):
    monkeypatch.setenv("OTEL_SERVICE_NAME", "homework")
    monkeypatch.setenv("OTEL_RESOURCE_ATTRIBUTES", "week=3")
    send_trace(EXAMPLES[0].start().finish(), receiver.url)
    assert attributes(receiver.resource) == {"service.name": "homework", "week": "3"}


@pytest.mark.parametrize("is_configured", [True, False])
def test_the_environments_headers_go_only_to_its_own_endpoint(receiver, monkeypatch, is_configured):
    configured = receiver.url if is_configured else "https://collector.example"
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", configured)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-key=secret-1")
    send_trace(EXAMPLES[0].start().finish(), receiver.url)
    assert receiver.key == ("secret-1" if is_configured else None)


def test_from_the_command_line_also_a_saved_run(receiver, capsys):
    otlp = ["--otlp", receiver.url]
    main(["run", "react", "What is 1234 * 5678?", "--save", "a.json", *otlp])
    assert "Sent 4 spans" in capsys.readouterr().err
    assert main(["resume", "a.json", *otlp]) == 0 and len(receiver.spans) == 8
    capsys.readouterr()
    assert main(["run", "react", "Go", "--otlp", "localhost:4318"]) == 2
    out, err = capsys.readouterr()
    assert out == "" and "begins with http" in err


def test_without_opentelemetry_the_message_says_how_to_get_it(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("opentelemetry.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "opentelemetry", None)
    with pytest.raises(TraceError, match="--extra otlp"):
        send_trace(EXAMPLES[0].start(), "http://localhost:4318")
