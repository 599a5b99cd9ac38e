"""A press belongs to what was on screen, acts on the run on show, and replaces no typed text."""

import json

import pytest

from agentkit.models import Scripted
from agentkit.run.examples import EXAMPLES, examples_of
from agentkit.watch import watch
from tests.helpers import finish
from tests.page.conftest import Tab
from tests.watch.helpers import AGENT, pays, ran

FERRY = EXAMPLES[0]
TOO_LATE = "The page had changed"


def finished(tab):
    tab.press("finish")
    tab.sees('data-kind="answer"')
    tab.waits()


def test_a_late_press_does_not_act_on_another_run(tab):
    finished(tab)
    tab.press("open_drawer", "what-if")
    meaning = tab.meaning_of("fork")
    tab.press("pick_example", EXAMPLES[1].task)
    finished(tab)
    tab.press("open_drawer", "what-if")
    tab.press("fork", 3, "Free.", meaning=meaning)
    assert "Fork at event" not in tab.sees(TOO_LATE)
    tab.press("fork", 3, "Free.", meaning=tab.meaning_of("fork"))
    assert TOO_LATE not in tab.sees("Fork at event 3")


def test_two_presses_on_one_label_do_not_confirm_a_removal(tab):
    finished(tab)
    tab.press("open_drawer", "keep")
    meaning = tab.meaning_of("remove_run")
    for _ in range(2):
        tab.press("remove_run", meaning=meaning)
    assert "ak-card" in tab.sees(TOO_LATE)


def test_a_late_reply_does_not_answer_the_next_prompt(tab):
    tab.press("be_the_model")
    tab.sees("Your reply, as the model")
    tab.press("finish")  # so that the run plays on to the next prompt
    tab.press("pick_move", "current_time")
    tab.press("type", "reply", "Action: calculator[6*7]")
    meaning = tab.meaning_of("send_reply")
    tab.press("send_reply", meaning=meaning)
    tab.sees("42</pre>")
    tab.waits()
    tab.press("type", "reply", finish("Not meant yet"))
    tab.press("send_reply", meaning=meaning)
    assert 'data-kind="answer"' not in tab.sees(TOO_LATE)


def test_follow_up_never_acts_on_a_run_that_is_not_on_show(tab):
    finished(tab)
    tab.press("pick_example", EXAMPLES[1].task)
    tab.press("step")
    tab.press("open_drawer", "chat")
    assert tab.part("After the answer")["value"] is None
    tab.press("ask", "And twice that?")
    assert "Follow-up:" not in tab.sees("Finish this run first")
    tab.press("pick_parent", 0)  # unless the visitor chooses it
    tab.press("ask", FERRY.follow_up)
    assert tab.saved_run()["options"]["history"][0]["content"] == FERRY.task


def test_the_follow_up_is_suggested_and_plays_after_the_fork_and_the_comparison(tab):
    finished(tab)
    tab.press("fork", 3, FERRY.what_if)
    tab.press("compare_with", FERRY.rival)
    finished(tab)
    for number in (1, 2):
        tab.press("switch_to", number)
        tab.waits()
        answer = tab.saved_run()["log"][-1]
        tab.press("open_drawer", "chat")
        assert tab.part("Next question")["value"] == FERRY.follow_up
        assert "✓ Recorded" in tab.screen()
        tab.press("ask", FERRY.follow_up)
        finished(tab)
        assert tab.saved_run()["options"]["history"][1]["content"] in json.dumps(answer)


@pytest.mark.parametrize(
    ("drawer", "box", "label"),
    [("what-if", "what_if", "Had it been"), ("chat", "follow_up", "Next question")],
)
def test_typed_text_outlasts_every_change_of_suggestion(tab, drawer, box, label):
    finished(tab)
    tab.press("open_drawer", drawer)
    assert tab.part(label)["value"] in (FERRY.what_if, FERRY.follow_up)
    tab.press("type", box, "My own words")
    for press in [("back",), ("pick_point", 1), ("compare_with", "no_tools"), ("switch_to", 1)]:
        tab.press(*press)
        tab.press("finish")
        tab.waits()
        tab.press("open_drawer", drawer)
        assert tab.part(label)["value"] == "My own words", press


def test_a_typed_task_stays_in_its_box_while_the_controls_act_on_the_run_on_show(tab):
    finished(tab)
    tab.press("type", "task", "Half a thought")
    tab.press("fork", 3, FERRY.what_if)
    tab.press("compare_with", FERRY.rival)
    finished(tab)
    assert tab.saved_run()["task"] == FERRY.task
    assert tab.part("Task")["value"] == "Half a thought"
    tab.press("step")  # that run has ended, so the typed task is next
    assert tab.saved_run()["task"] == "Half a thought"


def test_edited_arguments_stay_with_their_own_call(tab):
    tab.press("pick_pattern", "hitl")
    tab.press("finish")
    tab.sees("Waiting for your decision")
    tab.press("type", "args", '{"order": 7, "amount": 1}')
    tab.press("pick_example", examples_of("hitl")[1].task)
    tab.press("finish")
    tab.sees("Waiting for your decision")
    assert tab.part("Arguments")["value"] == '{"order": 7, "amount": 40}'
    tab.press("switch_to", 0)
    tab.waits()
    assert tab.part("Arguments")["value"] == '{"order": 7, "amount": 1}'


def test_the_boxes_of_a_tool_do_not_replace_a_typed_reply(tab):
    tab.press("be_the_model")
    tab.sees("Your reply, as the model")
    tab.press("type", "reply", "Thought: mine")
    tab.press("type", "blank0", "6 * 7")
    assert tab.part("Your reply, as the model")["value"] == "Thought: mine"
    tab.sees("the boxes do not change it")
    tab.press("discard_reply")
    assert "6 * 7" in tab.part("Your reply, as the model")["value"]


def test_a_watched_program_is_asked_about_again_and_an_edit_is_no_error(start):
    with watch(AGENT, Scripted(pays)) as run:
        tab = Tab(start(watched=run)[0])
        tab.press("step")
        tab.sees('data-kind="action"')
        tab.press("fork", 1, "Action: pay(amount=7)")
        finished(tab)
        screen = tab.screen()
        assert 'data-kind="error"' not in screen
        assert ran() == ["7"]
        tab.press("put_beside", -1)
        tab.waits()
        [trace] = [part for part in tab.parts().values() if 'data-kind="answer"' in str(part)]
        assert trace["value"].count("It says paid 7") == 1

        for _ in range(2):
            tab.press("fork", 2, "refused")
            question = tab.sees("Waiting for your decision") and tab.part(
                "Waiting for your decision"
            )
            tab.press("reject", question["value"], "")
            tab.waits()
            assert "Waiting for your decision" not in tab.screen()
        assert ran() == ["7"]


def test_the_form_says_which_of_several_prompts_it_answers(tab):
    tab.press("pick_pattern", "plan_execute")
    tab.press("be_the_model")
    steps = [{"instruction": text, "order": 1} for text in ("Measure the tower", "Count the gulls")]
    tab.reply(json.dumps({"tasks": steps}))
    for step in steps:
        tab.waits()
        tab.press("finish")
        tab.waits()
        [subject] = [str(part) for part in tab.parts().values() if "You are replying" in str(part)]
        assert step["instruction"] in subject
        tab.reply(finish("Done"))


def test_a_question_of_the_run_beside_is_named_and_you_can_play_that_run(tab):
    finished(tab)
    tab.press("compare_with", "function_calling")
    tab.waits()
    tab.press("be_the_model")
    assert "<b>This acts on run 2. Function calling" in tab.sees("Your reply, as the model")
    assert len(tab.part("Showing")["choices"]) == 2


def test_a_changed_reply_shows_at_once_and_its_parent_outlasts_a_replay(tab):
    finished(tab)
    tab.press("fork", 1, finish("I would rather not say"))
    tab.sees("written by a person")
    for action in ("reset", "step"):
        tab.press(action)
    assert len(tab.part("Showing")["choices"]) == 3


def test_a_deleted_suggestion_can_be_brought_back(tab):
    finished(tab)
    tab.press("open_drawer", "chat")
    tab.parts()
    tab.press("type", "follow_up", "")
    tab.sees("Bring back the suggestion")
    tab.press("discard_follow_up")
    assert tab.part("Next question")["value"] == FERRY.follow_up


def test_two_runs_that_are_the_same_are_not_said_to_part(tab):
    finished(tab)
    tab.press("compare_with", "react")
    tab.waits()
    finished(tab)
    assert "They part" not in tab.sees("the two runs are the same")
