"""The command. It is started as a real process wherever the process matters."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from agentkit import Run
from agentkit.cli import main
from agentkit.run.examples import EXAMPLES, examples_of
from tests.daemons import eventually, has_ended
from tests.endpoint import Endpoint, call, calls, refusal
from tests.helpers import act, finish, free_port

COMMAND = [sys.executable, "-m", "agentkit"]
OWN_FILE = '''
from agentkit import Ask, Call, tool

@tool
def shout(text: str) -> str:
    """Shout."""
    print("a stray print")
    return text.upper()

def mine(task, tools):
    return (yield Call("shout", {"text": task})).text
'''


def agentkit(*arguments, **environment):
    """Run the command as a process. Return its exit status, its output and its errors."""
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | environment
    done = subprocess.run(
        [*COMMAND, *arguments], capture_output=True, stdin=subprocess.DEVNULL, env=environment
    )
    out, err = (
        stream.decode(environment["PYTHONIOENCODING"]) for stream in (done.stdout, done.stderr)
    )
    assert "Traceback" not in err
    return done.returncode, out, err


def events(out):
    return [json.loads(line) for line in out.splitlines()]


def test_an_example_plays_with_no_key_and_says_that_it_is_recorded():
    status, out, _ = agentkit("run", "react", EXAMPLES[0].task, "--step")
    assert status == 0
    assert re.findall(r"^\d\. (\w+)", out, re.MULTILINE)[:3] == ["Thought", "Action", "Observation"]
    assert out.count("SmolLM3") == 1 and "model (recorded)" in out


def test_json_output_is_events_and_nothing_else_even_with_a_tool_that_prints(command):
    Path("my agent.py").write_text(OWN_FILE, "utf-8")
    status, out, err = command(
        "run", "my agent.py:mine", "hi", "--tools", "my agent.py:shout", "--json"
    )
    assert [(event["seq"], event["kind"]) for event in events(out)] == [
        (1, "action"),
        (2, "observation"),
        (3, "answer"),
    ]
    assert (status, events(out)[-1]["text"], err.strip()) == (0, "HI", "a stray print")


def test_docs_are_searched(command, endpoint):
    Path("my docs").mkdir()
    Path("my docs/库存.md").write_bytes("仓库里有四十二支铅笔。".encode("gbk"))
    endpoint.replies = [act("search", query="铅笔"), finish("42")]
    _, out, _ = command("run", "react", "多少铅笔？", "--docs", "my docs", "--json")
    assert "四十二支铅笔" in events(out)[2]["text"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["run", "reakt", "task"], "plan-execute-replan"),
        (["run", "react", " "], "empty"),
        (["run", "react", "task", "--tools", "abacus"], "no tool named 'abacus'"),
        (["run", "react", "task", "--docs", "nowhere"], "nowhere"),
        (["run", "react", "task", "--max-steps", "0"], "whole number"),
        (["run", "react", "task", "--model", "remote"], "OPENAI_API_KEY"),
        (["run", "react", "task", "--save", "."], "cannot be written"),
        (["run", "missing.py:mine", "task"], "no file"),
        (["run", "broken.py:mine", "task"], "broken.py, line 1"),
        (["resume", "missing.json"], "missing.json"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_the_cause(command, arguments, complaint):
    Path("broken.py").write_text("def mine(:", "utf-8")
    status, out, err = command(*arguments)
    assert (status, out, complaint in err) == (2, "", True), err


def test_a_failed_run_exits_with_1_and_is_kept_for_resuming(command, endpoint):
    endpoint.replies = [act("calculator", expression="6*7"), refusal(401, "no"), finish("42")]
    status, _, err = command("run", "react", "task")
    assert (status, "OPENAI_API_KEY" in err) == (1, True)
    status, out, _ = command("resume", re.search(r'resume "(.*)"', err)[1], "--json")
    assert (status, events(out)[-1]["text"], len(endpoint.bodies)) == (0, "42", 3)


@pytest.mark.parametrize("encoding", ["cp1252", "gbk", "ascii"])
def test_a_narrow_console_degrades_and_loses_nothing(endpoint, encoding):
    endpoint.always = finish("库存 ✅ café \x1b[2J")
    status, out, _ = agentkit(
        "run", "react", "task", "--save", "run.json", PYTHONIOENCODING=encoding
    )
    assert (status, "caf" in out, "\x1b" in out) == (0, True, False)
    _, out, _ = agentkit("resume", "run.json", "--json", PYTHONIOENCODING=encoding)
    assert events(out)[-1]["text"] == Run.load("run.json").answer == "库存 ✅ café \x1b[2J"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_is_one_sentence_and_the_run_resumes(command, endpoint):
    asked = threading.Event()
    endpoint.replies = [lambda body: asked.set() or endpoint.closing.wait(60), finish("42")]
    # A shell's background jobs inherit an order to ignore Ctrl-C.
    code = "import signal; signal.signal(2, signal.default_int_handler); import agentkit.__main__"
    program = [sys.executable, "-c", code, "run", "react", "task", "--save", "run.json"]
    with subprocess.Popen(
        program, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert asked.wait(60)
        process.send_signal(signal.SIGINT)
        err = process.communicate()[1]
    assert (process.returncode, "Ctrl-C" in err, "Traceback" in err) == (1, True, False)
    assert command("resume", "run.json")[0] == 0


def test_a_waiting_run_exits_with_3_and_is_decided_later_at_the_prompt(command, endpoint, typing):
    refunds = [
        call("refund", f'{{"order": {order}, "amount": 9}}', str(order)) for order in (7, 12, 15)
    ]
    endpoint.replies = [calls(*refunds), "Done."]
    assert command("run", "hitl", "task", "--tools", "refund", "--save", "run.json")[0] == 3
    typing("what?", "a", "e", "{oops", "e", '{"order": 12, "amount": 2}', "r", "Too late.")
    assert main(["resume", "run.json"]) == 0
    assert Run.load("run.json").state == {"refunded": {"7": 9, "12": 2}}
    assert "Too late." in endpoint.bodies[-1]["messages"][-1]["content"]


def test_on_a_miss_the_terminal_offers_a_download_or_to_be_the_model(typing, capsys):
    typing("m", "Action: calculator[6*7]", "", "Final Answer: 42", "")
    assert main(["run", "react", "A question that nobody has recorded"]) == 0
    out, err = capsys.readouterr()
    assert "Download SmolLM3" in err
    assert "[tool: calculator]\n   42" in out


@pytest.mark.parametrize("pattern", sorted({example.pattern for example in EXAMPLES}))
def test_every_pattern_is_stepped_in_the_terminal(pattern, typing, capsys):
    typing(*["a"] * 200)
    assert main(["run", pattern.replace("_", "-"), examples_of(pattern)[0].task, "--step"]) == 0
    assert ("[Enter]" in capsys.readouterr().err) == (pattern != "no_tools")  # it has one event


def test_a_crash_inside_a_tool_is_remembered(command, endpoint):
    code = "import os\ndef pay() -> str:\n    open('paid', 'a').write('x')\n    os._exit(9)\n"
    Path("bank.py").write_text(code, "utf-8")
    endpoint.replies = [act("pay")]
    assert agentkit("run", "react", "task", "--tools", "bank.py:pay", "--save", "run.json")[0] == 9
    status, out, _ = command("resume", "run.json", "--tools", "bank.py:pay")
    assert (status, "outcome is unknown" in out, Path("paid").read_text("utf-8")) == (3, True, "x")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--pattern", "own.py:plain"], "has no `yield`"),
        (["--pattern", "own.py:missing"], "no function named"),
        (["--pattern", "reakt"], "no pattern named"),
        (["--cap", "3"], "need --class or --public"),
    ],
)
def test_app_refuses_what_it_cannot_put_on_the_page(capsys, options, complaint):
    Path("own.py").write_text("def plain(task, tools):\n    return task\n", "utf-8")
    assert main(["app", "--no-browser", *options]) == 2
    assert complaint in capsys.readouterr().err


def test_app_calls_a_port_busy_only_if_it_is(command, monkeypatch):
    with Endpoint() as other_program:
        port = other_program.url.split(":")[2].split("/")[0]
        status, _, err = command("app", "--no-browser", "--port", port)
    assert (status, "port is in use" in err) == (2, True)

    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied", "reports")  # "port" is part of the name

    monkeypatch.setattr("agentkit.page.launch", refuse)
    assert command("app") == (1, "", "agentkit: reports cannot be used: Permission denied.\n")


def test_serve_names_a_folder_that_it_cannot_write_to(command, monkeypatch):
    Path("file").touch()  # root may write anywhere, but not inside a file
    monkeypatch.setenv("AGENTKIT_HOME", "file/home")
    status, _, err = command("serve")
    assert (status, "cannot be written" in err, err.count("\n")) == (2, True, 1)


def test_the_address_is_printed_whatever_gradio_is_told():
    port, environment = str(free_port()), os.environ | {"GRADIO_DEBUG": "1"}
    command = [*COMMAND, "app", "--no-browser", "--port", port]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True) as page:
        giving_up = threading.Timer(120, page.kill)
        giving_up.start()
        line = page.stdout.readline()
        giving_up.cancel()
        page.kill()
    assert line == f"The page: http://127.0.0.1:{port}\n"


def test_docs_names_what_it_passes_over():
    Path("notes").mkdir()
    Path("notes/a.txt").write_text("A walrus came.", "utf-8")
    Path("notes/slides.pptx").touch()
    _, _, err = agentkit("run", "react", "Who came?", "--docs", "notes", "--model", "you")
    assert err.count("slides.pptx (a type that cannot be read)") == 1


def test_a_script_that_is_being_recorded_ends_when_we_are_killed(endpoint):
    script = "import os, time\nopen('pid.txt', 'w').write(str(os.getpid()))\ntime.sleep(120)"
    Path("lesson.py").write_text(script, "utf-8")
    with subprocess.Popen([*COMMAND, "record", "lesson.py"]) as ours:
        try:
            eventually(Path("pid.txt").exists, 30)
            pid = int(eventually(lambda: Path("pid.txt").read_text("utf-8")))
            # The process that guards the script is started just after it.
            eventually(lambda: len(psutil.Process(ours.pid).children()) == 2, 30)
        finally:
            ours.kill()
    eventually(lambda: has_ended(pid), 20)
