"""Names, the roster, votes, the results, and a class that outlasts its server."""

import csv
import errno
import io
import json
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest

from agentkit.classroom import class_file
from agentkit.page import launch
from agentkit.run.examples import EXAMPLES
from tests.cli.test_cli import COMMAND
from tests.helpers import finish, free_port
from tests.page.conftest import Tab

AWKWARD = '=1+1 <img src="x"> 李'


@pytest.fixture
def classroom(start):
    """A function that starts a class, and returns the teacher's tab and a function to join."""

    def classroom(**options):
        own, join = start(classroom=True, **options)
        return Tab(own), lambda name: Tab(f"{join}&name={quote(name)}")

    return classroom


def results(teacher, earlier=""):
    data = teacher.http.get(f"/ak/results{earlier}.csv", params=teacher.tab).content
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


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
    assert "Download" not in screen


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


@pytest.fixture
def restart(capsys):
    """A function that ends the previous server, starts one, and returns what that prints."""
    port, servers = free_port(), []

    def restart(**options):
        while servers:
            servers.pop().close(False)
        servers.append(launch(port, open_browser=False, block=False, classroom=True, **options))
        return capsys.readouterr().out

    restart.file = Path(f"home/class-{port}.json")
    yield restart
    servers.pop().close(False)


def test_a_restart_loses_neither_the_lesson_nor_who_has_joined(restart):
    printed = restart().split()
    own, code = printed[-1], printed[printed.index("code") + 1]
    teacher, mia = Tab(own), Tab(f"{own.partition('/?')[0]}/?code={code}&name=Mia")
    teacher.press("finish")
    teacher.sees("42")
    teacher.press("fork", 3, EXAMPLES[0].what_if)
    teacher.sees("They part")
    teacher.press("ask_the_class")
    mia.press("vote", "1:Thought")

    assert f"{code}\nGoing on with the 1 who had joined" in restart()
    assert "They part" in mia.sees("Counted: Thought")
    for _ in range(2):
        teacher.press("finish")
    mia.sees("75")
    assert [(row["name"], row["matches"]) for row in results(teacher)] == [("Mia", "1")]
    kept = restart.file.read_text("utf-8")
    assert not any(token in kept for tab in (mia, teacher) for token in tab.http.cookies.values())

    assert "Going on" not in restart(new_class=True)
    assert mia.press("step").status_code == 401


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', json.dumps({"format": 99})])
def test_a_class_that_cannot_be_read_is_set_aside(restart, text):
    restart.file.parent.mkdir()
    restart.file.write_text(text, "utf-8")
    printed = restart()
    assert "could not be read" in printed
    assert restart.file.with_suffix(".earlier-1.json").read_text("utf-8") == text
    Tab(printed.split()[-1]).sees("Joined 0")


def mia_votes(printed):
    """Return the teacher's tab and Mia's, once she has voted."""
    words = printed.split()
    own, code = words[-1], words[words.index("code") + 1]
    teacher, mia = Tab(own), Tab(f"{own.partition('/?')[0]}/?code={code}&name=Mia")
    teacher.press("step")
    teacher.sees("1. Thought")
    teacher.press("ask_the_class")
    mia.press("vote", "1:Action")
    return teacher, mia


@pytest.mark.parametrize("is_the_next_day", [False, True])
def test_a_new_class_keeps_the_votes_of_the_last(restart, is_the_next_day, monkeypatch):
    mia_votes(restart())
    if is_the_next_day:
        monkeypatch.setattr(class_file, "RESUMED_WITHIN_SECONDS", 0)
    for _ in range(2):
        printed = restart(new_class=not is_the_next_day)
    teacher = Tab(printed.split()[-1])
    teacher.sees("Students 1 · Questions 1")
    assert results(teacher) == []
    assert [(row["name"], row["vote"]) for row in results(teacher, "_0")] == [("Mia", "Action")]


def test_a_vote_that_is_counted_outlasts_a_killed_server():
    command = [*COMMAND, "app", "--class", "--no-browser", "--port", str(port := free_port())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = ""
            while "teacher=" not in printed:
                printed += (line := server.stdout.readline())
                assert line, printed
            mia_votes(printed)[1].sees("Counted: Action")
        finally:
            server.kill()
    stored = json.loads(Path(f"home/class-{port}.json").read_bytes())
    assert stored["polls"][0]["votes"] == {"1": "Action"}


def test_a_failing_save_is_seen_by_the_teacher_and_the_student(restart, monkeypatch):
    def full_disk(path, text):
        raise OSError(errno.ENOSPC, "No space left on device")

    printed = restart()
    with monkeypatch.context() as patch:
        patch.setattr(class_file, "write_atomically", full_disk)
        teacher, mia = mia_votes(printed)
        assert "Counted" not in mia.sees("Received, but not saved yet: Action")
        teacher.sees("The class cannot be saved: No space left on device.")
    mia.sees("Counted: Action")
    assert "cannot be saved" not in teacher.screen()
