import json
import math
import threading

import pytest

from agentkit import Ask, Budget, Call, Parallel, Prices, Run, tool
from agentkit.cli import main
from agentkit.core import PatternError, Reply
from agentkit.host.textfiles import FileError
from agentkit.models import ByRole, Scripted
from agentkit.player import live_offer
from agentkit.sessions import Store
from agentkit.tools.builtin.shop import refund
from agentkit.views.meter import meter
from tests.endpoint import delta, refusal, stream
from tests.helpers import SpyTools, act, finish, of_kind

PRICES = Prices(input=1000, output=2000)


def counted(text, **fields):
    return Reply(text, prompt_tokens=100, completion_tokens=10, seconds=2.0, **fields)


def three_steps():
    steps = [act("calculator", expression="1+1"), act("calculator", expression="2+2"), finish("4")]
    return Scripted([counted(step) for step in steps])


def ask(text):
    return (yield Ask(text)).text


def ask_side_by_side(task, tools):
    def two_more(number):
        return "".join((yield Parallel([ask(f"{number}a"), ask(f"{number}b")])))

    return "".join((yield Parallel([two_more(number) for number in range(4)])))


def test_usage_totals_calls_tokens_seconds_and_money():
    run = Run("react", "Add.", model=three_steps(), prices=PRICES).finish()
    usage = run.usage
    assert (usage.calls, usage.tool_calls, usage.is_estimate) == (3, 2, False)
    assert (usage.prompt_tokens, usage.completion_tokens, usage.tokens) == (300, 30, 330)
    assert usage.seconds == pytest.approx(6 + sum(e.seconds for e in of_kind(run, "observation")))
    assert usage.cost == pytest.approx(0.36)
    assert meter(usage).endswith("Cost 0.36")
    assert Run("react", "Add.", model=three_steps()).finish().usage.cost is None


@pytest.mark.parametrize(
    ("name", "limit"), [("calls", 2), ("tokens", 111), ("seconds", 3), ("cost", 0.2)]
)
def test_each_budget_stops_the_run_and_a_larger_one_lets_it_go_on(name, limit):
    model = three_steps()
    run = Run("react", "Add.", model=model, budget=Budget(**{name: limit}), prices=PRICES).finish()
    assert (run.status, run.stop_reason, len(model.requests)) == ("failed", f"max_{name}", 2)
    assert f"Budget({name}=" in run._repr_html_()
    assert run.finish().stop_reason == f"max_{name}"
    assert len(model.requests) == 2
    assert run.resume(budget=Budget(**{name: limit * 3})).finish().answer == "4"
    assert len(model.requests) == 3


def test_an_answer_that_was_paid_for_is_kept():
    assert Run("react", "Add.", model=three_steps(), budget=Budget(calls=3)).finish().answer == "4"


def test_raising_one_limit_keeps_the_others():
    run = Run("react", "Add.", model=three_steps(), budget=Budget(calls=1, tokens=200)).finish()
    assert run.resume(budget=Budget(calls=9)).finish().stop_reason == "max_tokens"
    assert run.resume(budget=Budget(tokens=math.inf)).finish().answer == "4"


@pytest.mark.parametrize("calls", [0, 1, 3, 7])
def test_parallel_branches_make_exactly_the_calls_allowed(endpoint, calls):
    endpoint.always = lambda body: body["messages"][0]["content"]
    run = Run(ask_side_by_side, "-", budget=Budget(calls=calls)).finish()
    assert (len(endpoint.bodies), run.usage.calls) == (calls, calls)
    assert [event.stop_reason for event in run.events] == ["max_calls"]
    run.save("run.json")
    loaded = Run.load("run.json", pattern=ask_side_by_side, budget=Budget(calls=8))
    assert loaded.finish().answer == "0a0b1a1b2a2b3a3b"
    assert len(endpoint.bodies) == 8


def test_a_slow_branch_is_logged_before_the_run_stops(endpoint):
    may_reply = threading.Event()

    @tool
    def release() -> str:
        """Let the slow reply come."""
        may_reply.set()
        return "released"

    def quick():
        yield Ask("quick")
        yield Call("release", {})
        return (yield from ask("one too many"))

    def pattern(task, tools):
        return (yield Parallel([quick(), ask("slow")]))

    def answer(body):
        if body["messages"][0]["content"] == "slow":
            may_reply.wait(30)
        return "ok"

    endpoint.always = answer
    run = Run(pattern, "-", [release], budget=Budget(tokens=10)).finish()
    assert (run.stop_reason, run.usage.calls, len(endpoint.bodies)) == ("max_tokens", 2, 2)


def test_a_waiting_approval_comes_before_the_budgets_error():
    def refund():
        return (yield Call("refund", {"amount": 5})).text

    def pattern(task, tools):
        return (yield Parallel([ask("a"), refund()]))

    spy = SpyTools()
    run = Run(pattern, "-", spy.tools, Scripted(["A"]), budget=Budget(calls=0)).finish()
    run.approve(run.pending[0].id)
    assert (run.finish().stop_reason, spy.ran) == ("max_calls", [("refund", 5)])
    assert run.resume(budget=Budget(calls=1)).finish().value == ["A", "refunded 5"]


def test_a_saved_run_a_fork_and_a_follow_up_keep_the_budget():
    run = Run("react", "Add.", model=three_steps(), budget=Budget(cost=0.1), prices=PRICES).finish()
    run.save("run.json")
    loaded = Run.load("run.json", model=three_steps())
    assert loaded.finish().stop_reason == "max_cost"
    assert loaded.usage == run.usage
    assert run.fork(3, "7").finish().stop_reason == "max_cost"
    done = Run("no_tools", "Hi.", model=Scripted(["Hi."] * 2), budget=Budget(calls=1)).finish()
    assert done.follow_up("Again.").finish().spending.budget == Budget(calls=1)


def test_a_damaged_budget_is_named(tmp_path):
    saved = Run("react", "Add.", budget=Budget(calls=1)).to_saved().to_json()
    (tmp_path / "run.json").write_text(json.dumps(saved | {"budget": {"calls": -1}}))
    with pytest.raises(FileError, match="budget"):
        Run.load(tmp_path / "run.json")


def test_a_server_that_counts_no_tokens_still_reaches_a_budget(endpoint):
    endpoint.always = stream(delta(content=act("calculator", expression="1+1")), delta("stop"))
    run = Run("react", "Add.", budget=Budget(tokens=100)).finish()
    assert (run.stop_reason, run.usage.calls, run.usage.is_estimate) == ("max_tokens", 1, True)
    assert "Tokens ≈" in meter(run.usage)


def test_cached_and_reasoning_tokens_are_priced(endpoint):
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 130}
    usage["prompt_tokens_details"] = {"cached_tokens": 80}
    endpoint.replies = [stream(delta(content="Hi."), delta("stop"), {"usage": usage})]
    run = Run("no_tools", "Hi.", prices=Prices(1000, 2000, cached_input=100)).finish()
    assert run.usage.cost == pytest.approx((20 * 1000 + 80 * 100 + 30 * 2000) / 1e6)


def test_each_model_has_its_own_price_and_a_missing_one_stops_a_money_budget():
    def pattern(task, tools):
        yield Ask("a", purpose="large")
        yield Ask("b")
        return (yield from ask("c"))

    large = Scripted([counted("A", model="large-1")])
    model = ByRole({"large": large}, Scripted([counted("B", model="small-1")] * 2))
    run = Run(pattern, "-", [], model, budget=Budget(cost=9), prices={"large-1": PRICES}).finish()
    assert (run.stop_reason, run.usage.cost) == ("no_price", None)
    assert "small-1" in run.events[-1].text
    run.resume(prices={"large-1": PRICES, "small-1": Prices(0, 1000)}).finish()
    assert (run.answer, run.usage.cost) == ("B", pytest.approx(0.14))


def test_mistakes_in_a_budget_are_explained():
    for bad in (-1, "5", True, math.nan):
        with pytest.raises(ValueError, match="calls must be a number"):
            Budget(calls=bad)
    with pytest.raises(ValueError, match="needs the prices"):
        Run("react", "Add.", budget=Budget(cost=1))
    with pytest.raises(PatternError, match=r"Budget\(calls=10\)"):
        Run("react", "Add.", budget=5)
    with pytest.raises(TypeError, match=r"Budget\(calls=10\)"):
        Run("react", "Add.").resume(budget=5)


def test_a_pattern_keeps_its_own_options_of_the_same_names():
    def shopping(task, tools, budget, prices, output_type):
        yield Ask(task)
        return f"{budget} {prices} {output_type}"

    run = Run(shopping, "-", [], Scripted(["A"]), budget=5, prices={"tea": 2}, output_type="list")
    assert run.finish().answer == "5 {'tea': 2} list"


def test_the_buttons_offer_twice_the_budget():
    run = Run("react", "Add.", model=three_steps(), budget=Budget(calls=2, tokens=999)).finish()
    assert live_offer(run).budget == Budget(calls=4, tokens=999)


def test_the_command_line_stops_and_goes_on(endpoint, capsys):
    endpoint.replies = [act("calculator", expression="1+1"), finish("2")]
    budget = ["--budget", "calls=1,cost=5", "--prices", "1000,2000"]
    assert main(["run", "react", "Add.", *budget, "--save", "run.json"]) == 1
    assert "--budget calls=N" in capsys.readouterr().err
    assert main(["resume", "run.json"]) == 1
    assert main(["resume", "run.json", "--budget", "calls=inf"]) == 0
    assert "Tokens 32" in (printed := capsys.readouterr().err) and "Cost 0.042" in printed


def test_when_one_branch_fails_the_others_replies_are_kept(endpoint):
    endpoint.replies, endpoint.always = [refusal(400, "No.")], "Answer: 4"
    run = Run("vote", "Go.", samples=4, budget=Budget(calls=4)).finish()
    assert (run.stop_reason, run.usage.calls) == ("model_error", 3)
    assert Run.load(run.to_saved()).finish().usage.calls == 4
    assert len(endpoint.bodies) == 5


def test_a_session_remembers_a_budget_that_was_raised():
    model = Scripted([Call("refund", {"order": 7, "amount": 5}), "Done."])
    session = Store("sessions.db").create()
    node = session.ask("Refund it.", "hitl", [refund], model, budget=Budget(calls=0))
    node = session.resume(node, model=model, budget=Budget(calls=5)).finish()
    assert session.approve(node, session.tool_calls(node)[0]["id"], model=model).content == "Done."
