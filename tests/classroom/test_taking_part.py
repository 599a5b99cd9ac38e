"""Names, the roster, votes and the results."""

from tests.classroom.conftest import results
from tests.helpers import finish
from tests.page.conftest import Tab

AWKWARD = '=1+1 <img src="x"> 李'


def test_one_vote_each_and_the_tally_comes_before_the_reveal(classroom):
    teacher, join = classroom()
    mia, omar, awkward, _ = map(join, ["Mia", "Omar", AWKWARD, "Mia"])
    teacher.press("step")
    teacher.sees("1. Thought")
    teacher.press("ask_the_class")
    mia.sees("What happens next?")
    for student, choice in [(mia, "1:Answer"), (mia, "1:Action"), (omar, "1:Answer")]:
        student.press("vote", choice)
    Tab(str(mia.http.base_url), cookies=mia.http.cookies).press("vote", "1:Action")
    awkward.press("vote", "1:<b>Made up</b>")
    awkward.press("send_words", AWKWARD, "1")
    omar.press("show_tally")  # only the teacher can
    assert "ak-tally" not in teacher.sees("Answered: 3 of 4") + mia.sees("Counted: Action")

    teacher.press("step")
    for screen in (teacher.sees("ak-tally"), mia.sees("ak-tally")):
        assert "2. Action" not in screen
        assert "what happened" not in screen
        assert "<img" not in screen
    omar.press("vote", "1:Action")
    omar.sees("that vote had closed.")
    teacher.press("step")
    assert "2. Action" in mia.sees("1 ✓ what happened")

    rows = [(r["name"], r["vote"], r["own_words"], r["matches"]) for r in results(teacher)]
    assert rows == [
        ("Mia", "Action", "", "1"),
        ("Omar", "Answer", "", "0"),
        (f"'{AWKWARD}", "", f"'{AWKWARD}", ""),
        ("Mia (2)", "", "", ""),
    ]
    assert mia.http.get("/ak/results.csv", params=mia.tab).status_code == 403


def test_a_vote_on_an_approval_decides_nothing_by_itself(classroom):
    teacher, join = classroom()
    mia = join("Mia")
    teacher.press("pick_pattern", "hitl")
    teacher.press("finish")
    teacher.sees("Take a vote")
    teacher.press("ask_the_class")
    assert "refund(order=7, amount=40)" in mia.sees("Should this call run?")
    mia.press("vote", "1:Approve")
    teacher.press("show_tally")
    assert "Refunded" not in teacher.sees("ak-tally")
    teacher.press("reject", teacher.part("Waiting for your decision")["value"], "No.")
    teacher.sees("rejected")
    [row] = results(teacher)
    assert (row["vote"], row["outcome"], row["matches"]) == ("Approve", "Reject", "0")


def test_the_teacher_sees_how_each_student_is_getting_on(classroom, endpoint):
    teacher, join = classroom(cap=1)
    names = ["Follows", "Alone", "Hand", "Capped", "Gone"]
    follows, alone, hand, capped, gone = students = [*map(join, names)]
    assert "Your teacher can see" in Tab(str(gone.http.base_url)).http.get("/").text
    for student in students:
        student.screen()
    for student in (alone, capped):
        student.press("work_alone")
    hand.press("raise_hand")
    endpoint.replies = [finish("My own answer")]
    capped.ask("My own task")
    assert "Your teacher can see this run." in capped.sees("My own answer")
    gone.http.post("/ak/leave", params=gone.tab)
    screen = teacher.sees("stuck 1 · at the cap 1 · on their own 1 · following 1 · away 1")
    assert "Capped" not in screen
    teacher.press("show_names")
    teacher.sees("4 <bdi>Capped</bdi>")
    teacher.press("hide_names")

    alone.press("project", 4)
    assert "My own answer" not in alone.screen() + follows.screen()
    teacher.press("project", 4)
    assert "Capped" not in follows.sees("My own answer") + teacher.sees("My own answer")


def test_at_the_cap_only_what_can_work_is_offered(classroom, endpoint):
    teacher, join = classroom(cap=1)
    mia = join("Mia")
    mia.press("work_alone")
    endpoint.replies = [finish("First"), finish("Second")]
    mia.ask("One")
    mia.sees("First")
    mia.ask("Two")
    assert "Go on live" not in mia.sees("Write the reply myself")
    teacher.press("renew_calls")
    teacher.sees("Live calls made 1,")
    mia.sees("Go on live")
    mia.press("take_offer")
    mia.press("finish")
    mia.sees("Second")
    teacher.press("close_class")
    assert "join-code" not in teacher.sees("Closed to new students")


def test_in_a_class_with_no_model_the_teacher_is_told(classroom):
    teacher, join = classroom()
    teacher.sees("No live model")
    mia = join("Mia")
    mia.press("work_alone")
    mia.ask("My own task")
    screen = mia.sees("Write the reply myself")
    assert "Go on live" not in screen
    assert "and go on" not in screen


def test_a_new_tab_finds_the_lesson_and_a_students_own_work(classroom):
    teacher, join = classroom()
    mia, omar = join("Mia"), join("Omar")
    teacher.press("step")
    omar.press("work_alone")
    omar.press("finish")
    omar.sees('data-kind="answer"')
    for old in (teacher, omar):
        old.http.post("/ak/leave", params=old.tab)
    teacher, omar = (Tab(str(t.http.base_url), cookies=t.http.cookies) for t in (teacher, omar))
    teacher.sees("1. Thought")
    mia.sees("1. Thought")
    omar.sees('data-kind="answer"')
    teacher.press("step")
    mia.sees("2. Action")
