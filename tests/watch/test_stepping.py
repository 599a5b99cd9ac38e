"""A real program, stepped."""

import sys
import time
from pathlib import Path

import psutil
import pytest

from agentkit import Run
from agentkit.models import Scripted
from agentkit.watch import watch
from tests.daemons import eventually
from tests.endpoint import call, calls
from tests.helpers import kinds, of_kind
from tests.watch.helpers import AGENT, pays, ran

PAY_9 = "Action: pay(amount=9)"


def test_a_reply_is_held_until_the_step_after_its_card():
    with watch(AGENT, Scripted(pays)) as run:
        assert next(run).args == {"amount": 5} and run.task == "Pay the bill."
        time.sleep(0.3)
        assert ran() == [] and "gives up after 60 s" in run.remark
        assert (next(run).text, ran()) == ("paid 5", ["5"])
        assert kinds(run.finish()) == ["action", "observation", "text", "answer"]
    assert (run.answer, run.exit_status, run.remark) == ("It says paid 5", 0, "")
    run.save("run.json")
    assert Run.load("run.json").answer == run.answer
    assert "agent.py" not in Path("run.json").read_text("utf-8")


def test_a_held_reply_is_edited_with_no_second_start():
    with watch(AGENT, Scripted(pays)) as run:
        edited = run.fork(next(run).seq, PAY_9).finish()
        assert (edited.answer, ran()) == ("It says paid 9", ["9"])
        assert edited.events[0].reply.source == "person" and run.watcher.current is edited
        assert run.finish().pending and ran() == [
            "9"
        ]  # the old one could go on only by a new start


def test_you_can_be_the_model():
    with watch(AGENT, "you") as run:
        run.finish().reply(PAY_9)
        run.finish().reply("Paid.")
        assert (run.finish().answer, ran()) == ("Paid.", ["9"])


@pytest.mark.parametrize("has_a_clock", [False, True])
def test_a_fork_asks_first_and_then_feeds_the_logged_replies(monkeypatch, has_a_clock):
    if has_a_clock:
        monkeypatch.setenv("CLOCK", "1")
    with watch(AGENT, model := Scripted(pays)) as run:
        fork = run.finish().fork(3, "Mine.").finish()
        assert "really run again" in fork.pending[0].reason and ran() == ["5"]
        with pytest.raises(ValueError, match="cannot be edited"):
            fork.approve(fork.pending[0].id, {"command": "something else"})
        fork.approve(fork.pending[0].id)
        assert (fork.finish().answer, ran(), len(model.requests)) == ("Mine.", ["5", "5"], 2)
        assert kinds(fork).count("action") == 1 and ("warning" in kinds(fork)) == has_a_clock
        again = fork.rewind(3).finish()
        assert again.pending and ran() == ["5", "5"]  # an approval does not pass to a fork


def test_a_changed_result_reaches_the_model_and_a_rejection_starts_nothing():
    with watch(AGENT, Scripted(pays)) as run:
        fork = run.finish().fork(2, "refused").finish()
        fork.reject(fork.pending[0].id)
        assert fork.finish().stop_reason == "rejected" and ran() == ["5"]
        fork.approve(fork.finish().pending[0].id)
        assert fork.finish().answer == "It says refused"
        fork.save("fork.json")
    with pytest.raises(ValueError, match="viewing only"):
        Run.load("fork.json").rewind(1).finish()


def test_a_clients_retry_does_not_ask_the_model_twice(monkeypatch):
    monkeypatch.setenv("PATIENCE", "0.3")
    with watch(AGENT, model := Scripted(pays)) as run:
        next(run)
        eventually(lambda: "stopped waiting" in run.remark)
        eventually(lambda: "gives up" in run.remark)
        eventually(lambda: "stopped waiting" in run.remark)
        assert (run.finish().answer, ran(), len(model.requests)) == ("It says paid 5", ["5"], 2)


def test_a_failed_model_can_be_replaced_while_the_program_waits():
    with watch(AGENT, "recorded") as run:
        assert run.finish().stop_reason == "no_recording"
        assert run.resume(Scripted(pays)).finish().answer == "It says paid 5"


def test_the_program_ends_with_us():
    with watch(AGENT, Scripted(pays)) as run:
        assert run.run_to("tool:pay").seq == 1
    assert not psutil.pid_exists(int(Path("pid.txt").read_text("utf-8"))) and ran() == []


TWO_CONVERSATIONS = """
from openai import OpenAI
chats = OpenAI().chat.completions
for bill in ("rent", "water"):
    messages = [{"role": "user", "content": bill}]
    tools = [{"type": "function", "function": {"name": "pay", "parameters": {}}}]
    asked = chats.create(model="m", messages=messages, tools=tools).choices[0].message
    messages += [asked, {"role": "tool", "tool_call_id": asked.tool_calls[0].id, "content": bill}]
    chats.create(model="m", messages=messages, tools=tools)
"""


def test_a_fork_changes_one_result_when_a_provider_reuses_its_call_ids(endpoint):
    def reply(body):
        last = body["messages"][-1]
        is_a_result = last["role"] == "tool"
        return f"Paid {last['content']}" if is_a_result else calls(call("pay", "{}", id="call_0"))

    endpoint.always = reply
    with watch([sys.executable, "-c", TWO_CONVERSATIONS]) as run:
        fork = run.fork(of_kind(run.finish(), "observation")[0].seq, "nothing").finish()
        fork.approve(fork.pending[0].id)
        texts = [event.text for event in of_kind(fork.finish(), "text")]
    assert texts == ["Paid nothing", "Paid water"]


def test_a_fork_with_another_model_answers_the_prompt_that_it_copied():
    with watch(AGENT, "you") as run:
        fork = run.finish().fork(1, model=Scripted(pays)).finish()
        fork.approve(fork.pending[0].id)
        assert fork.finish().answer == "It says paid 5"
