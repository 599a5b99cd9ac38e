"""Checks for lessons 11 to 16: plugins, flows, triage, failures, serving and measuring."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agentkit.core import Ask, Call
from agentkit.core.phrase import Phrase
from agentkit.flows import Flow
from agentkit.host.network import client_for
from agentkit.lessons.writing import (
    Exercise,
    Wrong,
    events,
    expect,
    expect_a,
    expect_equal,
    gives,
    played,
    result_of,
    text_of,
    vary,
)
from agentkit.models import Scripted
from agentkit.parsing import Step
from agentkit.patterns import function_calling
from agentkit.run import Run
from agentkit.tools import Plugin, calculator
from agentkit.toolsets import tools_named

from .messages import (
    ASK_AGAIN,
    OFFER_THE_TOOLS,
    RETURN_THE_SECOND_REPLY,
    SHOW_THE_CALCULATION,
    SHOW_THE_TASK,
    THE_ANSWER,
    THE_NUMBER_OF_REQUESTS,
)

kitchen = Exercise("kitchen")


def _expect_grams(work: Any, ounces: float) -> None:
    plugin = work()
    expect(
        isinstance(plugin, Plugin), Phrase("It should return a plugin: Plugin.from_dict({...}).")
    )
    call = Call("kitchen.to_grams", {"ounces": ounces})
    run, _ = played(function_calling, "Weigh", [call, "Done."], list(plugin))
    result = events(run, "observation")[0].text
    expect_equal(result, str(round(ounces * 28.35)), f"to_grams({ounces})")


@kitchen.part(Phrase("Its tool to_grams converts ounces to whole grams."), points=2)
def _(work: Any) -> None:
    _expect_grams(work, vary(2, [7, 11]))


@kitchen.part(Phrase("The tool accepts a fraction of an ounce."))
def _(work: Any) -> None:
    _expect_grams(work, vary(0.5, [1.5]))


passes = Exercise("passes")


@passes.part(Phrase("It says whether the code passes the test."))
def _(work: Any) -> None:
    name = vary("double")
    n = vary(2, [9])
    test = f"assert {name}({n}) == {2 * n}"
    gives(work, [f"def {name}(n):\n    return 2 * n", test], True)
    gives(work, [f"def {name}(n):\n    return n", test], False)
    gives(work, [f"def {name}(n) oops", test], False)


@passes.part(Phrase("It runs the code in the sandbox."))
def _(work: Any) -> None:
    gives(work, ["n = 1", "assert n == 1"], True)
    advice = Phrase("That ran outside the sandbox. Use the python tool.")
    gives(work, ["import os\nos.getpid()", "assert True"], False, advice)


def _expect_answers(work: Any, expected: dict[str, str]) -> None:
    flow = work()
    expect(isinstance(flow, Flow), Phrase("It should return a flow: Flow(nodes, edges)."))
    for task, answer in expected.items():
        run, _ = played(flow, task, [])
        expect_equal(run.answer, answer, Phrase("The answer to {task}", task=repr(task)))


adding_machine = Exercise("adding_machine")


@adding_machine.part(
    Phrase("The flow answers with the task and the calculator's result."), points=2
)
def _(work: Any) -> None:
    n = vary(6)
    _expect_answers(work, {f"{n} * 7": f"{n} * 7 = {n * 7}", "1 + 1": "1 + 1 = 2"})


doorman = Exercise("doorman")


@doorman.part(Phrase('The flow lets in "please", and asks anybody else to say it.'))
def _(work: Any) -> None:
    _expect_answers(work, {"please": "Come in.", vary("open"): "Say please."})


@doorman.part(Phrase('The flow finds "please" among other words.'))
def _(work: Any) -> None:
    word = vary("open")
    _expect_answers(work, {f"{word} please": "Come in.", word: "Say please."})


route = Exercise("route")
QUESTION = "What are your fees?"


@route.part(Phrase("Low, medium and high risks each lead to their own route."))
def _(work: Any) -> None:
    message = vary(QUESTION)
    gives(work, ["low", message], "answer")
    gives(work, ["medium", message], "act")
    gives(work, ["high", message], "person")


@route.part(Phrase('A message with the word "stolen" goes to a person, even at a low risk.'))
def _(work: Any) -> None:
    card = vary("My card")
    advice = Phrase(
        "The rule about stolen cards overrides the risk, even when the word is in capitals."
    )
    gives(work, ["low", f"{card} was STOLEN"], "person", advice)
    gives(work, ["low", f"{card} was found"], "answer")


@route.part(Phrase("A risk that cannot be read goes to a person."))
def _(work: Any) -> None:
    advice = Phrase("A risk that cannot be read is not safe, so it should go to a person.")
    gives(work, [vary("banana"), QUESTION], "person", advice)
    gives(work, ["low", QUESTION], "answer")


front_desk = Exercise("front_desk")


def _expect_a_person(work: Any, task: str, risk: str) -> None:
    run, _ = played(work, QUESTION, ["low", "There are none."])
    expect_equal(run.answer, "There are none.", THE_ANSWER, RETURN_THE_SECOND_REPLY)
    run, _ = played(work, task, [risk, "There are none."])
    advice = Phrase(
        "With the risk {risk}, {task} should go to a person.", risk=repr(risk), task=repr(task)
    )
    expect_equal(run.answer, "A person will help you.", THE_ANSWER, advice)


@front_desk.part(Phrase("If the model says that the risk is low, function_calling answers."))
def _(work: Any) -> None:
    message = vary(QUESTION)
    reply = vary("There are none.")
    run, requests = played(work, message, ["Low.", reply])
    expect(requests and message in text_of(requests[0]), SHOW_THE_TASK)
    expect(len(requests) == 2, Phrase('For the reply "Low.", it should ask again, for the answer.'))
    expect(requests[1].tools, Phrase("Let function_calling answer, with the tools."))
    expect_equal(run.answer, reply, THE_ANSWER, RETURN_THE_SECOND_REPLY)


@front_desk.part(Phrase('Any reply other than "low" sends the message to a person.'))
def _(work: Any) -> None:
    _expect_a_person(work, vary(QUESTION), risk=vary("high", ["Not low."]))


@front_desk.part(Phrase('A message with the word "stolen" goes to a person, even at a low risk.'))
def _(work: Any) -> None:
    _expect_a_person(work, f"{vary(QUESTION)} STOLEN", risk="low")


no_repeats = Exercise("no_repeats")


def _calculations(*numbers: int) -> list[Any]:
    return [Call("calculator", {"expression": f"{number} * 7"}) for number in numbers]


@no_repeats.part(Phrase("It runs the model's calls, and returns the first reply that has none."))
def _(work: Any) -> None:
    n = vary(6)
    reply = vary("Done.")
    run, requests = played(work, "Add", [*_calculations(n), reply])
    expect_equal(run.answer, reply, THE_ANSWER, RETURN_THE_SECOND_REPLY)
    expect(len(requests) == 2, ASK_AGAIN)
    expect(requests[0].tools, OFFER_THE_TOOLS)
    roles = [message["role"] for message in requests[1].messages][-2:]
    expect(roles == ["assistant", "tool"], Phrase("Add the reply's message, and then each result."))
    expect(str(n * 7) in text_of(requests[1]), SHOW_THE_CALCULATION)


@no_repeats.part(
    Phrase("It stops before a call that comes again with the same arguments."), points=2
)
def _(work: Any) -> None:
    n = vary(6, [13])
    reply = vary("Done.")
    run, _ = played(work, "Add", [*_calculations(n, 1), reply])
    advice = Phrase("One tool with different arguments is no loop.")
    expect_equal(run.answer, reply, THE_ANSWER, advice)
    run, _ = played(work, "Add", [*_calculations(n, 1, n), reply])
    expect_equal(run.answer, "I am stuck.", Phrase("The answer when a call comes again"))
    expect(len(events(run, "action")) == 2, Phrase("The repeated call should not run."))


@no_repeats.part(Phrase("It gives up after 8 requests."))
def _(work: Any) -> None:
    run, requests = played(work, "Add", _calculations(*range(8)))
    expect_equal(len(requests), 8, THE_NUMBER_OF_REQUESTS)
    expect_equal(run.answer, "I am stuck.", Phrase("The answer when the steps run out"))


only_allowed = Exercise("only_allowed")


def _play_two_calls(work: Any, n: int, allowed: str) -> tuple[Any, Run]:
    calls = [Call("look_up_order", {"order": 7}), *_calculations(n)]
    return result_of(work(calls, [allowed]), [calculator, *tools_named(["look_up_order"])])


@only_allowed.part(Phrase("It runs the calls that are allowed, and no others."))
def _(work: Any) -> None:
    allowed = vary("calculator", ["look_up_order"])
    _, run = _play_two_calls(work, 6, allowed)
    ran = [event.tool for event in events(run, "action")]
    expect_equal(ran, [allowed], Phrase("The list of calls that ran"))


@only_allowed.part(Phrase("It returns a text for every call: the result, or an error."))
def _(work: Any) -> None:
    n = vary(6)
    allowed = vary("calculator", ["look_up_order", "calculator"])
    texts, _ = _play_two_calls(work, n, allowed)
    expect(
        len(expect_a(list, texts)) == 2,
        Phrase("A refused call needs a result too, or the model waits for it."),
    )
    results = {"look_up_order": "teapot", "calculator": str(n * 7)}
    for (tool, result), text in zip(results.items(), texts, strict=True):
        expected = result if tool == allowed else "Error"
        expect(
            expected in expect_a(str, text),
            Phrase(
                "For {tool}, {expected} is not in {text}.",
                tool=tool,
                expected=repr(expected),
                text=repr(text),
            ),
        )


read_stream = Exercise("read_stream")
WHOLE_EVENT = 'id: 1\ndata: {"text": "a: b"}\n\n'


@read_stream.part(Phrase("It returns the id and the data of each event that has data."), points=2)
def _(work: Any) -> None:
    n = vary(2)
    word = vary("c")
    stream = f'{WHOLE_EVENT}: ping\n\nid: {n}\nevent: x\ndata: {{"text": "{word}"}}\n\n'
    gives(work, [stream], [(1, {"text": "a: b"}), (n, {"text": word})])


@read_stream.part(Phrase("It leaves out a last event that was cut off."))
def _(work: Any) -> None:
    try:
        gives(work, [WHOLE_EVENT + 'id: 2\ndata: {"te'], [(1, {"text": "a: b"})])
    except ValueError:
        raise Wrong(
            Phrase("An event with no empty line after it was cut off. Leave it out.")
        ) from None


ask_the_service = Exercise("ask_the_service")


def _serve(work: Any, questions: list[str], replies: list[str]) -> tuple[object, list[Ask]]:
    """Start the service for the work. Return the work's answers and the model's requests."""
    from agentkit.server.app import running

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
    return answers, model.requests


@ask_the_service.part(Phrase("It puts each question to react, and returns the answers."), points=2)
def _(work: Any) -> None:
    questions = [vary("One?"), vary("Two?")]
    replies = [vary("First."), vary("Second.")]
    answers, requests = _serve(work, list(questions), replies)
    expect(
        all(request.actions for request in requests),
        Phrase('Choose the agent: "pattern": "react".'),
    )
    expect(questions[1] in text_of(requests[1]), SHOW_THE_TASK)
    expect_equal(answers, replies, Phrase("The list of answers"))


@ask_the_service.part(Phrase("All the questions go to one session."))
def _(work: Any) -> None:
    _, requests = _serve(work, ["One?", "Two?"], ["First.", "Second."])
    expect("One?" in text_of(requests[1]), Phrase("Use one session, so that it remembers."))


is_right = Exercise("is_right")


@is_right.part(Phrase("It says whether the number is in the text."))
def _(work: Any) -> None:
    n = vary(42)
    gives(work, [f"It costs {n} crowns.", n], True)
    gives(work, ["I do not know.", n], False)


@is_right.part(Phrase("A piece of a longer number does not count."))
def _(work: Any) -> None:
    n = vary(42)
    advice = Phrase("Compare whole numbers, and not pieces of text.")
    gives(work, [f"It is {n}0.", n], False, advice)
    gives(work, [f"{n}.5 metres", n], False, advice)
    gives(work, [f"{n} metres", n], True)


@is_right.part(Phrase("A number may have commas in it."))
def _(work: Any) -> None:
    large = vary(7006652)
    gives(work, [f"{large:,}", large], True, Phrase("Drop the commas first."))
    gives(work, [f"{large + 1:,}", large], False)


thrifty = Exercise("thrifty")


def _expect_it_goes_to(pattern: str, work: Any, task: str) -> None:
    is_react = pattern == "react"
    reply = vary("Fine.")
    run, requests = played(work, task, [Step("Done.", answer=reply).text if is_react else reply])
    expect(
        requests and bool(requests[0].actions) == is_react,
        Phrase("{task} should go to {expected}.", task=repr(task), expected=pattern),
    )
    expect_equal(run.answer, reply, THE_ANSWER)


@thrifty.part(Phrase("A task with no digit goes to no_tools."))
def _(work: Any) -> None:
    _expect_it_goes_to("no_tools", work, vary("How are you?"))


@thrifty.part(Phrase("A task with a digit in it goes to react."))
def _(work: Any) -> None:
    _expect_it_goes_to("react", work, f"Treble {vary(12)}.")
