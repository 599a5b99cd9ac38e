"""An MCP server on the official TypeScript SDK."""

import pytest

from agentkit import Run
from agentkit.models import Scripted
from agentkit.tools import McpError, mcp_tools
from tests.daemons import listening
from tests.helpers import act, finish, free_port, text_sent_in
from tests.tools.test_mcp import result

pytestmark = pytest.mark.slow


def test_its_banner_its_tuple_and_its_structured_result(node, caplog):
    model = Scripted([act("depth", position=[3, 4]), finish("Done.")])
    with mcp_tools(node("server.mjs")) as tools:
        run = Run("react", "How deep?", tools, model).finish()
        run.approve(run.pending[0].id)
        assert run.finish().answer == "Done."
        assert "Wrong arguments" in result(tools, "depth", position=[3, "four"]).text
    assert "depth(position: [number, number]" in text_sent_in(model.requests[0])
    assert 'Measured.\n{"metres": 7}' in text_sent_in(model.requests[1])
    assert len(caplog.messages) == 1 and "prints lines that are not messages" in caplog.text


def test_over_http_with_a_token_and_across_a_restart(node):
    port = free_port()
    url, command = f"http://127.0.0.1:{port}/mcp", [*node("server.mjs"), port]
    with listening(command, port) as first:
        with pytest.raises(McpError, match="needs a key or token"), mcp_tools(url):
            pass
        with mcp_tools(url, headers={"Authorization": "Bearer harbour-0123456789"}) as tools:
            assert result(tools, "depth", position=[1, 2]).text.endswith('{"metres": 3}')
            first.kill()
            first.wait()
            with listening(command, port):
                assert result(tools, "depth", position=[2, 2]).text.endswith('{"metres": 4}')
