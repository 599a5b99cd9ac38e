"""An unsafe tool starts at most once for each decision that a person really made."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentkit import Call, Run, tool
from agentkit.models import Scripted
from agentkit.patterns import function_calling, hitl
from agentkit.storage.saved_run import SavedRun
from agentkit.views import bylines, wording
from tests.helpers import SpyTools, act, finish, of_kind

MOVES = ["step", "finish", "approve", "edit", "reject", "resend", "crash", "load", "rewind", "fork"]


def pays_three(messages):
    paid = sum(message["role"] == "tool" for message in messages)
    replies = {0: [Call("pay", {"amount": 1}), Call("pay", {"amount": 2})]}
    return replies.get(paid, Call("pay", {"amount": 3}) if paid < 3 else "Done.")


class Bank:
    def __init__(self):
        self.starts, self.will_crash = [], False

        @tool(needs_approval=True)
        def pay(amount: int) -> str:
            self.starts.append(amount)
            if self.will_crash:
                self.will_crash = False
                raise KeyboardInterrupt
            return "paid"

        self.tools = [pay]

    def go(self, move):
        with suppress(KeyboardInterrupt):
            move()


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.sampled_from([hitl, function_calling]),
    st.lists(st.tuples(st.sampled_from(MOVES), st.integers(0, 30)), min_size=8, max_size=40),
)
def test_whatever_is_retried_crashed_loaded_or_forked(pattern, moves):
    bank, consents = Bank(), []
    first = Run(pattern, "task", bank.tools, Scripted(pays_three)).finish()
    runs, requests = [first], [[]]  # for each run, every request that was ever sent to it
    for move, number in moves:
        which = number % len(runs)
        run, sent = runs[which], requests[which]
        call = run.pending[number % len(run.pending)] if run.pending else None
        if move in ("approve", "edit") and call:
            args = {"amount": 100 + number} if move == "edit" else None
            consents.append((args or call.args)["amount"])
            sent.append(lambda run, id=call.id, args=args: run.approve(id, args))
            sent[-1](run)
        elif move == "reject" and call:
            sent.append(lambda run, id=call.id: run.reject(id))
            sent[-1](run)
        elif move == "resend":
            for request in sent:
                request(run)
                bank.go(run.finish)
        elif move in ("step", "finish", "crash"):
            bank.will_crash = move == "crash"
            bank.go(run.resume().step if move == "step" else run.finish)
        elif move == "load":
            saved = SavedRun.from_text(run.to_saved().to_text(), "run")
            runs[which] = Run.load(saved, bank.tools, Scripted(pays_three))
        elif move in ("rewind", "fork"):
            event = run.events[-1 - number % min(len(run.events), 4)]
            text = "changed" if move == "fork" and event.kind == "observation" else None
            runs.append(run.fork(event.seq, text))
            requests.append([])
            bank.go(runs[-1].finish)
        for amount in set(bank.starts):
            assert bank.starts.count(amount) <= consents.count(amount)


def crashed():
    bank = Bank()
    run = Run(function_calling, "task", bank.tools, Scripted(pays_three)).finish()
    first = run.pending[0].id
    run.approve(first)
    bank.will_crash = True
    bank.go(run.finish)
    return bank, run.finish(), first


def test_the_question_after_a_crash_needs_an_answer_of_its_own():
    bank, run, first = crashed()
    run.approve(first)
    assert (run.finish().pending[0].id, bank.starts) == (f"{first}#2", [1])
    with pytest.raises(ValueError, match=f"already decided.*{first}#2"):
        run.reject(first)
    run.approve(run.pending[0].id)
    assert run.finish() and bank.starts == [1, 1]


def test_a_released_file_that_asks_twice_under_one_id_is_safe_too():
    bank, run, first = crashed()
    saved = run.to_saved()
    saved.entries[-1] = replace(saved.entries[-1], fields=saved.entries[-1].fields | {"id": first})
    loaded = Run.load(saved, bank.tools, Scripted(pays_three))
    loaded.approve(first)
    assert (loaded.finish().status, bank.starts) == ("waiting", [1])


@pytest.mark.parametrize(
    ("decide", "credit", "body"),
    [
        (lambda run, id: run.approve(id), "tool: refund, approved by a person", "refunded 50"),
        (
            lambda run, id: run.approve(id, {"amount": 5}, by="Ms Li"),
            "tool: refund, edited and approved by Ms Li",
            "refund(amount=5)\nrefunded 5",
        ),
        (lambda run, id: run.reject(id, by="Ms Li"), "rejected by Ms Li", "A person rejected"),
    ],
)
def test_the_trace_says_who_decided_and_what_ran(decide, credit, body):
    script = Scripted([act("refund", amount=50), finish("ok")])
    run = Run("react", "task", SpyTools().tools, script).finish()
    decide(run, run.pending[0].id)
    (result,) = of_kind(run.finish(), "observation")
    assert bylines.byline(result) == credit
    assert wording.body(result).startswith(body)
