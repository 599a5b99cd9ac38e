"""A class in real browsers: a phone that sleeps, a double tap on Join, and a full roster."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.moves import button, cards, drawer, press, task_box
from tests.classroom.conftest import results
from tests.daemons import eventually
from tests.page.conftest import Tab, start  # noqa: F401

PHONE = {"width": 390, "height": 720, "has_touch": True}


@contextmanager
def asleep(page):
    """Cut a page off and freeze its scripts, as a phone does when its screen goes dark."""
    devtools = page.context.new_cdp_session(page)
    page.context.set_offline(True)
    devtools.send("Page.setWebLifecycleState", {"state": "frozen"})
    yield
    devtools.send("Page.setWebLifecycleState", {"state": "active"})
    page.context.set_offline(False)


def test_a_phone_that_sleeps_loses_nothing_and_catches_up(start, visit, monkeypatch):  # noqa: F811
    # With these, the server gives up on a silent tab in seconds, and not in hours.
    monkeypatch.setenv("AGENTKIT_VISIT_SECONDS", "1")
    monkeypatch.setattr("agentkit.page.state.visits.SILENCE_FACTOR", 3)
    monkeypatch.setattr("agentkit.page.state.visits.OPEN_TAB_SECONDS", 4)
    monkeypatch.setattr("agentkit.page.serving.routes.WATCH_SECONDS", 0.5)
    own, join = start(classroom=True)
    phone = visit(f"{join}&name=Mia", **PHONE)
    press(phone, "Work on my own")
    task_box(phone).fill("Half a question")
    press(phone, "Follow the teacher")
    press(phone, "I am stuck")
    expect(button(phone, "I am fine now")).to_be_visible()
    teacher = Tab(own)
    teacher.press("ask_the_class")
    ballot = phone.locator("#poll")
    ballot.get_by_label("Thought").click()
    expect(ballot).to_contain_text("Counted: Thought")

    phone.context.set_offline(True)
    ballot.get_by_label("Answer").click()  # this change of mind stays in the phone for now
    with asleep(phone):
        teacher.press("open_drawer", "class")
        assert "stuck 1" in teacher.sees("Student 1, away")
        for _ in range(2):  # the tally, and then the event
            teacher.press("step")
        teacher.sees("running · 1 event")
        teacher.press("ask_the_class")
        teacher.sees("Answered: 0 of 1")

    expect(cards(phone)).to_have_count(1)
    expect(ballot).to_contain_text("after event 1")
    expect(phone.locator("#activity")).to_contain_text("was not counted")
    expect(ballot.locator("input:checked")).to_have_count(0)
    ballot.get_by_label("Action").click()
    expect(ballot).to_contain_text("Counted: Action")
    assert [row["vote"] for row in results(teacher)] == ["Thought", "Action"]
    press(phone, "I am fine now")
    teacher.sees("following 1")
    press(phone, "Work on my own")
    expect(task_box(phone)).to_have_value("Half a question")


def test_eighty_students_are_in_view_beside_the_code(start, visit):  # noqa: F811
    own, join = start(classroom=True)
    phone = visit(join.replace("code=", "join="), **PHONE)
    phone.get_by_label("Name or nickname").fill("Ana")

    def lose_the_reply(route):
        cookies = route.request.all_headers()["cookie"]
        lost.append(client.http.get(route.request.url, headers={"Cookie": cookies}))
        route.fulfill(status=204)  # the browser stays on the form, and gets no cookie

    lost, client = [], Tab(own.partition("/?")[0])
    phone.route(re.compile("name=Ana"), lose_the_reply, times=1)
    button(phone, "Join 加入").click(no_wait_after=True)
    eventually(lambda: phone.wait_for_timeout(50) or lost)
    assert lost[0].status_code == 303
    button(phone, "Join 加入").dblclick(no_wait_after=True)
    expect(phone.locator("#own-number")).to_have_text("Student 1")
    press(phone, "Work on my own")
    press(phone, "Step")

    for number in range(2, 81):
        client.http.cookies.clear()
        client.http.get(f"{join}&name=Pupil{number}")
    teacher = visit(own, 1280, 720)
    press(teacher, "Projector size")
    expect(teacher.locator("#roster button")).to_have_count(80)
    for selector in (".ak-invitation svg", "#join-code", "#roster"):
        expect(teacher.locator(selector)).to_be_in_viewport(ratio=0.99)

    press(teacher, "Student 1")
    expect(teacher.locator("#student .ak-card")).to_have_count(1)
    press(teacher, "Remove…")
    press(teacher, "Remove this student")
    expect(teacher.locator("#roster button")).to_have_count(79)
    expect(phone.get_by_role("alert")).to_contain_text("Your teacher has removed you")


def test_a_vote_hides_nothing_and_the_private_look_follows_the_run(start, visit):  # noqa: F811
    own, join = start(classroom=True)
    phone, projector, teacher = visit(f"{join}&name=Mia", **PHONE), visit(own), Tab(own)
    teacher.press("pick_pattern", "hitl")
    teacher.press("finish")
    teacher.sees("Waiting for your decision")
    teacher.waits()
    teacher.press("ask_the_class")
    expect(phone.locator("#poll")).to_be_visible()
    drawer(phone, "Code")
    expect(phone.locator(".ak-lit").first).to_be_in_viewport()

    press(phone, "Take my own copy")
    for panel in ("#approval", "#poll"):
        expect(phone.locator(panel)).to_be_visible()
        assert phone.locator(panel).evaluate("it => it.scrollHeight <= it.clientHeight + 1")
    press(phone, "Put it away")
    expect(button(phone, "Reject")).to_be_in_viewport(ratio=1)

    drawer(projector, "Class")
    press(projector, "Student 1")
    press(phone, "Approve")
    press(phone, "To the end")
    expect(projector.locator('#student-run [data-kind="answer"]')).to_be_in_viewport()
