"""The rule: a pattern's messages reach the model as they are, and its cards hold its words."""

import json
import re

import pytest

from agentkit import Call, Run, Thought
from agentkit.core import Ask
from agentkit.lessons.course import COURSE_RECORDINGS
from agentkit.models import Local, Scripted
from agentkit.models.local.template import smollm3_template
from agentkit.models.recorded import read_cached
from agentkit.models.recordings import shipped
from agentkit.parsing import parse_step
from agentkit.patterns import passes_tests
from agentkit.run.examples import EXAMPLES
from agentkit.storage.replies import digest
from agentkit.tools import calculator, python
from agentkit.views import bylines, wording
from agentkit.views.inside import inside
from tests.helpers import act, finish, of_kind

COURSE = read_cached(COURSE_RECORDINGS)
REPLIES = list((shipped().replies | COURSE.replies).values())
MAY_BE_SENT = {"model", "messages", "tools", "stop", "grammar", "response_format", "temperature"}
MAY_BE_SENT |= {"max_tokens", "stream", "stream_options", "parallel_tool_calls"}
MAY_BE_SENT |= {"chat_template_kwargs", "seed", "return_progress"}


def test_the_recordings_are_stamped_with_todays_model_and_template():
    stamp = {"model": "SmolLM3-3B Q4_0", "template": digest(smollm3_template())}
    assert shipped().stamps == COURSE.stamps == [stamp]
    assert {(reply.model, reply.source) for reply in REPLIES} == {(stamp["model"], "live")}


def test_a_request_has_the_same_reply_in_the_package_and_in_the_course():
    for fingerprint in shipped().replies.keys() & COURSE.replies.keys():
        assert shipped().replies[fingerprint] == COURSE.replies[fingerprint]


def test_every_recorded_request_was_sent_as_the_pattern_made_it():
    assert len(REPLIES) > 100
    for reply in REPLIES:
        asked = json.dumps(reply.request.messages, sort_keys=True)
        sent = json.dumps(reply.sent["messages"], sort_keys=True)
        assert sent == re.sub(r'("name": "\w+)\.', r"\1__", asked)  # a dot may not be sent
        assert len(reply.sent.get("tools", [])) == len(reply.request.tools)
        assert reply.sent.keys() <= MAY_BE_SENT
        # It would be sent so today, though a report of progress is now asked for too.
        assert reply.sent | {"return_progress": True} == Local().body_for(reply.request)


def test_no_recorded_reply_was_rewritten():
    for reply in REPLIES:
        arrived = json.loads(reply.raw) if reply.raw else {"content": reply.text}
        assert arrived.get("content", "") == reply.text
        assert len(arrived.get("tool_calls", [])) == len(reply.calls)


def test_a_grammar_writes_only_labels_and_the_names_of_real_tools():
    held = [reply for reply in REPLIES if "grammar" in reply.sent]
    assert held
    for reply in held:
        rules = re.sub(r"(?m)^(%.*|value_\d+: %json .*)$", "", reply.sent["grammar"])
        literals = [json.loads(text) for text in re.findall(r'"(?:\\.|[^"\\])*"', rules)]
        form = {"Thought", "Action", "type", "tool", "name", "args", "finish", "answer"}
        names = {tool["name"] for tool in reply.request.actions}
        assert set(re.findall(r"[\w.]+", " ".join(literals))) - form == names


def words_of(reply):
    """All that the model wrote, read without the code that marks a card's author."""
    if reply.request.actions is not None:
        step = parse_step(reply.text, reply.request.actions)
        return f"{step.thought} {step.answer} {wording.call_text(step.tool, step.args)}"
    if reply.request.schema:
        return " ".join([reply.text, *strings_in(json.loads(reply.text))])
    return " ".join([reply.text, *(wording.call_text(c.tool, c.args) for c in reply.calls)])


def strings_in(value):
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in strings_in(item)]
    return [str(value)]


def test_every_card_that_credits_the_model_holds_its_words():
    runs = [run for example in EXAMPLES for run in example.branches()]
    cards = [e for run in runs for e in run.events if "recorded from" in bylines.byline(e)]
    assert len(cards) > 200
    for card in cards:
        if card.kind == "plan":
            shown = [step["text"] for step in card.steps if step["status"] == "waiting"]
        elif card.kind == "classification":
            shown = [card.intent, card.risk]
        elif card.kind == "action" and not (card.reply.calls or card.request.actions):
            shown = [card.tool, *map(str, card.args.values())]  # from a plan's line, or from code
        else:
            shown = [wording.body(card)]
        assert all(text in words_of(card.reply) for text in shown), card


def last_author(pattern, script, kind, tools=(calculator,), **options):
    run = Run(pattern, "A task", tools, Scripted(script), **options).finish()
    return bylines.author(of_kind(run, kind)[-1])


def opinionated(task, tools):
    reply = yield Ask(task)
    yield Thought("My code has decided.")
    yield Call("calculator", {"expression": "1 + 1"})
    return f"I do not believe {reply.text}"


@pytest.mark.parametrize(
    ("pattern", "script", "kind"),
    [
        ("react", [""] * 3, "answer"),
        ("function_calling", [""] * 3, "answer"),
        ("no_tools", [""], "answer"),
        ("plan_execute_replan", ["No."] * 3, "answer"),
        ("plan_execute_replan", ['{"steps": ["a"]}', finish("b"), *["No."] * 4], "review"),
        ("reflection", lambda messages: "Fine.", "critique"),
        ("triage", ['{"intent": "fraud", "risk": "high"}', "They were robbed."], "action"),
        ("flow:router", ['{"kind": "fact"}', "Hugo Pell"], "action"),
        *[(opinionated, ["that"], kind) for kind in ("thought", "action", "answer")],
    ],
)
def test_words_that_code_wrote_are_not_credited_to_the_model(pattern, script, kind):
    assert last_author(pattern, script, kind, None) == "written by the pattern"


def test_nor_are_a_repair_and_the_tests_that_a_critic_runs():
    assert last_author("react", ["Final Answer: 4"], "repair") == "agentkit"
    critic, draft = passes_tests("assert x"), "```python\nx = 1\n```"
    author = last_author("reflection", [draft], "action", [python], critic=critic)
    assert author == "written by the pattern"


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ([finish('库存 "4"\nand\t✅ \\ more')], "answer"),
        (["**Thought:** add\nAction: Calculator[1 + 1]", finish("2")], "action"),
        ([f"<think>Hm.</think>{act('calculator', expression='2')}", finish("2")], "action"),
        (['Action: {"type":"finish","answer":42}'], "answer"),
    ],
)
def test_the_models_words_stay_its_own_however_it_spelled_them(script, kind):
    assert last_author("react", script, kind) == "scripted"


def test_inside_says_when_a_grammar_held_the_form():
    def shown(pattern):
        run = next(each for each in EXAMPLES if each.pattern == pattern).start()
        return inside(run.step(1), run.events, run.task)

    for pattern in ("react", "function_calling", "plan_execute"):
        assert "grammar" in shown(pattern) and "rewritten" not in shown(pattern)
    assert "A grammar held the reply" in shown("react")
    assert "grammar" not in shown("no_tools")


def test_react_reads_at_most_700_tokens_before_its_first_thought():
    starts = [example.start().step(1) for example in EXAMPLES if example.pattern == "react"]
    assert 0 < max(event.reply.prompt_tokens for event in starts) <= 700


@pytest.mark.parametrize(
    ("pattern", "plan"),
    [
        ("plan_execute_replan", {"steps": ["Refund order 7."]}),
        ("plan_execute", {"tasks": [{"instruction": "Refund order 7.", "order": 1}]}),
    ],
)
def test_a_worker_is_told_the_whole_task(pattern, plan):
    task, model = "Refund order 7. Do not refund more than 20 crowns.", Scripted([json.dumps(plan)])
    Run(pattern, task, model=model).finish()
    assert task in model.requests[1].messages[-1]["content"]
