import json

from agentkit import Run
from agentkit.models import Scripted
from agentkit.patterns import plan_execute_replan
from tests.helpers import SpyTools, act, finish, of_kind, text_sent_in

KEEP = json.dumps({"need_replan": False, "reason": "Fine.", "new_steps": ["ignored"]})


def plan(*steps):
    return json.dumps({"steps": steps})


def replan(*steps):
    return json.dumps({"need_replan": True, "reason": "Better so.", "new_steps": steps})


def play(*script, **options):
    spy, model = SpyTools(), Scripted(script)
    return Run(plan_execute_replan, "the task", spy.tools, model, **options).finish(), model, spy


def last_plan(run):
    return [(step["text"], step["status"]) for step in of_kind(run, "plan")[-1].steps]


def test_each_step_has_its_own_history_and_sees_only_earlier_results():
    run, model, _ = play(
        plan("A", "B"), act("order", id=7), finish("a!"), KEEP, finish("b!"), KEEP, "End."
    )
    assert [[step["status"] for step in event.steps] for event in of_kind(run, "plan")] == [
        ["waiting", "waiting"], ["running", "waiting"], ["done", "waiting"],
        ["done", "running"], ["done", "done"],
    ]  # fmt: skip
    second_step = text_sent_in(model.requests[4])
    assert "the task" in second_step
    assert "A [done] a!" in second_step
    assert "cost 40" not in second_step
    assert "B [done] b!" in text_sent_in(model.requests[-1])
    assert (run.answer, run.stop_reason) == ("End.", "finished")


def test_a_replan_replaces_only_what_remains_and_is_counted():
    run, _, _ = play(
        plan("A", "B"),
        finish("a"),
        replan("C"),
        finish("c"),
        replan("D"),
        finish("d"),
        KEEP,
        "End.",
    )
    assert last_plan(run) == [("A", "done"), ("B", "replaced"), ("C", "done"), ("D", "done")]
    assert of_kind(run, "plan")[-1].replans == 2


def test_a_replan_with_no_steps_ends_early():
    run, _, _ = play(plan("A", "B"), finish("a"), replan(), "End.")
    assert (last_plan(run), run.stop_reason) == ([("A", "done"), ("B", "replaced")], "finished")


def test_the_last_round_is_announced_and_its_tool_does_not_run():
    run, model, spy = play(
        plan("A"), act("order", id=1), act("order", id=2), KEEP, "End.", max_tool_rounds=2
    )
    assert ["last round" in text_sent_in(request) for request in model.requests[1:3]] == [
        False,
        True,
    ]
    assert (spy.ran, last_plan(run)) == ([("order", 1)], [("A", "partial")])
    assert "order 1 cost 40" in text_sent_in(model.requests[3])
    assert (run.stop_reason, of_kind(run, "error")) == ("finished", [])


def test_finishing_in_the_last_round_is_done_in_full():
    run, _, _ = play(plan("A"), finish("a"), KEEP, "End.", max_tool_rounds=1)
    assert last_plan(run) == [("A", "done")]


def test_at_max_steps_the_summarizer_gets_the_work_done_and_left():
    run, model, _ = play(plan("A", "B"), finish("a!"), KEEP, "Half.", max_steps=1)
    assert (run.answer, run.stop_reason) == ("Half.", "max_steps")
    assert "Work done:\n- A [done] a!\nWork left:\n- B\n" in text_sent_in(model.requests[-1])


def test_a_replanner_that_repeats_itself_is_stopped_and_the_results_are_kept():
    again = [finish("a1"), replan("Look it up"), finish("a2"), replan("look it up.")]
    run, model, _ = play(plan("Look it up"), *again, "Partial.", max_steps=50)
    assert (run.answer, run.stop_reason) == ("Partial.", "no_progress")
    assert all(result in text_sent_in(model.requests[-1]) for result in ("a1", "a2"))


def test_unreadable_replies_end_a_step_a_review_or_the_run_but_never_crash():
    assert play(*["no"] * 3)[0].stop_reason == "bad_format"
    run, _, _ = play(plan("A", "B"), *["no"] * 6, finish("b"), KEEP, "End.")
    assert last_plan(run) == [("A", "failed"), ("B", "done")]


def test_a_plan_can_be_changed_as_json_or_as_a_list():
    run, _, _ = play(plan("A"), finish("a"), KEEP, "End.")
    for text in (plan("X", "Y"), "1. X\n2. Y"):
        other = run.fork(of_kind(run, "plan")[-1].seq, text, model=Scripted([])).finish()
        assert last_plan(other) == [("X", "running"), ("Y", "waiting")]
    assert last_plan(run) == [("A", "done")]


def test_steps_that_differ_by_one_sign_are_progress():
    script = [finish("a"), replan("6*7"), finish("b"), replan("6-7"), finish("c"), KEEP]
    assert play(plan("6+7"), *script, "End.")[0].stop_reason == "finished"


def test_a_replan_that_forgets_its_steps_drops_nothing():
    run, _, _ = play(
        plan("A", "B"), finish("a"), '{"need_replan": true}', finish("b"), KEEP, "End."
    )
    assert last_plan(run) == [("A", "done"), ("B", "done")]
