"""`agentkit doctor`."""

import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.joining import join_page
from agentkit.cli.join_check import join_problem
from agentkit.run.examples import EXAMPLES
from agentkit.views import graphs
from tests.endpoint import Endpoint, call, calls, refusal
from tests.helpers import free_port


@pytest.fixture
def doctor(command, monkeypatch):
    """Run it on a computer with no network. Playing every example is slow, so it plays one."""
    monkeypatch.setattr("agentkit.cli.doctor.own_addresses", lambda: ["127.0.0.1"])

    def run(*options, examples=EXAMPLES[:1]):
        monkeypatch.setattr("agentkit.cli.doctor.EXAMPLES", examples)
        status, out, _ = command("doctor", *options)
        return status, " ".join(out.split())

    return run


def test_with_nothing_set_up(doctor):
    status, report = doctor(examples=EXAMPLES)
    assert status == 0
    assert f"All {len(EXAMPLES)} play from recordings" in report
    for words in ("no API key", "not downloaded yet", "SERPAPI_API_KEY is not set", "can be drawn"):
        assert words in report


@pytest.mark.parametrize(
    ("reply", "expected_status", "words"),
    [
        (calls(call("calculator", '{"expression": "1"}')), 0, "really calls tools"),
        ("About fifteen million.", 1, "AGENTKIT_TOOL_CALLS=prompt"),
        (refusal(401, "no"), 1, "check OPENAI_API_KEY"),
    ],
)
def test_the_endpoint_is_tried(doctor, endpoint, reply, expected_status, words):
    endpoint.always = reply
    status, report = doctor()
    assert (status, words in report, endpoint.key in report) == (expected_status, True, False)
    assert "mock-1 at 127.0.0.1" in report
    assert "because OPENAI_API_KEY is set" in report


def test_it_says_how_to_get_graphs(doctor, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    monkeypatch.setenv("PATH", "")
    assert not graphs.can_draw()
    assert "FIX Graphs" in doctor()[1]


def test_the_join_address_is_checked(doctor, monkeypatch):
    port = str(free_port())
    assert "on no network" in doctor("--port", port)[1]
    monkeypatch.setattr("agentkit.cli.doctor.is_loopback", lambda _: False)
    assert f"http://127.0.0.1:{port} answers" in doctor("--port", port)[1]
    with Endpoint() as other_program:
        taken = other_program.url.split(":")[2].split("/")[0]
        assert f"Port {taken} is taken" in doctor("--port", taken)[1]


def test_a_port_that_already_serves_a_class_is_no_problem():
    class JoinForm(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + join_page(Classroom()).encode())

    with HTTPServer(("127.0.0.1", 0), JoinForm) as server:
        Thread(target=server.handle_request, daemon=True).start()
        assert join_problem("127.0.0.1", server.server_port) is None


def test_in_chinese(doctor, endpoint):
    endpoint.always = "About fifteen million."
    status, report = doctor("--language", "zh")
    assert status == 1
    assert "因为设置了 OPENAI_API_KEY" in report
    assert "故障 模型: 它没有按要求调用工具" in report
