import base64
import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from agentkit import Run
from agentkit.classroom.members import Student
from agentkit.classroom.model_queue import ModelQueue, QueuedModel
from agentkit.host.keys import hide_keys
from agentkit.models import Scripted
from agentkit.page import launch
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.menu import Menu
from agentkit.page.state.preferences import Preferences
from agentkit.run.examples import EXAMPLES
from tests.daemons import eventually
from tests.endpoint import Endpoint
from tests.helpers import finish, free_port
from tests.page.conftest import Tab


def test_thirty_visitors_never_cross_and_one_who_waits_holds_up_nobody(url):
    waiting = Tab(url)
    waiting.press("pick_pattern", "hitl")
    waiting.press("finish")
    waiting.sees("Needs approval")

    def visit(number):
        tab = Tab(url)
        tab.press("type", "task", f"marker{number}x")
        tab.press("be_the_model")
        tab.sees("Your turn")
        tab.reply(finish(f"answer{number}x"))
        tab.press("finish")
        return tab.sees("done · ")

    with ThreadPoolExecutor(30) as pool:
        screens = list(pool.map(visit, range(30)))
    for number, screen in enumerate(screens):
        for word in ("marker", "answer"):
            assert [n for n in range(30) if f"{word}{n}x" in screen] == [number]
    assert "marker" not in waiting.sees("waiting · ")


def test_a_press_that_is_sent_twice_counts_once(tab):
    for number in (1, 1, 2, 2, 1):
        tab.press("step", number=number)
    tab.press("open_drawer", "inside", number=3)
    assert "running · 2 events" in tab.sees("2. Action")


def test_a_key_goes_only_to_its_address_and_leaves_with_its_visitor(start, monkeypatch):
    monkeypatch.setenv("AGENTKIT_VISIT_SECONDS", "1")
    url, _ = start()
    mine, other = Tab(url), Tab(url)
    with Endpoint() as server, Endpoint() as second:
        server.key = "a-visitors-own-key"
        server.replies = [finish(f"I saw {server.key}")]
        mine.press("use_endpoint", server.url, "mock-1", server.key)
        mine.ask("Only for me")
        shown = mine.sees("I saw [key hidden]")
        shown += mine.http.get("/ak/run.json", params=mine.tab).text + mine.http.get("/config").text
        assert server.key not in shown
        assert not any(
            server.key.encode() in f.read_bytes() for f in Path().rglob("*") if f.is_file()
        )
        other.ask("Theirs")
        assert server.url not in other.sees("not on this computer yet")
        assert len(server.bodies) == 1

        second.key = server.key
        moved = Tab(url)
        moved.press("use_endpoint", server.url, "mock-1", server.key)
        moved.press("use_endpoint", second.url, "mock-1", "")
        moved.ask("Elsewhere")
        moved.sees("failed · ")

    mine.http.post("/ak/leave", params=mine.tab)
    eventually(lambda: hide_keys(server.key) == server.key)
    eventually(lambda: not is_in_memory("Only for me"))


def is_in_memory(task):
    gc.collect()
    return any(type(run) is Run and run.task == task for run in gc.get_objects())


def test_settings_reach_the_request(tab, endpoint):
    endpoint.replies = [finish("ok")]
    tab.press("pick_tools", ["calculator", "no_such_tool"])
    tab.press("type", "system_prompt", "Speak like a pirate.")
    tab.press("type", "max_steps", "lots")
    tab.ask("Hello")
    tab.sees("max_steps must be a whole number")
    tab.press("type", "max_steps", "3")
    tab.press("finish")
    tab.sees("done · ")
    prompt = endpoint.bodies[0]["messages"][0]["content"]
    assert "pirate" in prompt
    assert "- calculator(" in prompt
    assert "- search(" not in prompt
    saved = tab.http.get("/ak/run.json", params=tab.tab).json()
    assert saved["options"]["max_steps"] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_run_loads_however_an_editor_has_saved_it(tab, encoding):
    run = Run("react", "库存还有多少支笔", [], Scripted([finish("还有四支")])).finish()
    data = run.to_saved().to_text().replace("\n", "\r\n").encode(encoding)
    tab.press("load", "run.json", base64.b64encode(data).decode())
    tab.sees("还有四支")


def test_a_bad_file_is_named_and_costs_nothing(tab):
    tab.press("step")
    flow = EXAMPLES[-1].start().finish().to_saved()
    flow.options = {"flow": {"name": "x"}}
    for data, complaint in [
        (b"hello", "notes.json is damaged, or is not a saved run"),
        (b"\x89PNG\0\1\2", "notes.json is binary"),
        (flow.to_text().encode(), "notes.json is damaged"),
    ]:
        tab.press("load", "notes.json", base64.b64encode(data).decode())
        assert "1. Thought" in tab.sees(complaint)


def test_only_this_computers_own_pages_are_answered(tab):
    assert tab.http.get("/", headers={"Host": "evil.example"}).status_code == 403
    assert tab.http.post("/ak/press", headers={"Origin": "http://evil.example"}).status_code == 403
    assert tab.http.post("/ak/press", content=b"x" * 8_000_000).status_code == 413


@pytest.mark.parametrize("is_student", [False, True])
def test_every_example_and_its_rival_play_from_recordings_whatever_keys_are_set(
    is_student, endpoint
):
    menu = Menu()
    student = Student(QueuedModel(ModelQueue(cap=9))) if is_student else None
    preferences = Preferences(menu, Drafts(), student)
    for example in EXAMPLES:
        entry, rival = menu.entry(example.pattern), menu.entry(example.rival)
        if is_student and entry.runs_code:
            with pytest.raises(ValueError, match="owner can run this"):
                preferences.start(entry, example.task)
            continue
        own = preferences.start(entry, example.task)
        for run in (own, preferences.rival(rival, own)):
            assert run.finish().status in ("done", "waiting"), (example, run)
    assert endpoint.bodies == []


def test_passing_through_a_list_with_the_tab_key_changes_nothing(tab):
    tab.press("step")
    for press in [("pick_model", "auto"), ("switch_to", None)]:
        tab.press(*press)
    assert "⚠" not in tab.sees("1. Thought")


def test_closing_the_page_answers_the_request_that_waits(monkeypatch):
    monkeypatch.setattr("agentkit.page.serving.routes.WATCH_SECONDS", 600)
    blocks = launch(free_port(), open_browser=False, block=False, quiet=True)
    tab = Tab(blocks.local_url)
    version = tab.http.post("/ak/watch", params=tab.tab, json={}).json()["version"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(tab.http.post, "/ak/watch", params=tab.tab, json={"version": version})
        assert not wait([waiting], 1).done
        blocks.close(verbose=False)
        assert waiting.result().status_code == 200


def test_a_run_with_a_live_reply_is_saved_as_it_goes(tab, endpoint):
    tab.press("finish")
    tab.sees('data-kind="answer"')
    assert list(Path("home").glob("runs/*")) == []  # a recording can be played again
    endpoint.replies = [finish("My own answer")]
    tab.ask("My own task")
    tab.sees('data-kind="answer"')
    eventually(
        lambda: [Run.load(f).answer for f in Path("home").glob("runs/*.json")] == ["My own answer"]
    )


def test_the_state_and_the_classroom_load_without_gradio():
    """Import-linter does not see what a package's `__init__.py` loads on the way to a module."""
    modules = "sys, agentkit.page.state.visits, agentkit.classroom.class_file"
    script = f"import {modules}; sys.exit('gradio' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
