import asyncio
import threading

from agentkit.tools.builtin.library import find_book


def test_the_example_speaks_mcp_without_a_thread(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    result = asyncio.run(find_book("Salt Road"))
    assert (result.text, result.error) == ("Salt Road is on shelf B4.", False)
    request, response = result.traffic
    assert (request["from"], request["message"]["method"]) == ("client", "tools/call")
    assert response["message"]["id"] == request["message"]["id"]
