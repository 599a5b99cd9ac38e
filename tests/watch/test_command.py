"""`agentkit watch`, as a real process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from agentkit import Run
from agentkit.lessons.course import NOTEBOOKS
from tests.cli.test_cli import COMMAND, agentkit, events
from tests.daemons import eventually, has_ended
from tests.endpoint import call, calls
from tests.helpers import need
from tests.page.conftest import Tab
from tests.watch.helpers import AGENT, ran

ON_ANTHROPIC = str(Path(__file__).with_name("anthropic_frameworks.py"))
FRAMEWORKS = [[str(file)] for file in sorted(NOTEBOOKS.glob("frameworks/*.py"))]
FRAMEWORKS += [[ON_ANTHROPIC, "pydantic-ai"], [ON_ANTHROPIC, "langchain"]]


@pytest.fixture
def payer(endpoint):
    def reply(body):
        is_done = body["messages"][-1]["role"] == "tool"
        return "Paid." if is_done else calls(call("pay", '{"amount": 5}'))

    endpoint.always = reply


def test_json_save_and_replay(payer):
    status, out, err = agentkit("watch", "--json", "--save", "a.json", "--", *AGENT, STATUS="7")
    assert [event["kind"] for event in events(out)] == ["action", "observation", "text", "error"]
    assert status == 7 and "Paid." in err and "exit status 7" in err

    replay = ["watch", "--replay", "a.json", "--json", "--", *AGENT]
    status, out, _ = agentkit(*replay, OPENAI_BASE_URL="", OPENAI_API_KEY="")
    assert (status, events(out)[-1]["text"], events(out)[-1]["source"]) == (0, "Paid.", "recorded")
    status, _, err = agentkit(*replay, TASK="Pay the rent.")
    assert status == 1 and "Pay the «bill»." in err and "Pay the «rent»." in err


def test_the_real_key_stays_with_us_and_silence_is_reported(endpoint):
    program = [sys.executable, "-c", "import os; print(dict(os.environ))"]
    status, out, err = agentkit("watch", "--json", "--", *program, MY_COPY=endpoint.key)
    assert endpoint.key not in err and "sk-watch-" in err
    assert (status, events(out)[0]["stop_reason"]) == (0, "no_requests")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Name the program"),
        (["--json", "--", "no-such-program-here"], "no program"),
        (["--replay", "none.json", "--", *AGENT], "none.json"),
        (["--json", "--model", "you", "--", *AGENT], "only on the page"),
        (["--json", "--save", "no/where.json", "--", *AGENT], "cannot be written"),
    ],
)
def test_wrong_usage(words, cause):
    status, _, err = agentkit("watch", *words)
    assert status == 2 and cause in err


@pytest.mark.skipif(os.name == "nt", reason="signals")
def test_on_the_page_a_class_follows_and_ctrl_c_ends_both(payer):
    words = ["watch", "--no-browser", "--class", "--save", "a.json", "--break", "tool:pay"]
    with subprocess.Popen(
        [*COMMAND, *words, "--", *AGENT],
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs inherit an order to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as ours:
        try:
            code, url = (ours.stderr.readline().split()[-1] for _ in range(2))
            teacher, student = Tab(url), Tab(f"{url.partition('/?')[0]}/?code={code}")
            teacher.press("finish")
            teacher.sees("Its client gives up")
            student.sees("pay(amount=5)")
            student.press("take_a_copy")
            student.press("finish")
            student.sees("viewing only")
            assert ran() == []
            ours.send_signal(signal.SIGINT)
            assert ours.wait(30) == 1
        finally:
            ours.kill()
    eventually(lambda: not psutil.pid_exists(int(Path("pid.txt").read_text("utf-8"))))
    assert Run.load("a.json").events[0].tool == "pay"


@pytest.mark.slow
@pytest.mark.parametrize("program", FRAMEWORKS, ids=lambda program: Path(program[-1]).stem)
def test_a_framework_runs_unmodified_and_replays(endpoint, program):
    need(python := os.environ.get("FRAMEWORKS_PYTHON"), "FRAMEWORKS_PYTHON is not set")

    def reply(body):
        has_result = "14 crowns" in str(body["messages"][-1])
        if "tools" in body:
            return (
                "It is 14." if has_result else calls(call("ticket_price", '{"passenger": "adult"}'))
            )
        code = "final_answer('It is 14.')" if has_result else "print(ticket_price('adult'))"
        return f"Thought: On.\n<code>\n{code}\n"

    endpoint.always = reply
    status, out, err = agentkit("watch", "--json", "--save", "a.json", "--", python, *program)
    assert status == 0 and "\nIt is 14.\n" in f"\n{err}"
    (result,) = (event for event in events(out) if event["kind"] == "observation")
    assert "14 crowns" in result["text"] and {event["scope"] for event in events(out)} == {"main"}
    assert agentkit("watch", "--replay", "a.json", "--", python, *program)[0] == 0


def test_a_replay_that_replayed_nothing_fails():
    silent = [sys.executable, "-c", "print('I asked my own provider.')"]
    assert (
        agentkit("watch", "--json", "--model", "recorded", "--save", "a.json", "--", *silent)[0]
        == 0
    )
    status, _, err = agentkit("watch", "--replay", "a.json", "--", *silent)
    assert status == 1 and "Nothing was replayed" in err


def test_a_mistyped_script_leaves_a_good_file_alone(payer):
    agentkit("watch", "--json", "--save", "a.json", "--", *AGENT)
    good = Path("a.json").read_bytes()
    _, _, err = agentkit("watch", "--json", "--save", "a.json", "--", sys.executable, "agnet.py")
    assert Path("a.json").read_bytes() == good and "left as it was" in err


@pytest.mark.skipif(os.name == "nt", reason="signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
def test_a_closed_terminal_keeps_the_run_and_ends_the_program(endpoint, name):
    endpoint.replies = [calls(call("pay", '{"amount": 5}'))]
    endpoint.always = lambda body: endpoint.closing.wait(60) and "Too late."
    command = [*COMMAND, "watch", "--json", "--save", "a.json", "--", *AGENT]
    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # even under nohup
    ) as ours:
        try:
            eventually(lambda: len(endpoint.bodies) == 2)
            ours.send_signal(getattr(signal, name))
            ours.wait(30)
        finally:
            ours.kill()
    eventually(lambda: has_ended(int(Path("pid.txt").read_text("utf-8"))))
    assert [event.kind for event in Run.load("a.json").events][:2] == ["action", "observation"]


def test_another_providers_key_is_neither_shown_nor_stored(payer):
    key = "gsk-0123456789abcdefghij"
    words = ["watch", "--json", "--save", "a.json", "--", *AGENT]
    status, out, err = agentkit(*words, GROQ_API_KEY=key, TASK=f"Pay with {key}.")
    stored = Path("a.json").read_text("utf-8")
    assert status == 0 and "Pay with " in stored and key not in stored + out + err
