import base64
import threading
from pathlib import Path

import pytest

from agentkit import Ask, Call, Run
from agentkit.classroom.model_queue import ModelQueue, QueuedModel
from agentkit.core import ModelError
from agentkit.flows import Flow
from agentkit.models import Scripted
from agentkit.tools import read_file
from agentkit.toolsets import tools_named
from tests.endpoint import Endpoint, Raw, delta, refusal, sse
from tests.helpers import act, finish
from tests.page.conftest import Tab


def load(tab, run):
    tab.press("load", "run.json", base64.b64encode(run.to_saved().to_text().encode()).decode())


def approval(tab):
    """Return the press that approves the call which waits in this tab."""
    question = tab.part("Waiting for your decision")["value"]
    return "approve", question, tab.part("Arguments")["value"]


def test_only_the_code_lets_a_student_in(start):
    own, join = start(classroom=True)
    home = own.partition("/?")[0]
    for url in (home, f"{home}/?code=WRONG", f"{home}/?teacher=guess"):
        stranger = Tab(url)
        assert "Class code" in stranger.http.get("/").text
        assert stranger.press("step").status_code == 401
    Tab(join.lower()).sees("following your teacher")
    Tab(own).press("close_class")
    assert "closed to new students" in Tab(home).http.get(join).text
    for _ in range(30):
        last = stranger.http.get("/?code=AAAAAA")
    assert "Too many wrong codes" in last.text


def test_a_student_follows_but_cannot_touch_the_teachers_run_or_anothers(start):
    own, join = start(classroom=True)
    teacher, neighbour = Tab(own), Tab(join)
    teacher.press("pick_pattern", "hitl")
    teacher.press("finish")
    neighbour.press("work_alone")
    neighbour.press("type", "task", "a private task")
    student = Tab(join, teacher.tab["tab"])  # even knowing the teacher's tab
    student.sees("Needs approval")
    for press in [approval(teacher), ("reset",), ("back",), ("close_class",), ("renew_calls",)]:
        student.press(*press)
    student.press("open_drawer", "class")
    assert join[-6:] not in student.screen()
    student.press("take_a_copy")
    student.press(*approval(student))
    student.sees("Refunded")
    teacher.press("open_drawer", "class")
    assert "Refunded" not in teacher.sees("Close to new students")
    assert "Needs approval" in teacher.screen()
    spy = Tab(join, neighbour.tab["tab"])
    spy.press("work_alone")
    assert "a private task" not in spy.screen()


def test_a_student_reaches_no_file_key_or_other_address(start, endpoint, monkeypatch):
    Path("marks.txt").write_text("Petra has 97", "utf-8")
    student = Tab(start(classroom=True)[1])
    for path in ["file=marks.txt", f"proxy={endpoint.url}", "upload", "queue/join", "run/predict"]:
        assert student.http.post(f"/gradio_api/{path}").status_code == 404
        assert student.http.get(f"/gradio_api/{path}").status_code == 404
    assert "Petra" not in student.http.get("/static/..%2f..%2fmarks.txt").text

    student.press("work_alone")
    with Endpoint() as elsewhere:
        student.press("use_endpoint", elsewhere.url, "x", "")
        student.sees("Only the page")
    for model in ("remote", "local", "own"):
        student.press("pick_model", model)
        student.sees("not on offer")

    student.press("pick_tools", ["read_file"])
    student.press("be_the_model")
    student.sees("Your turn")
    student.reply(act("read_file", path="marks.txt"))
    student.press("finish")
    student.sees("no tool named")

    about_to_read = Run("react", "t", [read_file], Scripted([act("read_file", path="marks.txt")]))
    about_to_read.step(2)
    load(student, about_to_read)
    student.press("step")
    assert "Petra has 97" not in student.sees("viewing only")

    own_flow = Flow.load("look_up").to_dict() | {"description": "changed"}
    student.press("reset")
    load(student, Run(Flow.from_dict(own_flow), "t", model="you"))
    student.sees("viewing only")

    endpoint.always = refusal(401, f"wrong key {endpoint.key}")
    student.press("reset")
    student.press("pick_pattern", "react")
    student.ask("Live")
    shown = student.sees("The shared model gave no reply")
    assert endpoint.key not in shown
    assert endpoint.url.split("/")[2] not in shown


def test_a_copy_of_the_teachers_run_does_not_get_the_teachers_own_key(start):
    own, join = start(classroom=True)
    teacher, student = Tab(own), Tab(join)
    with Endpoint() as private:
        private.replies = [act("calculator", expression="6*7"), finish("42")]
        teacher.press("use_endpoint", private.url, "mock-1", private.key)
        teacher.press("type", "task", "Mine")
        teacher.press("step")
        assert private.url not in student.sees("1. Thought")
        student.press("take_a_copy")
        student.press("finish")
        assert "42" in student.sees("no live model")
        assert len(private.bodies) == 1


def test_the_cap_holds_across_tabs_until_the_teacher_renews_it(start, endpoint):
    endpoint.replies = [finish("one"), finish("two")]
    own, join = start(classroom=True, cap=1)
    student = Tab(join)
    student.ask("First")
    student.sees("Live calls left: 0")
    second = Tab(join, cookies=student.http.cookies)
    second.ask("Second")
    second.sees("used all your live calls")
    assert len(endpoint.bodies) == 1
    Tab(own).press("renew_calls")
    second.press("take_offer")
    second.sees("done · ")


def test_turns_go_round_however_many_calls_one_student_has_waiting(endpoint, monkeypatch):
    monkeypatch.setattr("agentkit.classroom.model_queue.REMOTE_CALLS_AT_ONCE", 1)
    go_on, changed = threading.Event(), threading.Semaphore(0)

    def held():
        go_on.wait(30)
        yield sse(delta("stop", content="ok"))

    endpoint.replies = [Raw(held(), content_type="text/event-stream"), *["ok"] * 4]
    queue = ModelQueue(cap=9)
    queue.on_change = changed.release
    greedy, modest, leaver = QueuedModel(queue), QueuedModel(queue), QueuedModel(queue)
    threads = []
    for number, (student, text) in enumerate([(greedy, "g")] * 3 + [(modest, "m")]):
        threads.append(threading.Thread(target=student, args=[Ask(text), lambda _: None]))
        threads[-1].start()
        for _ in range(1 if number else 2):  # it has joined the queue; the first is served too
            assert changed.acquire(timeout=30)
    assert (modest.calls_ahead, greedy.calls_ahead, leaver.calls_ahead) == (1, 2, None)

    def stop(_):
        raise ModelError("Stopped.", "interrupted")

    with pytest.raises(ModelError, match="Stopped"):
        leaver(Ask("l"), stop)
    go_on.set()
    for thread in threads:
        thread.join(30)
    assert [body["messages"][0]["content"] for body in endpoint.bodies] == ["g", "m", "g", "g"]
    assert (leaver.calls_left, queue.calls_waiting) == (9, 0)


def test_the_teachers_own_pattern_can_be_copied_and_run(start):
    def twice(task, tools):
        first = yield Call("calculator", {"expression": task})
        return (yield Call("calculator", {"expression": f"{first} * 2"})).text

    own, join = start(classroom=True, patterns=[twice], task="20 + 1")
    teacher, student = Tab(own), Tab(join)
    teacher.press("step")
    student.sees("twice() in test_class.py is paused")
    student.press("take_a_copy")
    student.press("finish")
    assert "\\n42</pre>" in student.sees("done · ")


def test_a_flow_gets_a_student_no_tool_that_the_settings_would_not(start, monkeypatch):
    monkeypatch.setenv("SERPAPI_API_KEY", "the-teachers-search-key")
    monkeypatch.setattr("agentkit.tools.web_search", lambda key: pytest.fail("the key was used"))
    node = {"id": "read", "type": "tool", "config": {"name": "read_file", "args": {"path": "a"}}}
    flow = Flow([{"id": "start", "type": "var", "config": {}}, node], [["start", "read"]])
    student = Tab(start(classroom=True, patterns=[flow])[1])
    student.ask("Read")
    student.sees("owner can run this")
    student.press("pick_pattern", "flow:look_up")
    student.press("pick_tools", ["calculator"])
    student.ask("Mount Harl")
    student.sees("From local documents")


def test_a_loaded_run_brings_no_script_no_huge_limit_and_no_file_reader(start):
    own, join = start(classroom=True)
    for url, run in [
        (join, Run("react", "t", tools_named(["script"]), "you")),
        (join, Run("react", "t", [], "you", max_steps=10**6)),
        (own, Run("react", "t", [read_file], "you")),
    ]:
        load(tab := Tab(url), run)
        tab.sees("viewing only")
    tab.press("pick_tools", ["read_file"])
    load(tab, run)
    tab.press("step")
    tab.sees("Your turn")


def test_a_fifth_tab_is_refused_until_one_is_closed(start):
    join = start(classroom=True)[1]
    first = Tab(join)
    first.press("step")
    *others, fifth = (Tab(join, cookies=first.http.cookies) for _ in range(4))
    assert [tab.press("work_alone").status_code for tab in (*others, fifth)] == [204] * 3 + [429]
    others[0].http.post("/ak/leave", params=others[0].tab)
    assert fifth.press("work_alone").status_code == 204
    first.sees("1. Thought")


def test_an_opened_step_does_not_cut_short_the_copy_of_a_later_run(start):
    own, join = start(classroom=True)
    teacher, student = Tab(own), Tab(join)
    teacher.press("step")
    student.sees("1. Thought")
    student.press("inspect", 0, 1)
    teacher.press("pick_pattern", "function_calling")
    teacher.press("finish")
    student.sees("done · 4 events")
    student.press("take_a_copy")
    assert "can see this run" in student.sees("done · 4 events")
