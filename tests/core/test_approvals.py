import itertools
import json
import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path

import pytest

from agentkit import Call, Run, tool
from agentkit.core.errors import OutcomeUnknown
from agentkit.models import Scripted
from agentkit.patterns import function_calling, hitl, react
from agentkit.toolsets import tools_named
from tests.endpoint import call, calls, refusal
from tests.helpers import SpyTools, act, finish, kinds, of_kind, text_sent_in

THREE_CALLS = [Call("refund", {"amount": 5}), Call("order", {"id": 7}), Call("email", {"to": "a"})]


def waiting_refund(*later):
    spy = SpyTools()
    model = Scripted([act("refund", amount=5), *later])
    return spy, model, Run(react, "task", spy.tools, model).finish()


@pytest.mark.parametrize("order", list(itertools.permutations(["refund", "email"])))
def test_safe_calls_run_at_once_and_gated_ones_are_decided_in_any_order(order):
    spy, model = SpyTools(), Scripted([THREE_CALLS, "Done."])
    run = Run(hitl, "task", spy.tools, model).finish()
    assert (run.status, run.answer, spy.ran) == ("waiting", None, [("order", 7)])
    ids = {pending.tool: pending.id for pending in run.pending}
    for name in order:
        assert run.status == "waiting"
        run.approve(ids[name]) if name == "email" else run.reject(ids[name], "Too late.")
        run.finish()
        assert (("email", "a") in spy.ran) == (order.index(name) >= order.index("email"))
    assert (run.answer, spy.ran) == ("Done.", [("order", 7), ("email", "a")])
    *_, asked, refund, looked_up, emailed = model.requests[-1].messages
    assert [made["id"] for made in asked["tool_calls"]] == [
        result["tool_call_id"] for result in (refund, looked_up, emailed)
    ]
    assert "Too late." in refund["content"]
    assert emailed["content"] == "sent to a"


def test_a_decision_made_while_iterating_is_acted_on_in_the_same_loop():
    spy = SpyTools()
    run = Run(hitl, "task", spy.tools, Scripted([THREE_CALLS, "Done."]))
    for _ in run:
        if len(run.pending) == 2:
            for pending in run.pending:
                run.approve(pending.id)
    assert (run.answer, len(spy.ran)) == ("Done.", 3)


def test_edited_arguments_are_checked_run_and_told_to_the_model():
    spy, model, run = waiting_refund(finish("ok"))
    id = run.pending[0].id
    with pytest.raises(ValueError, match="amount"):
        run.approve(id, {"amount": "lots"})
    for unusable in (Decimal(3), True):
        with pytest.raises(ValueError, match="cannot be used"):
            run.approve(id, {"amount": unusable})
    assert run.status == "waiting"
    run.approve(id, {"amount": 3})
    run.finish()
    assert spy.ran == [("refund", 3)]
    assert 'changed the arguments to {"amount": 3}' in text_sent_in(model.requests[-1])
    assert of_kind(run, "action")[0].args == {"amount": 5}


def test_nobody_is_asked_about_a_call_that_could_not_run():
    run = Run(
        react, "task", SpyTools().tools, Scripted([act("refund", amount="all"), finish("no")])
    )
    assert "approval" not in kinds(run.finish())


def test_a_decision_is_final_and_an_unknown_id_is_named():
    _, _, run = waiting_refund()
    id = run.pending[0].id
    run.reject(id)
    with pytest.raises(ValueError, match="already decided"):
        run.approve(id)
    with pytest.raises(ValueError, match="'nope'"):
        run.approve("nope")


def test_approving_twice_and_a_failed_model_call_repeat_only_the_model_call(endpoint):
    spy = SpyTools()
    endpoint.replies = [
        calls(call("refund", '{"amount": 5}')),
        *[refusal(500, "oops")] * 3,
        "Done.",
    ]
    run = Run(hitl, "task", spy.tools).finish()
    id = run.pending[0].id
    run.approve(id)
    run.approve(id)
    assert run.finish().status == "failed"
    run.approve(id)
    run.save("run.json")
    assert Run.load("run.json", spy.tools).finish().answer == "Done."
    assert spy.ran == [("refund", 5)]


def test_a_fork_before_the_pause_asks_again_and_leaves_the_first_run_alone():
    spy, _, run = waiting_refund(finish("ok"))
    run.approve(run.pending[0].id)
    before = run.finish().to_saved().to_json()
    for kind in ("action", "approval"):
        other = run.fork(of_kind(run, kind)[0].seq, act("refund", amount=500)).finish()
        assert [pending.args for pending in other.pending] == [{"amount": 500}]
    assert run.rewind(of_kind(run, "approval")[0].seq).finish().status == "waiting"
    assert (spy.ran, run.to_saved().to_json()) == ([("refund", 5)], before)


def test_a_fork_inherits_an_approval_only_with_its_result():
    spy = SpyTools()
    run = Run(hitl, "task", spy.tools, Scripted([THREE_CALLS, "Done.", "Again."])).finish()
    for pending in run.pending:
        run.approve(pending.id)
    refunded = next(e for e in of_kind(run.finish(), "observation") if e.tool == "refund")
    other = run.fork(refunded.seq, "the bank said no").finish()
    assert [pending.tool for pending in other.pending] == ["email"]
    assert len(spy.ran) == 3


def test_an_approval_does_not_pass_for_other_arguments():
    def pay(task, tools, to="ann"):
        return (yield Call("email", {"to": to}))

    spy = SpyTools()
    run = Run(pay, "task", spy.tools, Scripted([])).finish()
    run.approve(run.pending[0].id)
    run.save("run.json")
    changed = Run.load("run.json", spy.tools, pattern=pay, to="eve").finish()
    assert changed.stop_reason == "mismatch"
    assert "«ann»" in changed.events[-1].text
    assert [pending.args for pending in changed.go_live().finish().pending] == [{"to": "eve"}]
    assert spy.ran == []


def test_a_run_is_decided_in_another_process_with_no_input():
    script = Scripted([Call("refund", {"order": 7, "amount": 5})])
    Run(hitl, "task", tools_named(["refund"]), script).finish().save("run.json")
    code = """
from agentkit import Run
from agentkit.models import Scripted
run = Run.load("run.json", model=Scripted(["Done."]))
assert run.finish().status == "waiting"
run.approve(run.pending[0].id)
run.finish().save("run.json")
"""
    subprocess.run([sys.executable, "-c", code], check=True, stdin=subprocess.DEVNULL)
    assert Run.load("run.json").state == {"refunded": {"7": 5}}
    assert json.loads(Path("run.json").read_bytes())["state"] == {}


@pytest.mark.parametrize("repeatable", [True, False])
def test_after_an_interrupt_only_a_repeatable_tool_runs_again_unasked(repeatable):
    ran = []

    @tool(repeatable=repeatable)
    def wire() -> str:
        ran.append("wire")
        if len(ran) == 1:
            raise KeyboardInterrupt
        return "sent"

    run = Run(react, "task", [wire], Scripted([act("wire"), finish("ok")]))
    with pytest.raises(KeyboardInterrupt):
        run.finish()
    assert (run.status, run.stop_reason) == ("failed", "interrupted")
    run.finish()
    if not repeatable:
        assert len(ran) == 1
        assert "outcome is unknown" in run.pending[0].reason
        run.approve(run.pending[0].id)
    assert (run.finish().answer, len(ran)) == ("ok", 2)


@pytest.mark.parametrize(
    ("repeatable", "status", "times"), [(True, "done", 2), (False, "waiting", 1)]
)
def test_after_a_time_out_only_a_repeatable_tool_runs_again_unasked(repeatable, status, times):
    release, ran = threading.Event(), []

    @tool(repeatable=repeatable, timeout=0.2)
    def wire(note: str = "") -> str:
        ran.append("wire")
        return str(release.wait(10))

    script = Scripted([Call("wire", {}), Call("wire", {"note": ""}), "No luck."])
    run = Run(function_calling, "task", [wire], script).finish()
    release.set()
    assert "timed out" in of_kind(run, "observation")[0].text
    assert (run.status, len(ran)) == (status, times)


def test_a_pattern_is_told_when_a_calls_outcome_is_unknown():
    @tool
    def pay() -> str:
        """Pay the bill."""
        raise OutcomeUnknown("The connection broke.")

    def pattern(task, tools):
        result = yield Call("pay", {})
        return f"unknown: {result.outcome_unknown}"

    assert Run(pattern, "task", [pay], Scripted([])).finish().answer == "unknown: True"
