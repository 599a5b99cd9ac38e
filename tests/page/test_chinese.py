"""In Chinese, the page translates its own messages wholly, and nobody else's text at all."""

import html
import re

import pytest

from agentkit import Call, tool
from agentkit.core import ToolError
from tests.page.conftest import Tab

REFUSAL = "The account must be verified first."
ONE_OF_OUR_MESSAGES = "Choose something first."


@tool
def look_up() -> str:
    """Look up the account."""
    raise ToolError(REFUSAL)


@tool(needs_approval=True)
def pay() -> str:
    """Pay the bill."""
    return "Paid."


def bank(task, tools):
    yield Call("look_up", {})
    yield Call("pay", {})
    return task


def in_chinese(tab):
    tab.http.post("/ak/watch", params=tab.tab, json={"language": "zh-CN"})
    return tab


def test_the_words_of_a_tool_and_a_person_are_left_alone(start):
    tab = in_chinese(Tab(start(patterns=[bank], tools=[look_up, pay])[0]))
    tab.ask(ONE_OF_OUR_MESSAGES)
    assert REFUSAL in tab.sees("等待你的决定")
    reason = "The limit must be raised first."
    tab.press("reject", tab.part("等待你的决定")["value"], reason)
    tab.sees('data-kind="answer"')
    [trace] = [part["value"] for part in tab.parts().values() if "ak-card" in str(part)]
    assert "必须是" not in trace
    *_, rejection, answer = trace.split("data-kind=")
    # The card shows the English that the model reads, and below it the translation.
    translation = re.findall(r">([^<]*)</pre>", rejection)[-1]
    assert "拒绝" in translation
    assert translation.endswith(reason)
    assert not re.search("[A-Za-z]", translation.removesuffix(reason))
    assert ONE_OF_OUR_MESSAGES in answer


@pytest.mark.parametrize(
    ("presses", "message"),
    [
        ([("type", "max_steps", "lots"), ("step",)], "max_steps 必须是不超过 "),
        ([("pick_pattern", "Step")], "'Step'"),  # a value is not taken for one of our labels
        ([("load", "big.json", None)], "Run.load"),
    ],
)
def test_a_problem_with_a_press_is_in_chinese(tab, presses, message):
    in_chinese(tab)
    for press in presses:
        tab.press(*press)
    [alert] = [part["value"] for part in tab.parts().values() if "⚠" in str(part)]
    assert message in html.unescape(alert)
    assert not alert.replace("⚠", "").isascii()


def test_the_banners_for_a_lost_connection_are_in_both_languages(tab):
    head = tab.http.get("/config").json()["head"]
    assert '--ak-offline: "No connection. Trying again… 连接中断，正在重试……";' in head
