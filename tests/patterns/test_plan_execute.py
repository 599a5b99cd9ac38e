import json
import threading

import pytest

from agentkit import Run, tool
from agentkit.core import Reply
from agentkit.models import Scripted
from agentkit.patterns import plan_execute
from tests.endpoint import refusal
from tests.helpers import SpyTools, act, finish, of_kind, text_sent_in, verdict


def tasks(**orders):
    return json.dumps({"tasks": [{"instruction": text, "order": n} for text, n in orders.items()]})


def team(plans, worker=lambda job, messages: finish(f"{job}!"), verdicts=(True,), snapshot="tiny"):
    """A script for all the roles, told apart by their prompts."""
    plans, verdicts = iter(plans), iter(verdicts)

    def script(messages):
        prompt = messages[0]["content"]
        if "planner" in prompt:
            return next(plans)
        if "critic" in prompt:
            return verdict(next(verdicts), "Add the date.")
        if "Compress" in prompt:
            return snapshot
        if "from a report" in prompt:
            return "Summary."
        return worker(messages[1]["content"].splitlines()[-1], messages)

    return script


def uses(name, **args):
    return lambda job, messages: finish(f"{job}!") if len(messages) > 2 else act(name, **args)


def asked(model, purpose):
    return [text_sent_in(request) for request in model.requests if request.purpose == purpose]


def statuses(run):
    return [step["status"] for step in of_kind(run, "plan")[-1].steps]


@pytest.mark.parametrize(("options", "at_once"), [({}, 4), ({"max_parallel": 2}, 2)])
def test_tasks_of_one_order_really_run_together_up_to_the_limit(options, at_once):
    together = threading.Barrier(at_once)

    @tool
    def meet() -> str:
        together.wait(10)
        return "met"

    model = Scripted(team([tasks(**dict.fromkeys("ABCDEFGH", 1))], uses("meet")))
    run = Run(plan_execute, "task", [meet], model, **options).finish()
    assert [event.text for event in of_kind(run, "observation")] == ["met"] * 8
    running = [[s["status"] for s in plan.steps].count("running") for plan in of_kind(run, "plan")]
    assert max(running) == at_once


def test_live_model_calls_overlap_too(endpoint):
    together = threading.Barrier(3)
    script = team([tasks(A=1, B=1, C=1)], lambda job, messages: finish(f"{job}{together.wait(10)}"))
    endpoint.always = lambda body: script(body["messages"])
    assert statuses(Run(plan_execute, "task", []).finish()) == ["done"] * 3


def test_orders_run_in_turn_and_see_earlier_results_but_not_their_neighbours():
    model = Scripted(team([tasks(Last=7, One=1, Two=1)]))
    run = Run(plan_execute, "task", [], model).finish()
    one, two, last = asked(model, "")
    assert "One!" not in one + two
    assert "- One [done] One!\n- Two [done] Two!\n\nLast" in last
    assert (run.answer, run.stop_reason) == ("Summary.", "finished")


def test_a_failed_critique_is_fed_to_the_next_round():
    model = Scripted(team([tasks(A=1), tasks(B=1)], verdicts=[False, True]))
    run = Run(plan_execute, "task", [], model).finish()
    assert all(part in asked(model, "planner")[1] for part in ("A!", "Add the date."))
    assert (of_kind(run, "compression"), run.stop_reason) == ([], "finished")


def test_a_long_context_is_compressed_with_its_sizes_shown():
    model = Scripted(team([tasks(A=1), tasks(B=1)], verdicts=[False, True]))
    run = Run(plan_execute, "task", [], model, context_char_limit=20).finish()
    (compression,) = of_kind(run, "compression")
    assert (compression.before, compression.after) == (47, 4)
    assert "47 → 4 characters" in run._repr_html_()
    assert asked(model, "planner")[1].endswith("Known so far:\n- tiny\n\ntask")


@pytest.mark.parametrize("snapshot", ["", "long " * 50, Reply("tin", cut_off=True)])
def test_a_useless_snapshot_loses_nothing(snapshot):
    model = Scripted(team([tasks(A=1), tasks(B=1)], verdicts=[False, True], snapshot=snapshot))
    Run(plan_execute, "task", [], model, context_char_limit=20).finish()
    assert "A!" in asked(model, "planner")[1]


@pytest.mark.parametrize(
    "plan", [tasks(), tasks(**{" ": 1}), '{"tasks": [{"instruction": null}]}', "no"]
)
def test_a_plan_with_no_valid_task_leads_to_the_summary(plan):
    run = Run(plan_execute, "task", [], Scripted(team([plan] * 3))).finish()
    assert (run.answer, run.stop_reason, of_kind(run, "critique")) == ("Summary.", "no_tasks", [])


def test_max_rounds_leads_to_the_summary():
    model = Scripted(team([tasks(A=1)] * 9, verdicts=[False] * 9))
    run = Run(plan_execute, "task", [], model, max_rounds=2).finish()
    assert (run.answer, run.stop_reason, len(asked(model, "planner"))) == (
        "Summary.",
        "max_rounds",
        2,
    )


def test_a_worker_is_retried_and_one_that_keeps_failing_stops_no_other():
    def worker(job, messages):
        recovers = job == "Flaky" and "earlier try" in messages[1]["content"]
        return finish("ok") if recovers or job == "Good" else "gibberish"

    run = Run(
        plan_execute, "task", [], Scripted(team([tasks(Flaky=1, Bad=1, Good=1)], worker))
    ).finish()
    assert (statuses(run), len(of_kind(run, "retry"))) == (["done", "failed", "done"], 2)


@pytest.mark.parametrize(
    ("call", "status"),
    [({"name": "order", "id": 1}, "done"), ({"name": "stamp", "text": "x"}, "waiting")],
)
def test_a_retry_repeats_only_repeatable_tools(call, status):
    spy, model = SpyTools(), Scripted(team([tasks(A=1)], lambda job, messages: act(**call)))
    run = Run(plan_execute, "task", spy.tools, model, max_steps=1).finish()
    assert (run.status, len(spy.ran)) == (status, 2 if status == "done" else 1)


def test_the_gate_holds_inside_a_worker_while_the_others_go_on():
    def worker(job, messages):
        return (uses("refund", amount=5) if job == "Pay" else uses("order", id=1))(job, messages)

    spy, model = SpyTools(), Scripted(team([tasks(Pay=1, Look=1)], worker))
    run = Run(plan_execute, "task", spy.tools, model, max_parallel=1).finish()
    assert (run.status, statuses(run), spy.ran) == ("waiting", ["running", "done"], [("order", 1)])
    run.approve(run.pending[0].id)
    assert (run.finish().answer, spy.ran[1:]) == ("Summary.", [("refund", 5)])


def test_when_every_worker_fails_at_once_one_resume_is_enough(endpoint):
    works = threading.Event()
    script = team(
        [tasks(A=1, B=1, C=1)], lambda *_: finish("ok") if works.is_set() else refusal(401, "no")
    )
    endpoint.always = lambda body: script(body["messages"])
    run = Run(plan_execute, "task", []).finish()
    assert run.status == "failed"
    works.set()
    assert (run.finish().answer, len(of_kind(run, "error"))) == ("Summary.", 1)


def test_one_bad_task_does_not_cost_the_good_ones():
    plan = '{"tasks": [{"instruction": "A", "order": "1"}, "B", null, 7]}'
    assert statuses(Run(plan_execute, "task", [], Scripted(team([plan]))).finish()) == ["done"] * 2


def test_a_fork_in_the_middle_of_another_workers_call_does_not_repeat_it():
    def worker(job, messages):
        return (uses("order", id=1) if job == "A" else uses("stamp", text="x"))(job, messages)

    spy, script = SpyTools(), team([tasks(A=1, B=1)], worker, verdicts=[True, True])
    run = Run(plan_execute, "task", spy.tools, Scripted(script)).finish()
    seq = of_kind(run, "observation")[0].seq
    assert run.fork(seq, "lost").finish().status == "done"
    assert [call.tool for call in run.rewind(seq).finish().pending] == ["stamp"]
    assert spy.ran.count(("stamp", "x")) == 1
