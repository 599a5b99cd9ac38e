import json
import sys

import pytest

from agentkit import Ask, Run
from agentkit.cli.status_line import events_with_status
from agentkit.host.keys import remember_key
from agentkit.models import Scripted
from agentkit.patterns.rag.rag import CITED
from agentkit.widgets import Stepper
from tests.daemons import eventually
from tests.endpoint import delta, stream
from tests.helpers import act, finish

SEARCH = {"name": "search", "description": "", "parameters": {"type": "object"}}
REACT = {"actions": [SEARCH]}
PLAN = {"type": "object", "properties": {"steps": {"type": "array"}}}
QUOTED = 'It is "Heron",\nat 5 € 😀 a trip.'


def letter_by_letter(text):
    return [delta(content=letter) for letter in text]


def words_of(endpoint, *responses, **request):
    def pattern(task, tools):
        yield Ask(task, **request)
        return "Done."

    endpoint.replies = list(responses)
    heard = []
    Run(pattern, "Go.", on_words=heard.append).finish()
    return heard


def joined(heard):
    kinds = dict.fromkeys(words.kind for words in heard)
    return {kind: "".join(words.text for words in heard if words.kind == kind) for kind in kinds}


@pytest.mark.parametrize(
    ("reply", "request_", "expected"),
    [
        (finish(QUOTED, "I know it now."), REACT, {"thought": "I know it now.", "answer": QUOTED}),
        (act("search", "I will look.", query="ferry"), REACT, {"thought": "I will look."}),
        (
            'Thought: 我知道答案了。\nAction: {"type":"finish","answer":"渡轮要四十分钟。"}',
            REACT,
            {"thought": "我知道答案了。", "answer": "渡轮要四十分钟。"},
        ),
        (
            "思考：我要先查一查渡轮的时间。\n行动：search[渡轮]",
            REACT,
            {"thought": "我要先查一查渡轮的时间。"},
        ),
        (
            "**Thought:** It is quite easy.\nFinal Answer: It takes 40 minutes.",
            REACT,
            {"thought": "It is quite easy.", "answer": "It takes 40 minutes."},
        ),
        (
            "Thought: It is quite easy.\nAction: Finish[It takes 40 minutes]",
            REACT,
            {"thought": "It is quite easy.", "answer": "It takes 40 minutes"},
        ),
        (
            "Thought: I will add them.\n<code>\nprint({'a': 1})\n</code>",
            {},
            {"thought": "I will add them."},
        ),
        ("A set looks like this:\n{1, 2}", {}, {"answer": "A set looks like this:\n{1, 2}"}),
        (
            "<think>Let me see now.</think>It is 40 minutes.",
            {},
            {"thought": "Let me see now.", "answer": "It is 40 minutes."},
        ),
        (
            'I will look.\n<tool_call>{"name": "search", "arguments": {}}</tool_call>',
            {"tools": [SEARCH]},
            {"answer": "I will look."},
        ),
        (
            json.dumps({"citations": [{"passage": 1, "quote": "A quote."}], "answer": QUOTED}),
            {"schema": CITED},
            {"answer": QUOTED},
        ),
        (
            '```json\n{"steps": ["Find the fare.", "Add it up."]}\n```',
            {"schema": PLAN},
            {"data": "steps: Find the fare.\nsteps: Add it up."},
        ),
    ],
)
def test_a_person_gets_the_words_once_and_as_they_come(endpoint, reply, request_, expected):
    heard = words_of(endpoint, stream(*letter_by_letter(reply), delta("stop")), **request_)
    assert joined(heard) == expected
    assert len(heard) > len(expected)
    assert [words.kind for words in heard if words.is_start] == list(expected)
    at_once = words_of(endpoint, stream(delta(content=reply), delta("stop")), **request_)
    assert joined(at_once) == expected


def test_a_providers_reasoning_is_a_thought(endpoint):
    reasoning = [delta(reasoning_content=word, reasoning=word) for word in ("Let ", "me ", "see.")]
    heard = words_of(endpoint, stream(*reasoning, *letter_by_letter("It is 4."), delta("stop")))
    assert joined(heard) == {"thought": "Let me see.", "answer": "It is 4."}


def test_no_part_of_a_key_is_streamed(endpoint):
    remember_key(key := "sk-streamed-0123456789")
    heard = words_of(endpoint, stream(*letter_by_letter(f"Use {key} now."), delta("stop")))
    assert joined(heard) == {"answer": "Use [key hidden] now."}


def test_the_words_start_again_when_a_broken_reply_is_asked_for_again(endpoint):
    busy = {"error": {"code": 429, "message": "Busy."}}
    heard = words_of(endpoint, stream(*letter_by_letter("The first is "), busy), "A second try.")
    assert [words.text for words in heard if words.is_start] == ["The", "A"]
    assert heard[-1].so_far == "A second try."


def test_a_model_that_does_not_stream_gives_its_words_whole_with_their_branch():
    heard, tokens = [], []
    model = Scripted(lambda _: "Answer: 4")
    options = {"on_words": heard.append, "on_token": lambda *token: tokens.append(token)}
    Run("vote", "Go.", model=model, samples=2, **options).finish()
    assert [(words.scope, str(words)) for words in heard] == [
        ("main/1.1", "Answer: 4"),
        ("main/1.2", "Answer: 4"),
    ]
    assert not tokens


def test_the_terminal_shows_the_latest_words_as_plain_text(endpoint, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "30")
    endpoint.replies = [finish("It is \x1b[2J a long,\nlong way to the other side.")]
    assert len(list(events_with_status(Run("react", "Go.")))) == 2
    drawn = capsys.readouterr().err.split("\r")
    assert "Thought: I know it." in drawn
    assert any(line.endswith("the other side.") for line in drawn)
    assert not any(len(line) > 29 or set(line) & set("{\x1b\n") for line in drawn)


@pytest.mark.parametrize("name", ["on_words", "on_token"])
def test_a_mistake_in_the_users_function_is_raised_and_costs_no_reply(endpoint, name):
    endpoint.replies = ["It is four."]
    run = Run("no_tools", "Go.", **{name: lambda first, *_: first.txt})
    with pytest.raises(AttributeError, match="txt"):
        run.finish()
    assert (run.finish().answer, len(endpoint.bodies)) == ("It is four.", 1)


def test_the_users_function_lasts_through_a_follow_up_a_load_and_a_stepper():
    heard = []
    run = Run("no_tools", "Go.", model=Scripted(["One.", "Two."]), on_words=heard.append)
    Run.load(run.to_saved(), model=Scripted(["Loaded."]), on_words=heard.append).finish()
    stepper = Stepper(run.finish().follow_up("Again."))
    stepper.buttons["Step"].click()
    eventually(lambda: list(map(str, heard)) == ["Loaded.", "One.", "Two."])


def test_prose_that_begins_like_a_label_is_still_an_answer(endpoint):
    heard = words_of(endpoint, "Observation: the tide is high.", tools=[SEARCH])
    assert joined(heard) == {"answer": "Observation: the tide is high."}
    heard = words_of(endpoint, "Final Answer: It is 4.\nObservation: not at all true", **REACT)
    assert joined(heard) == {"answer": "It is 4."}
