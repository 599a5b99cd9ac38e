"""One browser has one seat. The teacher can look at it or remove it, and the class has a cap."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.classroom.conftest import results, seats
from tests.daemons import eventually
from tests.endpoint import refusal
from tests.helpers import finish
from tests.page.conftest import Tab


def test_a_form_that_is_sent_again_finds_the_same_seat(restart):
    printed = restart()
    (teacher,) = seats(printed)
    home = str(teacher.http.base_url)
    form = {"form": "1", "code": printed.splitlines()[0].split()[-1], "name": "Mia"}
    cookies = dict(Tab(home).http.cookies)  # as they are once the form has been opened

    def send(cookies):
        return httpx2.get(home, params=form, cookies=cookies, trust_env=False, verify=False)

    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(send, [cookies] * 3))
    teacher.press("close_class")
    restart()
    replies.append(send(cookies))
    for reply in replies:  # whichever reply gets through
        Tab(home, cookies=reply.cookies).sees("Student 1")
    teacher.press("open_class")
    assert "Allow cookies" in send({}).text
    assert [row["name"] for row in results(teacher)] == ["Mia"]


def test_a_removed_seat_keeps_its_number_its_calls_and_its_counted_votes(restart, endpoint):
    printed = restart(cap=2)
    teacher, mia, omar = seats(printed, "Mia", "Omar")
    endpoint.replies = [finish("Mine")]
    omar.ask("One call")
    omar.sees("Live calls left: 1")
    for number in (1, 2):
        teacher.press("show_tally")
        teacher.press("ask_the_class")
        for student in (mia, omar):
            student.press("vote", f"{number}:Thought")

    for tab, action in [(mia, "ask_to_remove"), (mia, "remove_student")]:
        tab.press(action, 2)
    teacher.press("look_at_student", 2)
    teacher.press("remove_student", 2)  # without the question first
    teacher.press("ask_to_remove", 2)
    assert "Answered: 2 of 2" in teacher.sees("This cannot be undone")
    teacher.press("remove_student", 2)
    teacher.sees("Answered: 1 of 1")
    assert omar.press("vote", "2:Thought").status_code == 401

    restart(cap=2)
    assert "Your teacher has removed you" in omar.http.get("/").text
    omar.http.get("/", params={"code": printed.splitlines()[0].split()[-1], "name": "Omar"})
    omar.press("work_alone")
    assert "Live calls left: 1" in omar.sees("Student 3")
    rows = [(row["student"], row["vote"], row["removed"]) for row in results(teacher)]
    assert rows[2:] == [("2", "Thought", "1"), ("2", "", "1"), ("3", "", ""), ("3", "", "")]


def test_more_seats_bring_the_class_no_more_calls(restart, endpoint):
    printed = restart(cap=5, total_cap=2)
    endpoint.replies = [finish("Done")] * 5
    teacher, *students = seats(printed, "A", "B", "C", "D")
    for student in students:
        student.ask("One call")
    for student in students:
        eventually(lambda s=student: re.search("done · |Needs a reply", s.screen()))
    _, late = seats(restart(cap=5, total_cap=2), "E")
    late.ask("One more")
    assert "The class has used all its live calls" in late.sees("Needs a reply")
    assert len(endpoint.bodies) == 2
    teacher.sees("Renew them in the Class drawer")

    teacher.press("renew_calls")
    assert "used all" not in late.sees("Live calls left: 2") + teacher.screen()
    assert not re.search(r"stuck \d|at the cap \d", teacher.screen())
    late.press("take_offer")
    late.sees("done · ")


def test_the_models_failure_is_shown_only_while_it_lasts(classroom, endpoint, monkeypatch):
    teacher, join = classroom()
    mia = join("Mia")
    endpoint.replies = [refusal(401, "Bad key"), finish("Fine"), refusal(401, "Bad key")]
    mia.ask("First")
    teacher.sees("OPENAI_API_KEY")
    mia.sees("Try again")
    mia.press("take_offer")
    mia.sees("Fine")
    assert "OPENAI_API_KEY" not in teacher.screen()
    mia.ask("Second")
    teacher.sees("OPENAI_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "a-corrected-key")
    eventually(lambda: "OPENAI_API_KEY" not in teacher.screen())


def test_a_private_look_changes_no_phone_and_a_hidden_name_shows_nowhere(restart):
    teacher, ana, omar = seats(restart(), "Anabel", "Omar")
    projector = Tab(str(teacher.http.base_url), cookies=teacher.http.cookies)
    teacher.press("step")
    before = omar.sees("1. Thought")
    ana.press("type", "task", "My private task")
    ana.press("be_the_model")
    ana.sees("Your turn")
    omar.press("look_at_student", 1)
    teacher.press("look_at_student", 1)
    teacher.sees("My private task")
    assert "My private task" not in omar.screen() + projector.screen()
    assert "Student 2" in before

    for tab in (teacher, projector):
        tab.press("show_names")
    teacher.press("project", 1)
    projector.sees("A copy of the run of <bdi>Anabel")
    teacher.press("put_beside", 0)
    assert "Anabel" not in omar.sees("My private task") + omar.sees("ak-side")
    teacher.press("hide_names")

    def everything():
        teacher.press("look_at_student", 1)
        screens = [tab.sees("My private task") for tab in (teacher, projector, omar)]
        files = [omar.http.get(f"/ak/run.{kind}", params=omar.tab) for kind in ("json", "html")]
        return "".join(screens + [file.raise_for_status().text for file in files])

    assert "Anabel" not in everything()
    teacher.press("show_names")
    restart()
    assert "Anabel" not in everything()
