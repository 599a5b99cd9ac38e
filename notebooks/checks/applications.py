"""Lessons 11 to 16: plugins, flows, triage, failures, serving and measuring."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agentkit.core import Call
from agentkit.flows import Flow
from agentkit.host.network import client_for
from agentkit.lessons.writing import (
    Wrong,
    events,
    exercise,
    expect,
    expect_a,
    gives,
    played,
    result_of,
    text_of,
    vary,
)
from agentkit.models import Scripted
from agentkit.parsing import Step
from agentkit.patterns import function_calling
from agentkit.tools import Plugin, calculator
from agentkit.toolsets import tools_named


@exercise
def kitchen(work: Any) -> None:
    plugin = work()
    expect(isinstance(plugin, Plugin), "It should return a plugin: Plugin.from_dict({...}).")
    for ounces in (vary(2, [3, 4, 7, 8, 11]), vary(0.5, [1.5, 2.5])):
        call, grams = Call("kitchen.to_grams", {"ounces": ounces}), round(ounces * 28.35)
        run, _ = played(function_calling, "Weigh", [call, "Done."], list(plugin))
        result = events(run, "observation")[0].text
        expect(result == str(grams), f"{ounces} ounces should give {grams}, but gave: {result}")


@exercise
def passes(work: Any) -> None:
    name, n = vary("double"), vary(2)
    test = f"assert {name}({n}) == {2 * n}"
    gives(work, [f"def {name}(n):\n    return 2 * n", test], True)
    gives(work, [f"def {name}(n):\n    return n", test], False)
    gives(work, [f"def {name}(n) oops", test], False)
    peek = "import os\nos.getpid()"
    gives(work, [peek, "assert True"], False, "That ran outside the sandbox. Use the python tool.")


def _expect_answers(work: Any, expected: dict[str, str]) -> None:
    flow = work()
    expect(isinstance(flow, Flow), "It should return a flow: Flow(nodes, edges).")
    for task, answer in expected.items():
        run, _ = played(flow, task, [])
        expect(
            run.answer == answer, f"For {task!r} it should answer {answer!r}, not {run.answer!r}."
        )


@exercise
def adding_machine(work: Any) -> None:
    n = vary(6)
    _expect_answers(work, {f"{n} * 7": f"{n} * 7 = {n * 7}", "1 + 1": "1 + 1 = 2"})


@exercise
def doorman(work: Any) -> None:
    word = vary("open")
    _expect_answers(work, {f"{word} please": "Come in.", "please": "Come in.", word: "Say please."})


@exercise
def route(work: Any) -> None:
    message, card = vary("What are your fees?"), vary("My card")
    gives(work, ["low", message], "answer")
    gives(work, ["medium", message], "act")
    gives(work, ["high", message], "person")
    gives(work, ["low", f"{card} was STOLEN"], "person", "The rule wins, in capitals too.")
    gives(work, [vary("banana"), message], "person", "What cannot be read is not safe.")


@exercise
def front_desk(work: Any) -> None:
    message, reply = vary("What are your fees?"), vary("There are none.")
    run, requests = played(work, message, ["Low.", reply])
    expect(requests and message in text_of(requests[0]), "The model should be shown the task too.")
    expect(len(requests) == 2, 'For the reply "Low.", it should ask again, for the answer.')
    expect(requests[1].tools, "Let function_calling answer, with the tools.")
    expect(run.answer == reply, f"It should return the second reply, not {run.answer!r}.")
    for task, risk in [(message, "high"), (message, "Not low."), (f"{message} STOLEN", "low")]:
        answer = played(work, task, [risk, reply])[0].answer
        expect(
            answer == "A person will help you.",
            f"With the risk {risk!r}, {task!r} should go to a person, but got {answer!r}.",
        )


@exercise
def no_repeats(work: Any) -> None:
    def calculations(*numbers: int) -> list[Any]:
        return [Call("calculator", {"expression": f"{each} * 7"}) for each in numbers]

    n, reply = vary(6), vary("Done.")
    run, requests = played(work, "Add", [*calculations(n, 1), reply])
    expect(run.answer == reply, "One tool with different arguments is no loop.")
    expect(requests[0].tools, "The first request should offer the tools: Ask(..., tools=tools).")
    roles = [message["role"] for message in requests[1].messages][-2:]
    expect(roles == ["assistant", "tool"], "Add the reply's message, and then each result.")
    expect(str(n * 7) in text_of(requests[1]), "The model should be shown the calculator's result.")
    run, _ = played(work, "Add", [*calculations(n, 1, n), reply])
    expect(run.answer == "I am stuck.", 'A call came again, so the answer is "I am stuck."')
    expect(len(events(run, "action")) == 2, "The repeated call should not run.")
    run, _ = played(work, "Add", calculations(*range(8)))
    expect(run.answer == "I am stuck.", 'After 8 requests, the answer is "I am stuck."')


@exercise
def only_allowed(work: Any) -> None:
    n = vary(6)
    calls = [Call("look_up_order", {"order": 7}), Call("calculator", {"expression": f"{n} * 7"})]
    tools = [calculator, *tools_named(["look_up_order"])]
    allowed, result = vary(("calculator", str(n * 7)), [("look_up_order", "teapot")])
    texts, run = result_of(work(calls, [allowed]), tools)
    ran = [event.tool for event in events(run, "action")]
    expect(ran == [allowed], f"Only {allowed} was allowed, but it called {ran}.")
    expect(
        len(expect_a(list, texts)) == 2,
        "A refused call needs a result too, or the model waits for it.",
    )
    for call, text in zip(calls, texts, strict=True):
        expected = result if call.tool == allowed else "Error"
        expect(
            expected in expect_a(str, text), f"For {call.tool}, {expected!r} is not in {text!r}."
        )


@exercise
def read_stream(work: Any) -> None:
    n, word = vary(2), vary("c")
    whole = 'id: 1\ndata: {"text": "a: b"}\n\n'
    stream = f'{whole}: ping\n\nid: {n}\nevent: x\ndata: {{"text": "{word}"}}\n\n'
    gives(work, [stream], [(1, {"text": "a: b"}), (n, {"text": word})])
    try:
        gives(work, [whole + 'id: 2\ndata: {"te'], [(1, {"text": "a: b"})])
    except ValueError:
        raise Wrong("An event with no empty line after it was cut off. Leave it out.") from None


@exercise
def ask_the_service(work: Any) -> None:
    from agentkit.server.app import running

    questions, reply = [vary("One?"), vary("Two?")], [vary("First."), vary("Second.")]
    model = Scripted(Step("I know.", answer=answer).text for answer in reply)
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        running(Path(folder, "check.db"), model) as address,
        client_for(address) as http,
    ):
        http.base_url = address
        answers = work(http, questions)
    expect(len(model.requests) == 2, 'Post each question to /run, as {"message": question}.')
    expect(all(each.actions for each in model.requests), 'Choose the agent: "pattern": "react".')
    expect(questions[0] in text_of(model.requests[1]), "Use one session, so that it remembers.")
    expect(answers == reply, f"It should answer {reply!r}, not {answers!r}.")


@exercise
def is_right(work: Any) -> None:
    n, large = vary(42), vary(7006652)
    gives(work, [f"It costs {n} crowns.", n], True)
    gives(work, [f"It is {n}0.", n], False, "Compare whole numbers, and not pieces of text.")
    gives(work, [f"{large:,}", large], True, "Drop the commas first.")
    gives(work, [f"{n}.5 metres", n], False)
    gives(work, ["I do not know.", n], False)


@exercise
def thrifty(work: Any) -> None:
    reply = vary("Fine.")
    for task, needs_tools in [(vary("How are you?"), False), (f"Treble {vary(12)}.", True)]:
        run, requests = played(
            work, task, [Step("Done.", answer=reply).text if needs_tools else reply]
        )
        expected = "react" if needs_tools else "no_tools"
        expect(
            requests and bool(requests[0].actions) == needs_tools,
            f"{task!r} should go to {expected}.",
        )
        expect(run.answer == reply, f"It should answer {reply!r}, not {run.answer!r}.")
