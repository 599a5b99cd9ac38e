import asyncio
import subprocess
import sys
import threading

import pytest

from agentkit import Ask, Call, Parallel, Run, Thought, tool, user
from agentkit.core import PatternError
from agentkit.models import Scripted
from agentkit.patterns import react
from agentkit.tools import calculator
from tests.helpers import SpyTools, act, finish, kinds


def calculations():
    return Scripted([act("calculator", expression="6*7"), finish("42")])


def test_nothing_happens_until_an_event_is_asked_for():
    spy, model = SpyTools(), Scripted([act("order", id=7), finish("40")])
    run = Run(react, "task", spy.tools, model)
    assert (run.status, run.events, model.requests) == ("running", [], [])
    assert [next(run).kind, next(run).kind] == ["thought", "action"]
    assert spy.ran == []
    assert next(run).text == "order 7 cost 40"
    assert len(model.requests) == 1


def test_events_are_flat_and_lead_to_their_request_and_reply():
    run = Run(react, "6 times 7?", [calculator], calculations()).finish()
    assert kinds(run) == ["thought", "action", "observation", "thought", "answer"]
    assert [event.seq for event in run.events] == [1, 2, 3, 4, 5]
    _, action, observation, _, answer = run.events
    assert (action.tool, action.args, action.scope) == ("calculator", {"expression": "6*7"}, "main")
    assert (observation.text, observation.error, observation.reply) == ("42", False, None)
    assert action.reply.text == act("calculator", expression="6*7")
    assert action.request.messages[-1] == user("6 times 7?")
    assert answer.request.messages[-1] == user("Observation: 42")
    assert answer.to_dict() == {
        "seq": 5, "kind": "answer", "scope": "main", "text": "42", "stop_reason": "finished",
        "source": "scripted", "model": "",
    }  # fmt: skip
    assert (run.status, run.answer, run.stop_reason) == ("done", "42", "finished")


def test_a_numbered_step_is_safe_to_repeat_and_says_when_it_is_past_the_end():
    run = Run(react, "task", [calculator], calculations())
    assert run.step(3) is run.step(3)
    assert run.step(1).kind == "thought"
    assert len(run.events) == 3
    assert run.step(9).text == "There is no event 9: the run has ended after 5."
    assert len(run.events) == 5


def test_a_request_is_logged_as_it_was_even_if_the_pattern_changes_it_later():
    def fickle(task, tools):
        messages = [user("first")]
        yield Ask(messages)
        messages[0]["content"] = "second"
        return (yield Ask(messages))

    run = Run(fickle, "task", [], Scripted(["a", "b"])).finish()
    assert [reply.request.messages for reply in run.log.replies] == [
        [user("first")],
        [user("second")],
    ]


def no_yield(task, tools):
    return "answer"


def forgets_yield(task, tools):
    yield Thought("hm")
    return Ask(task).text


def forgets_from(task, tools):
    yield react(task, tools)


def forgets_return(task, tools):
    yield Thought("hm")


def returns_a_generator(task, tools):
    yield Thought("hm")
    return react(task, tools)


def yields_text(task, tools):
    yield "hm"


def asks_with_strings(task, tools):
    yield Ask([task])


@pytest.mark.parametrize(
    ("pattern", "lesson"),
    [
        (no_yield, "has no `yield`"),
        (forgets_yield, "result = yield Ask"),
        (forgets_from, "Write `yield from`"),
        (forgets_return, "End it with `return"),
        (returns_a_generator, "yield from other_pattern"),
        (yields_text, "such as Thought"),
        (asks_with_strings, "one flat list of messages"),
    ],
)
def test_a_programmers_mistake_raises_a_sentence_that_teaches(pattern, lesson):
    with pytest.raises(PatternError, match=lesson):
        Run(pattern, "task", [], Scripted([])).finish()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"task": "  "}, "empty"),
        ({"task": "x" * 100_001}, "100,000"),
        ({"pattern": "reakt"}, "no pattern named 'reakt'"),
        ({"max_step": 3}, "max_step"),
        ({"max_steps": -1}, "whole number"),
        ({"max_steps": "3"}, "whole number"),
        ({"max_steps": 2.5}, "whole number"),
        ({"model": "gpt"}, "goes in OPENAI_MODEL"),
        ({"model": ["a reply"]}, "Scripted"),
        ({"tools": calculator}, "in a list"),
        ({"history": ["hello"]}, "history"),
    ],
)
def test_wrong_arguments_are_refused_at_once(arguments, complaint):
    with pytest.raises((ValueError, TypeError), match=complaint):
        Run(**{"pattern": react, "task": "task"} | arguments)


def test_a_loop_that_never_ends_is_stopped():
    def endless(task, tools):
        while True:
            yield Thought("again")

    run = Run(endless, "task", [], Scripted([])).finish()
    assert (run.status, run.stop_reason) == ("failed", "max_requests")


def calls_in_turn(*calls):
    results = []
    for call in calls:
        results.append((yield call).text)
    return "+".join(results)


def test_branches_overlap_but_their_events_and_results_keep_one_order():
    second_is_done = threading.Event()

    @tool
    def slow() -> str:
        return str(second_is_done.wait(10))

    @tool
    def quick() -> str:
        second_is_done.set()
        return "quick"

    def both(task, tools):
        return (yield Parallel([calls_in_turn(Call("slow", {})), calls_in_turn(Call("quick", {}))]))

    run = Run(both, "task", [slow, quick], Scripted([])).finish()
    assert run.answer == "['True', 'quick']"
    assert [(event.kind, event.scope) for event in run.events[:4]] == [
        ("action", "main/1.1"), ("action", "main/1.2"),
        ("observation", "main/1.1"), ("observation", "main/1.2"),
    ]  # fmt: skip


def test_with_a_live_model_a_slow_branch_holds_no_other_back(endpoint):
    reached = threading.Event()

    @tool
    def work(name: str) -> str:
        return str(reached.wait(10) if name == "slow" else name == "third" and reached.set())

    def both(task, tools):
        quick = [Call("work", {"name": name}) for name in ("first", "second", "third")]
        return (
            yield Parallel([calls_in_turn(Call("work", {"name": "slow"})), calls_in_turn(*quick)])
        )[0]

    assert Run(both, "task", [work], "remote").finish().answer == "True"


def test_pattern_code_and_scripted_replies_stay_on_one_thread_inside_an_event_loop():
    threads = set()

    def script(messages):
        threads.add(threading.current_thread())
        return "reply"

    def branch():
        yield Ask("hello")
        yield Call("calculator", {"expression": "1"})
        threads.add(threading.current_thread())

    def nested(task, tools):
        def inner():
            return (yield Parallel([branch(), branch()]))

        return (yield Parallel([inner(), inner()], limit=1))

    async def in_a_loop():
        return Run(nested, "task", [calculator], Scripted(script)).finish()

    assert asyncio.run(in_a_loop()).answer == "[[None, None], [None, None]]"
    assert threads == {threading.current_thread()}


def test_importing_the_kit_loads_nothing_heavy():
    heavy = ["gradio", "openai", "xllamacpp", "sqlalchemy", "numpy", "ipywidgets", "graphviz"]
    heavy += ["filelock", "httpx2"]  # a browser would have to download these
    code = f"import sys, agentkit.patterns, agentkit.models; print(set({heavy}) & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
