import re

import pytest

from agentkit import Run
from agentkit.host.language import in_language
from agentkit.lessons import check
from agentkit.models import Scripted
from agentkit.run.examples import EXAMPLES
from agentkit.views import wording
from tests.endpoint import refusal
from tests.helpers import act, finish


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
                title, body = wording.title(event), wording.body(event) + wording.footnote(event)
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
