"""A vote gets its tally and its outcome, whatever the teacher shows in the meantime."""

import pytest

from tests.classroom.conftest import results, seats
from tests.daemons import eventually
from tests.endpoint import refusal
from tests.helpers import finish

WHAT_HAPPENED = "✓ what happened"


def step_to(teacher, seq):
    teacher.press("step")
    teacher.sees(f"running · {seq} event")


def outcomes(teacher):
    return [(row["outcome"], row["matches"]) for row in results(teacher) if row["student"] == "1"]


@pytest.fixture
def voted(restart):
    """The teacher, Mia and Omar. Mia has voted on event 2, and Omar is ahead on his own."""
    teacher, mia, omar = seats(restart(), "Mia", "Omar")
    omar.press("finish")
    omar.sees("done · ")
    step_to(teacher, 1)
    teacher.press("ask_the_class")
    mia.press("vote", "1:Action")
    return teacher, mia, omar


def test_two_polls_on_one_event_that_are_put_away_both_get_the_outcome(voted, restart):
    teacher, mia, _ = voted
    teacher.press("put_poll_away")  # an open vote cannot be put away
    mia.sees("Counted: Action")
    for number in (2, 3):
        teacher.press("show_tally")
        teacher.press("put_poll_away")
        if number == 2:
            teacher.press("ask_the_class")
            mia.press("vote", "2:Answer")
    assert outcomes(teacher) == [("not known", "")] * 2
    restart()
    step_to(teacher, 2)
    assert "ak-tally" not in mia.sees("2. Action")
    assert outcomes(teacher) == [("Action", "1"), ("Action", "0")]


def test_an_open_vote_outlasts_whatever_else_is_shown(voted, restart):
    teacher, mia, omar = voted
    teacher.press("back")
    assert "Counted: Action" in mia.sees("· 0 events")
    for press in [("project", 2), ("reset",), ("pick_pattern", "hitl")]:
        teacher.press(*press)
        assert "Counted: Action" in mia.sees("about another of the teacher")
    restart()
    assert "Heron Ferry cost?”, after event 1" in omar.sees("run, not yours")
    omar.press("vote", "1:Answer")
    teacher.press("show_tally")
    teacher.press("finish")
    assert WHAT_HAPPENED not in teacher.sees("Needs approval")
    assert "ak-tally" in teacher.screen()

    teacher.press("return_to_poll")
    teacher.sees("running · 1 event")
    step_to(teacher, 2)
    for tab in (teacher, mia, omar):
        tab.sees(f"1 {WHAT_HAPPENED}")
    omar.press("put_poll_away")
    assert "ak-tally" not in omar.screen()
    assert "ak-tally" in mia.screen()
    step_to(teacher, 3)
    eventually(lambda: "ak-tally" not in mia.screen())
    assert outcomes(teacher) == [("Action", "1")]


def test_after_reset_the_same_run_settles_the_vote_and_back_spoils_none(voted):
    teacher, mia, _ = voted
    teacher.press("reset")
    teacher.press("step")  # this shows the tally
    teacher.press("finish")
    assert WHAT_HAPPENED in mia.sees("done · ")

    teacher.press("back")
    teacher.sees("· 7 events")
    teacher.press("ask_the_class")
    mia.press("vote", "2:Answer")
    teacher.press("show_tally")
    assert WHAT_HAPPENED not in mia.sees("ak-tally")
    teacher.press("put_poll_away")
    assert outcomes(teacher) == [("Action", "1"), ("Answer", "1")]

    teacher.press("ask_the_class")
    mia.press("send_words", "Typed for the last question", "2")
    mia.sees("not counted")
    assert [row["own_words"] for row in results(teacher)] == [""] * 6


def test_only_the_run_that_was_asked_about_decides_a_vote(classroom, endpoint):
    teacher, join = classroom()
    mia = join("Mia")
    for tab in (teacher, mia):
        tab.press("pick_pattern", "hitl")
        tab.press("finish")
        tab.sees("Waiting for your decision")
    teacher.press("ask_the_class")
    mia.press("vote", "1:Reject")
    question = mia.part("Waiting for your decision")["value"]
    mia.press("approve", question, mia.part("Arguments")["value"])
    mia.sees("Refunded")
    teacher.press("project", 1)
    assert "Answered: 1 of 1" in teacher.sees("Refunded")
    teacher.press("show_tally")
    teacher.press("return_to_poll")
    teacher.sees("Waiting for your decision")
    teacher.press("reject", teacher.part("Waiting for your decision")["value"], "No.")
    teacher.sees(f"1 {WHAT_HAPPENED}")

    endpoint.replies = [refusal(401, "Wrong key"), finish("Hello")]
    teacher.press("pick_pattern", "react")
    teacher.press("type", "task", "Say hello")
    teacher.press("ask_the_class")
    mia.press("vote", "2:Thought")
    teacher.press("show_tally")
    teacher.press("step")
    assert WHAT_HAPPENED not in teacher.sees("failed · ")  # the model's failure is no outcome
    teacher.press("take_offer")
    teacher.sees(WHAT_HAPPENED)
    assert outcomes(teacher) == [("Reject", "1"), ("Thought", "1")]


def test_a_replay_keeps_the_polls_run_and_settles_it_after_a_restart(voted, restart):
    teacher, _, _ = voted
    teacher.press("step")
    step_to(teacher, 2)
    teacher.press("ask_the_class")
    for action in ("show_tally", "reset"):
        teacher.press(action)
    step_to(teacher, 1)
    assert teacher.part("Showing")["value"] == 1  # the first run is still in the list
    restart()
    for seq in (2, 3):
        step_to(teacher, seq)
    teacher.waits()
    assert outcomes(teacher)[1] == ("Observation", "")


def test_steps_that_were_pressed_during_the_vote_do_not_skip_its_tally(voted):
    teacher, mia, _ = voted
    meaning = teacher.meaning_of("step")
    for _ in range(3):
        teacher.press("step", meaning=meaning)
    assert "running · 1 event" in mia.sees("ak-tally")
    assert outcomes(teacher) == [("not known", "")]


def test_a_student_who_works_alone_can_put_the_ballot_away_and_find_it_again(voted):
    _, _, omar = voted
    omar.sees("Your vote")
    omar.press("put_poll_away")
    assert "Your vote" not in omar.screen()
    omar.press("follow")
    omar.sees("Your vote")
