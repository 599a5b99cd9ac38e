"""Checks for lessons 11 to 16: plugins, flows, triage, failures, serving and measuring."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agentkit.core import Call
from agentkit.core.phrase import Phrase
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

from .messages import OFFER_THE_TOOLS, SHOW_THE_CALCULATION, SHOW_THE_TASK


@exercise
def kitchen(work: Any) -> None:
    plugin = work()
    expect(
        isinstance(plugin, Plugin), Phrase("It should return a plugin: Plugin.from_dict({...}).")
    )
    for ounces in (vary(2, [3, 4, 7, 8, 11]), vary(0.5, [1.5, 2.5])):
        call = Call("kitchen.to_grams", {"ounces": ounces})
        grams = round(ounces * 28.35)
        run, _ = played(function_calling, "Weigh", [call, "Done."], list(plugin))
        result = events(run, "observation")[0].text
        expect(
            result == str(grams),
            Phrase(
                "{ounces} ounces should give {grams}, but gave: {result}",
                ounces=ounces,
                grams=grams,
                result=result,
            ),
        )


@exercise
def passes(work: Any) -> None:
    name = vary("double")
    n = vary(2)
    test = f"assert {name}({n}) == {2 * n}"
    gives(work, [f"def {name}(n):\n    return 2 * n", test], True)
    gives(work, [f"def {name}(n):\n    return n", test], False)
    gives(work, [f"def {name}(n) oops", test], False)
    peek = "import os\nos.getpid()"
    gives(
        work,
        [peek, "assert True"],
        False,
        Phrase("That ran outside the sandbox. Use the python tool."),
    )


def _expect_answers(work: Any, expected: dict[str, str]) -> None:
    flow = work()
    expect(isinstance(flow, Flow), Phrase("It should return a flow: Flow(nodes, edges)."))
    for task, answer in expected.items():
        run, _ = played(flow, task, [])
        expect(
            run.answer == answer,
            Phrase(
                "For {task} it should answer {expected}, not {answer}.",
                task=repr(task),
                expected=repr(answer),
                answer=repr(run.answer),
            ),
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
    message = vary("What are your fees?")
    card = vary("My card")
    gives(work, ["low", message], "answer")
    gives(work, ["medium", message], "act")
    gives(work, ["high", message], "person")
    gives(
        work,
        ["low", f"{card} was STOLEN"],
        "person",
        Phrase(
            "The rule about stolen cards overrides the risk, even when the word is in capitals."
        ),
    )
    gives(
        work,
        [vary("banana"), message],
        "person",
        Phrase("A risk that cannot be read is not safe, so it should go to a person."),
    )


@exercise
def front_desk(work: Any) -> None:
    message = vary("What are your fees?")
    reply = vary("There are none.")
    run, requests = played(work, message, ["Low.", reply])
    expect(requests and message in text_of(requests[0]), SHOW_THE_TASK)
    expect(len(requests) == 2, Phrase('For the reply "Low.", it should ask again, for the answer.'))
    expect(requests[1].tools, Phrase("Let function_calling answer, with the tools."))
    expect(
        run.answer == reply,
        Phrase("It should return the second reply, not {answer}.", answer=repr(run.answer)),
    )
    for task, risk in [(message, "high"), (message, "Not low."), (f"{message} STOLEN", "low")]:
        answer = played(work, task, [risk, reply])[0].answer
        expect(
            answer == "A person will help you.",
            Phrase(
                "With the risk {risk}, {task} should go to a person, but got {answer}.",
                risk=repr(risk),
                task=repr(task),
                answer=repr(answer),
            ),
        )


@exercise
def no_repeats(work: Any) -> None:
    def calculations(*numbers: int) -> list[Any]:
        return [Call("calculator", {"expression": f"{number} * 7"}) for number in numbers]

    n = vary(6)
    reply = vary("Done.")
    run, requests = played(work, "Add", [*calculations(n, 1), reply])
    expect(run.answer == reply, Phrase("One tool with different arguments is no loop."))
    expect(requests[0].tools, OFFER_THE_TOOLS)
    roles = [message["role"] for message in requests[1].messages][-2:]
    expect(roles == ["assistant", "tool"], Phrase("Add the reply's message, and then each result."))
    expect(str(n * 7) in text_of(requests[1]), SHOW_THE_CALCULATION)
    run, _ = played(work, "Add", [*calculations(n, 1, n), reply])
    expect(run.answer == "I am stuck.", Phrase('A call came again, so the answer is "I am stuck."'))
    expect(len(events(run, "action")) == 2, Phrase("The repeated call should not run."))
    run, _ = played(work, "Add", calculations(*range(8)))
    expect(run.answer == "I am stuck.", Phrase('After 8 requests, the answer is "I am stuck."'))


@exercise
def only_allowed(work: Any) -> None:
    n = vary(6)
    calls = [Call("look_up_order", {"order": 7}), Call("calculator", {"expression": f"{n} * 7"})]
    tools = [calculator, *tools_named(["look_up_order"])]
    allowed, result = vary(("calculator", str(n * 7)), [("look_up_order", "teapot")])
    texts, run = result_of(work(calls, [allowed]), tools)
    ran = [event.tool for event in events(run, "action")]
    expect(
        ran == [allowed],
        Phrase("Only {allowed} was allowed, but it called {ran}.", allowed=allowed, ran=ran),
    )
    expect(
        len(expect_a(list, texts)) == 2,
        Phrase("A refused call needs a result too, or the model waits for it."),
    )
    for call, text in zip(calls, texts, strict=True):
        expected = result if call.tool == allowed else "Error"
        expect(
            expected in expect_a(str, text),
            Phrase(
                "For {tool}, {expected} is not in {text}.",
                tool=call.tool,
                expected=repr(expected),
                text=repr(text),
            ),
        )


@exercise
def read_stream(work: Any) -> None:
    n = vary(2)
    word = vary("c")
    whole = 'id: 1\ndata: {"text": "a: b"}\n\n'
    stream = f'{whole}: ping\n\nid: {n}\nevent: x\ndata: {{"text": "{word}"}}\n\n'
    gives(work, [stream], [(1, {"text": "a: b"}), (n, {"text": word})])
    try:
        gives(work, [whole + 'id: 2\ndata: {"te'], [(1, {"text": "a: b"})])
    except ValueError:
        raise Wrong(
            Phrase("An event with no empty line after it was cut off. Leave it out.")
        ) from None


@exercise
def ask_the_service(work: Any) -> None:
    from agentkit.server.app import running

    questions = [vary("One?"), vary("Two?")]
    replies = [vary("First."), vary("Second.")]
    model = Scripted(Step("I know.", answer=answer).text for answer in replies)
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        running(Path(folder, "check.db"), model) as address,
        client_for(address) as http,
    ):
        http.base_url = address
        answers = work(http, questions)
    expect(
        len(model.requests) == 2, Phrase('Post each question to /run, as {"message": question}.')
    )
    expect(
        all(request.actions for request in model.requests),
        Phrase('Choose the agent: "pattern": "react".'),
    )
    expect(
        questions[0] in text_of(model.requests[1]), Phrase("Use one session, so that it remembers.")
    )
    expect(
        answers == replies,
        Phrase(
            "It should answer {replies}, not {answers}.",
            replies=repr(replies),
            answers=repr(answers),
        ),
    )


@exercise
def is_right(work: Any) -> None:
    n = vary(42)
    large = vary(7006652)
    gives(work, [f"It costs {n} crowns.", n], True)
    gives(
        work, [f"It is {n}0.", n], False, Phrase("Compare whole numbers, and not pieces of text.")
    )
    gives(work, [f"{large:,}", large], True, Phrase("Drop the commas first."))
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
            Phrase("{task} should go to {expected}.", task=repr(task), expected=expected),
        )
        expect(
            run.answer == reply,
            Phrase(
                "It should answer {reply}, not {answer}.",
                reply=repr(reply),
                answer=repr(run.answer),
            ),
        )
