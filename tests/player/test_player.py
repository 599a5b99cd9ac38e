import threading

import pytest

from agentkit import Call, Run
from agentkit.flows import Flow
from agentkit.models import Scripted
from agentkit.player import Player, panes
from agentkit.run.examples import examples_of
from agentkit.widgets import Stepper, approval
from tests.endpoint import Raw, delta, refusal, sse
from tests.helpers import SpyTools, act, finish, kinds


def when_idle(player):
    assert player.presses.wait(30)
    return player


def test_back_runs_nothing_again():
    spy = SpyTools()
    script = Scripted([act("stamp", text="x"), finish("ok")])
    player = Player(Run("react", "task", spy.tools, script))
    player.finish()
    when_idle(player)
    for _ in range(9):
        player.back()
    assert when_idle(player).run.events == []
    player.step()
    assert kinds(when_idle(player).run) == ["thought"]
    player.finish()
    assert (when_idle(player).run.answer, spy.ran) == ("ok", [("stamp", "x")])
    assert len(player.run_list.runs) == 1


def test_deciding_otherwise_after_back_starts_a_fork():
    script = Scripted([act("refund", amount=5), finish("paid"), finish("not paid")])
    player = Player(Run("react", "task", SpyTools().tools, script))
    player.finish()
    id = when_idle(player).run.pending[0].id
    player.approve(id)
    when_idle(player)
    for _ in range(3):
        player.back()
    player.reject(id, "No.")
    when_idle(player).finish()
    assert [listed.run.answer for listed in when_idle(player).run_list.runs] == ["paid", "not paid"]


def test_a_students_mistake_is_shown():
    def broken(task, tools):
        yield 1 / 0

    player = Player(Run(broken, "task", [], Scripted([])))
    player.step()
    assert "ZeroDivisionError" in panes.activity(when_idle(player))


def test_pause_holds_before_the_next_event():
    spy, changed = SpyTools(), threading.Event()
    player = Player(Run("react", "t", spy.tools, Scripted([act("stamp", text="x")])), changed.set)
    player.play(pace=600)
    assert changed.wait(30)
    player.pause()
    assert (kinds(when_idle(player).run), spy.ran) == (["thought"], [])


def test_stop_hangs_up_on_the_model_and_the_run_can_go_on(endpoint):
    began, hung_up = threading.Event(), threading.Event()

    def endless():
        try:
            while not hung_up.wait(0.02):
                yield sse(delta(content="la "))
        finally:
            hung_up.set()

    endpoint.replies = [Raw(endless(), content_type="text/event-stream"), finish("ok")]
    player = Player(Run("react", "task"), lambda: "la la" in panes.trace(player) and began.set())
    player.finish()
    assert began.wait(30)
    player.stop()
    assert when_idle(player).run.stop_reason == "interrupted"
    endpoint.replies[:] = [finish("ok")]
    assert hung_up.wait(30)
    assert len(endpoint.bodies) == 1
    player.finish()
    assert when_idle(player).run.answer == "ok"


def test_the_user_decides_on_a_rivals_calls_too():
    spy = SpyTools()
    player = Player(Run("no_tools", "task", [], Scripted(["guess"])))
    player.compare_with(
        Run("react", "task", spy.tools, Scripted([act("refund", amount=5), finish("paid")])), "x"
    )
    player.finish()
    player.approve(when_idle(player).run_list.asking.pending[0].id)
    assert [run.answer for run in when_idle(player).run_list.in_view] == ["guess", "paid"]


def test_follow_ups_branch_and_remember_only_their_own_history():
    def echo(messages):
        return "+".join(m["content"] for m in messages if m["role"] == "user")

    player = Player(Run("no_tools", "a", [], Scripted(echo)))
    player.finish()
    for task, after in [("b", 0), ("c", 1), ("d", 0)]:
        when_idle(player).follow_up(task, after)
    assert [listed.run.answer for listed in when_idle(player).run_list.runs] == [
        "a",
        "a+b",
        "a+b+c",
        "a+d",
    ]
    assert panes.tree(player).count('class="ak-box') == 8


def test_a_follow_up_keeps_the_tools_state_and_works_for_flows():
    run = examples_of("hitl")[0].start().finish()
    with pytest.raises(ValueError, match="Finish this run first"):
        run.follow_up("And?")
    run.approve(run.pending[0].id)
    assert run.finish().follow_up("And?").state == run.state != {}
    flow = Run(Flow.load("look_up"), "first", model=Scripted(lambda _: "ok")).finish()
    assert flow.follow_up("second").finish().variables["start"]["task"] == "second"


def test_stop_does_not_wait_for_a_retry_or_for_a_silent_server(endpoint):
    never = threading.Event()

    def silent():
        yield sse(delta(content="Hm"))
        never.wait(600)

    busy = refusal(429, "slow down")
    busy.headers["Retry-After"] = "100"
    for reply in (busy, Raw(silent(), content_type="text/event-stream")):
        endpoint.replies = [reply]
        asked = len(endpoint.bodies)
        player = Player(Run("react", "task"))
        player.step()
        while len(endpoint.bodies) == asked:
            assert not player.presses.wait(0.05)
        player.presses.wait(0.2)
        player.stop()
        assert when_idle(player).run.stop_reason == "interrupted"
    never.set()


def two_refunds(spy):
    replies = [Call("refund", {"amount": 50}), Call("refund", {"amount": 60}), "Done."]
    return Run("function_calling", "task", spy.tools, Scripted(replies)).finish()


def test_a_second_press_decides_neither_the_next_call_nor_another_runs():
    spy = SpyTools()
    player = Player(two_refunds(spy))
    player.compare_with(two_refunds(spy), "rival")
    (question,) = when_idle(player).run_list.questions
    player.approve(question)
    player.approve(question)
    player.finish()
    player.approve(question)
    assert (when_idle(player).presses.problem, spy.ran) == ("", [("refund", 50)])


def test_the_steppers_press_belongs_to_the_question_on_show(monkeypatch):
    monkeypatch.setattr(approval, "DOUBLE_CLICK_SECONDS", 0)
    spy = SpyTools()
    stepper = Stepper(two_refunds(spy))
    assert stepper.approval.args.value == '{"amount": 50}'
    stepper.approval.args.value = '{"amount": 5}'
    stepper.approval.reason.value = "For the first."
    approve = stepper.buttons["Approve"]
    approve.click()
    when_idle(stepper.player).finish()
    when_idle(stepper.player)
    stepper.buttons["Pause"].click()
    approve.click()  # a browser on slow wifi still shows this one
    when_idle(stepper.player)
    assert spy.ran == [("refund", 5)]
    assert (stepper.approval.args.value, stepper.approval.reason.value) == ('{"amount": 60}', "")

    monkeypatch.setattr(approval, "DOUBLE_CLICK_SECONDS", 600)
    stepper.buttons["Approve"].click()  # the second half of a double click
    assert when_idle(stepper.player).run.pending[0].args == {"amount": 60}
