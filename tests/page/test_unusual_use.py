"""What a visitor may do that no demonstration shows."""

import base64
from pathlib import Path

import pytest

from agentkit.models import Scripted
from agentkit.run.examples import EXAMPLES, examples_of
from agentkit.views import bylines
from tests.endpoint import Endpoint
from tests.helpers import finish, free_port
from tests.page.conftest import Tab

FERRY = EXAMPLES[0]


@pytest.mark.parametrize(
    "press",
    [("reset",), ("pick_pattern", "reflection"), ("pick_example", EXAMPLES[1].task)],
    ids=lambda press: press[0],
)
def test_no_single_press_loses_a_run_or_a_typed_task(tab, endpoint, press):
    endpoint.replies = [finish("A long answer")]
    tab.ask("My own task")
    tab.sees("A long answer")
    tab.press(*press)
    screen = tab.sees("Earlier runs: 1")
    assert "My own task" in screen
    assert "A long answer" not in screen
    tab.press("switch_to", 0)
    tab.sees("A long answer")
    assert len(endpoint.bodies) == 1


def test_removing_a_run_takes_two_presses_in_a_row(tab):
    tab.press("finish")
    tab.sees("42")
    for press in [("remove_run",), ("open_drawer", "keep"), ("remove_run",)]:
        tab.press(*press)
    assert "ak-card" in tab.sees("Press again")
    tab.press("remove_run")
    assert "ak-card" not in tab.screen()


def test_try_again_uses_the_corrected_address_and_errors_name_the_control(tab):
    tab.press("use_endpoint", f"http://127.0.0.1:{free_port()}/v1", "mock-1", "sk-mine-0123456789")
    tab.ask("Hello")
    screen = tab.sees("Try again")
    assert "in Settings" in screen
    assert "OPENAI_" not in screen
    with Endpoint() as right:
        right.replies = [finish("Reached")]
        tab.press("use_endpoint", right.url, "mock-1", right.key)
        tab.press("take_offer")
        tab.press("finish")
        tab.sees("Reached")


def test_the_controls_describe_the_run_that_is_shown(tab):
    tab.press("finish")
    tab.sees("42")
    tab.press("ask", FERRY.follow_up)
    tab.sees(f"2. Follow-up: {FERRY.follow_up}")
    assert tab.part("Task")["value"] == FERRY.follow_up
    tab.press("compare_with", "function_calling")
    tab.sees("3. Function calling")
    tab.press("switch_to", 2)
    assert "<span>Pattern</span> <b>Function calling</b>" in tab.screen()
    rival = tab.saved_run()
    assert rival["task"] == FERRY.follow_up
    assert rival["options"]["history"][0]["content"] == FERRY.task


def test_a_double_click_forks_once_and_loaded_runs_can_be_told_apart(tab):
    tab.press("finish")
    tab.sees("42")
    for _ in range(2):
        tab.press("fork", 3, FERRY.what_if)
    tab.sees("2. Fork at event 3")
    FERRY.start().finish().save("run.json")
    for name in ("mia.json", "omar.json"):
        tab.press("load", name, base64.b64encode(Path("run.json").read_bytes()).decode())
    names = [name for name, _ in tab.part("Showing")["choices"]]
    assert names[2:] == ["3. Loaded: mia.json", "4. Loaded: omar.json"]


def test_being_the_model_by_picking_a_tool_and_filling_it_in(tab):
    tab.press("type", "task", "What is 6 times 7?")
    tab.press("be_the_model")
    assert "calculator: " in tab.sees("The form of a reply")
    tab.press("send_reply")
    tab.sees("Fill in the form")
    tab.press("pick_move", "calculator")
    assert tab.part("expression")["visible"]
    tab.press("type", "blank0", "6 * 7")
    tab.press("send_reply")
    tab.press("finish")
    assert "The form of a reply" in tab.sees("42</pre>")
    tab.press("pick_move", "(answer)")
    assert tab.part("answer")["value"] == ""
    tab.press("type", "blank0", "It is 42.")
    tab.press("send_reply")
    tab.press("finish")
    assert "It is 42." in tab.sees('data-kind="answer"')


def test_a_fixed_nodes_action_is_not_credited_to_the_model():
    by_a_tool_node, by_an_agent_node = (
        bylines.author(example.start().finish().log.of_kind("action")[0])
        for example in examples_of("flow:router")
    )
    assert by_a_tool_node == "written by the pattern"
    assert by_an_agent_node.startswith("recorded from SmolLM3")


def test_a_loaded_follow_up_goes_on_with_its_examples_critic(tab):
    later = examples_of("reflection")[0].start().finish().follow_up("And in feet?")
    later.resume(Scripted(["About 203 feet."])).step()
    later.save("run.json")
    tab.press("load", "run.json", base64.b64encode(Path("run.json").read_bytes()).decode())
    tab.press("finish")
    screen = tab.sees('data-kind="answer"')
    assert "no_shop_talk" in screen
    assert "viewing only" not in screen


def test_the_chinese_page_opens_on_a_chinese_example_and_keeps_a_typed_task(url):
    chinese, typing = Tab(url), Tab(url)
    chinese.http.post("/ak/watch", params=chinese.tab, json={"language": "zh-CN"})
    assert not chinese.part("任务")["value"].isascii()
    chinese.press("finish")
    assert "Thought<" not in chinese.sees('data-kind="answer"')
    typing.press("type", "task", "Mine")
    typing.press("switch_language")
    assert typing.part("任务")["value"] == "Mine"


def test_an_example_that_has_a_history_plays_again_after_reset(tab):
    example = next(each for each in examples_of("compacting") if each.start().recipe.history)
    tab.press("pick_pattern", "compacting")
    tab.press("pick_example", example.task)
    for _ in range(2):
        tab.press("finish")
        tab.sees('data-kind="answer"')
        tab.press("reset")
        tab.sees("ak-welcome")
        assert tab.part("Task")["value"] == example.task
