import ast
import re
from pathlib import Path

import pytest

import agentkit
from agentkit import Run
from agentkit.host.language import chinese, in_language
from agentkit.host.messages import known_messages, translated
from agentkit.lessons import check
from agentkit.lessons.notebook_errors import NO_LONGER_SO
from agentkit.models import Scripted
from agentkit.page import drawers, keeping, polls, preferences, roster, turns
from agentkit.page.joining import SEEN_BY_THE_TEACHER
from agentkit.page.menu import Menu
from agentkit.patterns import PATTERNS
from agentkit.run import STOPPED
from agentkit.run.examples import EXAMPLES
from agentkit.views import advice, wording
from agentkit.widgets import Stepper
from tests.endpoint import refusal
from tests.helpers import act, finish
from tests.views.messages_in_the_source import messages

# For each function that takes words to show, which argument they are.
SAYERS = {"say": 0, "hint": 0, "button": 0, "dropdown": 0, "in_both": 0, "textbox": 1}
SAYERS |= {"careful_button": 0, "in_class": 0}


def words_in_the_source():
    for file in Path(agentkit.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            name = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]
            if name in SAYERS and isinstance(words := node.args[SAYERS[name]], ast.Constant):
                yield words.value


def test_everything_on_the_page_has_chinese_words():
    words = [*words_in_the_source(), *drawers.DRAWERS.values(), *preferences.MODELS.values()]
    words += [text for entry in Menu().entries.values() for text in (entry.name, entry.about)]
    words += [STOPPED, keeping.TOO_BIG, turns.USED_UP, turns.NO_REPLY, turns.NO_MODEL]
    words += [*advice.WAYS_ON.values(), *advice.CONTROLS.values(), *roster.STATES]
    words += [advice.NOT_RECORDED, advice.NOT_DOWNLOADED, advice.HOW_TO_REPLY, advice.BE_THE_MODEL]
    words += [polls.NEXT, polls.APPROVAL, polls.OTHER, SEEN_BY_THE_TEACHER, NO_LONGER_SO]
    words += Stepper(Run("react", "t", model="you")).buttons
    words.append(Run("react", "Never recorded", model="recorded").finish().events[-1].text)
    for chart in (pattern.about.chart for pattern in PATTERNS.values()):
        words += [*chart.boxes, *re.findall(": (.+)", chart.arrows)]
    assert len(words) > 200
    assert set(words) - chinese().keys() == set()


def test_a_translation_has_the_same_gaps():
    for english, ours in (chinese() | known_messages()).items():
        assert sorted(re.findall("{.*?}", english)) == sorted(re.findall("{.*?}", ours))


def test_every_error_and_every_verdict_of_check_has_chinese_words():
    assert len(messages()) > 500
    assert messages().keys() - known_messages().keys() - chinese().keys() == set()


def test_each_message_is_recognised_with_its_gaps_filled():
    with in_language("zh"):
        for english, ours in known_messages().items():
            filled = [re.sub(r"\{(\d)\}", r"<\1>", text) for text in (english, ours)]
            assert translated(filled[0]) == filled[1] or "}{" in english


@pytest.mark.parametrize("status", [400, 401, 402, 404])
def test_a_providers_failure_is_in_chinese_but_for_its_own_words(endpoint, status):
    endpoint.always = refusal(status, "NOPE")
    run = Run("react", "t", model="remote").finish()
    with in_language("zh"):
        shown = wording.body(run.events[-1])
    assert not re.search("[a-z]{2} [a-z]{2}", shown), shown


def test_check_and_a_tools_error_speak_chinese_and_the_model_still_reads_english():
    def countdown(n):
        yield n

    run = Run("react", "t", model=Scripted([act("calculator", expression="1/0"), finish("x")]))
    with in_language("zh"):
        assert repr(check(countdown)) == "✗ countdown(3) 应当产出 [3, 2, 1]，但产出了 [3]。"
        shown = run.finish()._repr_html_()
    assert "因为除以了零" in shown
    assert "divides by zero" in run.log.replies[-1].request.messages[-1]["content"]


def test_no_card_of_an_example_has_words_of_ours_in_english_alone():
    lacking = set()
    for example in EXAMPLES:
        for event in next(example.branches()).events:
            with in_language("zh"):
                title, body = wording.title(event), wording.body(event) + wording.gloss(event)
            is_ours = event.fields.get("by") in ("pattern", "agentkit") and "text" in event.fields
            texts = [title, *[body] * (is_ours and event.kind not in ("answer", "node", "draft"))]
            lacking |= {text for text in texts if text.isascii()}
    assert lacking == set()


def test_only_our_own_words_are_translated():
    run = Run("react", "Reset", [], Scripted([finish("Step")])).finish()
    with in_language("zh"):
        shown = run._repr_html_()
    assert "回答" in shown
    assert re.findall(r">\n(Reset|Step|重置|单步)</pre>", shown)[-1] == "Step"
    assert "重置" not in shown
