"""MCP, against real server processes."""

import json
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from agentkit import Call, Run
from agentkit.cli import main
from agentkit.cli.tool_options import mcp_target
from agentkit.host.language import in_language, translate
from agentkit.models import Scripted
from agentkit.page.state.menu import Menu
from agentkit.tools import McpError, mcp_tools
from agentkit.tools.mcp import pipes, servers, transports
from agentkit.views.inside import inside
from tests.cli.test_cli import COMMAND, events
from tests.daemons import eventually, has_ended, listening
from tests.endpoint import call, calls
from tests.helpers import free_port, need, of_kind
from tests.web_service import WebService

SERVER = [sys.executable, str(Path(__file__).with_name("mcp_server.py"))]
# A server on an earlier protocol version, which lists one tool on each page.
# With the argument "loop", its list never ends.
PAGED_SERVER = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    reply = {"error": {"code": -32601, "message": "No such method"}}
    if asked["method"] == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "old", "version": "1"}}
        reply = {"result": {"protocolVersion": "2025-06-18", **about}}
    if asked["method"] == "tools/list":
        page = int(asked.get("params", {}).get("cursor") or 0)
        more = {"nextCursor": "1" if sys.argv[1:] else str(page + 1)} if page < 2 else {}
        tools = [{"name": f"t{page}", "inputSchema": {"type": "object"}}]
        reply = {"result": {"tools": tools, **more}}
    if "id" in asked:
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **reply}), flush=True)
"""


def run_with_calls(tools, *script):
    run = Run("function_calling", "A task", tools, Scripted([*script, "Done."]))
    while run.finish().pending:
        run.approve(run.pending[0].id)
    return run


def result(tools, name, /, **args):
    return of_kind(run_with_calls(tools, Call(name, args)), "observation")[0]


@pytest.fixture(scope="module")
def tools():
    with mcp_tools(SERVER) as listed:
        yield listed


def test_only_a_tool_that_is_marked_read_only_runs_unasked(tools):
    run = run_with_calls(tools, Call("echo", {"text": "你好"}), Call("stamp", {"text": "it"}))
    assert [event.tool for event in of_kind(run, "approval")] == ["stamp"]
    assert [event.text for event in of_kind(run, "observation")] == ["你好", "stamped it"]
    assert "Wrong arguments for echo" in result(tools, "echo", text=5).text


def test_inside_shows_the_messages_that_were_sent_and_a_saved_run_keeps_them(tools):
    run_with_calls(tools, Call("echo", {"text": "<b>"})).save("run.json")
    loaded = Run.load("run.json")
    sent, received = (each["message"] for each in loaded.events[1].traffic)
    assert (sent["method"], sent["params"]["arguments"]) == ("tools/call", {"text": "<b>"})
    assert (received["id"], received["result"]["content"][0]["text"]) == (sent["id"], "<b>")
    shown = inside(loaded.events[1], loaded.events, loaded.task)
    assert "tools/call" in shown and "&lt;b&gt;" in shown
    assert "tools=[echo]" in loaded.recipe.missing
    assert "mcp_server" not in Path("run.json").read_text("utf-8")
    assert "tools/list" in str(tools.traffic) and "tools/call" not in str(tools.traffic)


def test_a_large_result_is_stored_once(tools):
    observation = result(tools, "echo", text="x", times=10**6)
    assert len(observation.text) == 10**6 and len(json.dumps(observation.fields)) < 1_040_000


def test_a_message_over_the_limit_is_refused_and_the_server_can_still_be_used(tools):
    refused = result(tools, "echo", text="x", times=21 * 10**6)
    assert "over the limit of 20 MB" in refused.text and refused.outcome_unknown
    with in_language("zh"):
        assert "20 MB 的上限" in translate(refused.text)
    assert result(tools, "echo", text="a").text == "a"


def test_structured_content_reaches_the_model_beside_the_text(tools):
    assert result(tools, "weather").text == 'Here is the weather.\n{"degrees": 12}'


def test_a_class_is_not_offered_the_teachers_server(tools):
    menu = Menu(tools=tools)
    assert "echo" in menu.tools(is_guest=False) and "echo" not in menu.tools(is_guest=True)


def test_a_server_gets_none_of_our_keys_and_ends_with_the_block(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-us-alone")
    with pytest.raises(ZeroDivisionError), mcp_tools(SERVER, env={"COLOUR": "red"}) as tools:
        seen = json.loads(result(tools, "whoami").text)
        raise ZeroDivisionError
    assert "OPENAI_API_KEY" not in seen["environment"] and seen["environment"]["COLOUR"] == "red"
    assert not psutil.pid_exists(seen["pid"])
    assert "is closed" in result(tools, "echo", text="a").text


def test_a_server_that_dies_leaves_the_outcome_unknown():
    with mcp_tools(SERVER) as tools:
        died, later = result(tools, "die"), result(tools, "echo", text="a")
    assert died.outcome_unknown and "has stopped" in died.text and "out of ink" in died.text
    assert later.error and "has stopped" in later.text


def test_a_stalled_call_is_given_up_and_its_server_is_still_ended(monkeypatch):
    monkeypatch.setattr(pipes, "SECONDS_TO_END", 0.1)
    with mcp_tools(SERVER) as tools:
        pid = json.loads(result(tools, "whoami").text)["pid"]
        tools[0].function.func.__self__.timeout = 0.5  # a slow start must not fail the test
        assert "gave no answer in 0.5 s" in result(tools, "stall").text
    assert not psutil.pid_exists(pid)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (["no-such-program-here"], "there is no such program"),
        ([sys.executable, "-c", "import no_such_module"], "No module named"),
        ([sys.executable, "-c", PAGED_SERVER, "loop"], "does not end"),
        ("python server.py", "a list of words"),
        ([], "a list of words"),
    ],
)
def test_a_server_that_cannot_be_used_is_explained(target, cause):
    with pytest.raises(McpError, match=cause), mcp_tools(target):
        pass


def test_a_server_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(pipes, "SECONDS_TO_END", 0.1)
    command = [sys.executable, "-c", "import time; time.sleep(60)"]
    with pytest.raises(McpError, match=r"no answer in 0\.2 s"), mcp_tools(command, timeout=0.2):
        pass


def test_a_list_in_pages_is_read_to_its_end():
    with mcp_tools([sys.executable, "-c", PAGED_SERVER]) as tools:
        assert [tool.name for tool in tools] == ["t0", "t1", "t2"]
        refused = result(tools, "t0")
    assert "No such method" in refused.text and not refused.outcome_unknown


def test_over_http_a_server_that_dies_and_restarts_gets_a_new_session():
    port = free_port()
    url = f"http://127.0.0.1:{port}/mcp"
    with pytest.raises(McpError, match=f"127.0.0.1:{port}"), mcp_tools(url):
        pass
    with ExitStack() as stack:
        with listening([*SERVER, port], port) as server:
            idle = stack.enter_context(mcp_tools(url))
            with mcp_tools(url) as tools:
                assert result(tools, "echo", text="a").text == "a"
                assert result(tools, "die").outcome_unknown
            server.wait(20)
        while_down = result(idle, "stamp", text="it")
        assert while_down.error and not while_down.outcome_unknown
        with listening([*SERVER, port], port):
            assert result(idle, "stamp", text="it").text == "stamped it"


def test_an_http_response_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(transports, "MAX_MESSAGE_BYTES", 1000)
    with WebService() as service:
        service.respond = lambda _: (200, "x" * 1001, {"Content-Type": "application/json"})
        with pytest.raises(McpError, match="over the limit"), mcp_tools(service.url):
            pass


def test_a_server_on_another_computer_is_not_believed_until_it_is_trusted(monkeypatch):
    monkeypatch.setattr(servers, "is_this_computer", lambda url: False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    port = free_port()
    with listening([*SERVER, port], port):
        for trusted in (False, True):
            with mcp_tools(f"http://127.0.0.1:{port}/mcp", trusted=trusted) as tools:
                (echo,) = (tool for tool in tools if tool.name == "echo")
                assert (echo.needs_approval, echo.repeatable) == (not trusted, trusted)


def test_a_file_of_servers_with_variables_shared_names_and_a_broken_entry(monkeypatch, caplog):
    monkeypatch.setenv("MY_COLOUR", "blue")
    entries = {
        name: {"command": SERVER[0], "args": SERVER[1:], "env": {"COLOUR": colour}}
        for name, colour in [("home", "red"), ("school", "${MY_COLOUR}")]
    }
    entries["broken"] = {"command": "no-such-program-here"}
    Path(".mcp.json").write_text(json.dumps({"mcpServers": entries}), "utf-8")
    with mcp_tools(mcp_target(".mcp.json")) as tools:
        seen = [json.loads(result(tools, f"{name}.whoami").text) for name in ("home", "school")]
    assert [each["environment"]["COLOUR"] for each in seen] == ["red", "blue"]
    assert "broken cannot be started" in caplog.text


def test_a_banner_gets_one_quiet_notice(caplog):
    with mcp_tools([sys.executable, "-c", f"print('Hello\\nReady')\n{PAGED_SERVER}"]) as tools:
        assert len(tools) == 3
    assert len(caplog.records) == 1 and not caplog.records[0].exc_info


def test_a_busy_server_ends_when_we_are_killed(endpoint):
    endpoint.always = lambda body: calls(call("stall", "{}"))
    command = [*COMMAND, "run", "function-calling", "Go", "--mcp", shlex.join(SERVER)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as ours:
        try:
            eventually(Path("stalling").exists)
            children = ours.children(recursive=True)
        finally:
            ours.kill()
    assert children
    eventually(lambda: all(has_ended(child.pid) for child in children), 20)


def test_the_command_line_starts_a_server_and_resume_needs_it_named_again(endpoint, capsys):
    endpoint.always = lambda body: calls(call("stamp", '{"text": "it"}'))
    flag = ["--mcp", shlex.join(SERVER)]
    assert main(["run", "function-calling", "Go", *flag, "--json", "--save", "r.json"]) == 3
    assert events(capsys.readouterr().out)[-1]["kind"] == "approval"
    assert main(["resume", "r.json"]) == 2
    assert "--mcp" in capsys.readouterr().err
    assert main(["resume", "r.json", *flag]) == 3
    assert main(["serve", "--mcp", "no-such-program-here"]) == 2
    assert "no such program" in capsys.readouterr().err


def reference_server(name, *arguments):
    need(program := shutil.which(f"mcp-server-{name}"), f"mcp-server-{name} is not on the PATH")
    return mcp_tools([program, *arguments], timeout=60)


@pytest.mark.slow
def test_the_reference_time_server():
    with reference_server("time", "--local-timezone", "UTC") as tools:
        zones = {"source_timezone": "UTC", "target_timezone": "Asia/Tokyo"}
        assert "T21:00" in result(tools, "convert_time", time="12:00", **zones).text
        assert result(tools, "get_current_time", timezone="Nowhere").error


@pytest.mark.slow
def test_the_reference_git_server(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "new.txt").touch()
    with reference_server("git", "--repository", tmp_path) as tools:
        gated = {tool.name: tool.needs_approval for tool in tools}
        assert gated["git_commit"] and not gated["git_status"]
        assert "new.txt" in result(tools, "git_status", repo_path=str(tmp_path)).text


@pytest.mark.slow
def test_the_reference_filesystem_server(tmp_path):
    path = str(tmp_path / "笔记.txt")
    with reference_server("filesystem", tmp_path) as tools:
        write = Call("write_file", {"path": path, "content": "你好"})
        run = run_with_calls(tools, write, Call("read_text_file", {"path": path}))
    assert [event.tool for event in of_kind(run, "approval")] == ["write_file"]
    assert of_kind(run, "observation")[-1].text == "你好"
