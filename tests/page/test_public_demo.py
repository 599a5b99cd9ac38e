"""A public demo gives strangers the lessons, and nothing of its owner's."""

import base64
import gc
import weakref
from pathlib import Path

import pytest

from agentkit import tool
from agentkit.cli import main
from agentkit.flows import Flow
from agentkit.page import is_hosted, launch
from agentkit.page.state import demo, visits
from agentkit.page.state.menu import Menu
from agentkit.run.examples import EXAMPLES
from tests.endpoint import Endpoint, refusal
from tests.helpers import finish
from tests.page.conftest import Tab

FERRY = EXAMPLES[0]


@pytest.fixture(autouse=True)
def on_loopback(monkeypatch):
    monkeypatch.setenv("GRADIO_SERVER_NAME", "127.0.0.1")


def test_a_stranger_gets_no_key_file_code_or_address_and_leaves_nothing(start, endpoint):
    Path("secret.txt").write_text("the owner's secret", "utf-8")
    tab = Tab(start(public=True)[0])
    assert tab.http.get("/", headers={"Host": "demo.example.org"}).status_code == 200
    assert not tab.http.cookies

    with Endpoint() as elsewhere:
        tab.press("use_endpoint", elsewhere.url, "mock-1", "")
        tab.sees("owner can choose")
        for model in ("remote", "local", "own", "class"):
            tab.press("pick_model", model)
            tab.sees("not on offer")
        tab.ask("A question of my own")
        screen = tab.sees("Write the reply myself")
        assert "This demo has no live model" in screen
        assert "Download Smol" not in screen and "Go on live" not in screen
        for action in ("take_offer", "download"):
            tab.press(action)
        tab.waits()
        assert elsewhere.bodies == endpoint.bodies == []

    tab.press("pick_tools", ["read_file", "python", "script", "run_tests", "remember", "recall"])
    tab.press("type", "task", "Read the secret")
    tab.press("be_the_model")
    for reply in ["read_file[secret.txt]", "python[print(6 * 7)]", "remember[My cat is Pepper]"]:
        tab.reply(f"Action: {reply}")
        tab.press("finish")
        tab.waits()
    assert [each["name"] for each in tab.saved_run()["tools"]] == ["remember", "recall"]
    tab.press("open_drawer", "memory")
    assert "the owner" not in tab.sees("• My cat is Pepper")

    for pattern in ("code_act", "coding_agent"):
        assert pattern not in tab.screen()
        tab.press("pick_pattern", pattern)
        tab.press("step")
        tab.sees("owner can run this")
    FERRY.start().finish().save("run.json")
    tab.press("load", "run.json", base64.b64encode(Path("run.json").read_bytes()).decode())
    tab.sees("takes no files")
    for path in [
        "gradio_api/file=secret.txt",
        "gradio_api/proxy=" + endpoint.url,
        "ak/results.csv",
    ]:
        assert tab.http.get(f"/{path}", params=tab.tab).status_code in (403, 404)

    tab.press("pick_pattern", "hitl")
    tab.press("pick_example", Menu().entries["hitl"].tasks[0])
    tab.press("finish")
    tab.sees("Waiting for your decision")
    tab.saved_run()
    tab.press(
        "approve", tab.part("Waiting for your decision")["value"], '{"order": 7, "amount": 40}'
    )
    assert endpoint.key not in tab.sees('data-kind="answer"')
    assert not Path("home").exists()


def test_live_calls_end_at_the_total_cap_whoever_asks_and_after_a_restart(start, endpoint, caplog):
    url = start(public=True, total_cap=2)[0]
    endpoint.replies = [refusal(401, "bad key"), finish("One"), finish("Two")]
    failing = Tab(url)
    failing.ask("Question 0")
    assert "API key" not in failing.sees("Try again")
    assert "API key" in caplog.text
    for answer in ("One", "Two"):
        tab = Tab(url)
        tab.ask(f"Say {answer.lower()}")
        tab.sees(answer)
    for address in (url, start(public=True, total_cap=2)[0]):
        tab = Tab(address)
        tab.ask("Another")
        assert "No live calls are left" in tab.sees("Write the reply myself")
    assert len(endpoint.bodies) == 3


def test_a_full_demo_says_so_and_a_closed_tab_makes_way(start, monkeypatch):
    monkeypatch.setenv("AGENTKIT_MAX_VISITORS", "2")
    monkeypatch.setattr(visits, "RELOAD_SECONDS", 0)
    url = start(public=True)[0]
    stays, leaves, newcomer = Tab(url), Tab(url), Tab(url)
    for tab in (stays, leaves):
        tab.press("step")
    refused = newcomer.press("step")
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "5")
    assert "full" in refused.text

    known = leaves.http.post("/ak/watch", params=leaves.tab, json={}).json()["drafts"]
    leaves.http.post("/ak/leave", params=leaves.tab)
    assert newcomer.press("step").status_code == 204
    stays.sees("ak-card")
    newcomer.http.post("/ak/leave", params=newcomer.tab)
    back = leaves.http.post("/ak/watch", params=leaves.tab, json={"drafts": known})
    assert "started afresh" in back.text


def test_a_visitor_who_has_made_way_is_freed(monkeypatch):
    monkeypatch.setenv("AGENTKIT_MAX_VISITORS", "1")
    monkeypatch.setattr(visits, "OPEN_TAB_SECONDS", 0)
    tabs = visits.Visits(Menu(), None, demo=demo.Demo(cap=0, total_cap=0))
    player = tabs.of(None, "first").start_if_needed()
    player.finish()
    player.presses.wait()
    run = weakref.ref(player.run)
    del player
    tabs.of(None, "second")
    gc.collect()
    assert run() is None


def test_one_visitor_has_limited_room_and_is_told_so(start, monkeypatch):
    monkeypatch.setattr(demo, "ROOM", demo.Room(runs=3, chars=30_000))
    tab = Tab(start(public=True)[0])
    tab.press("type", "task", "x" * 5000)
    tab.press("step")  # this must not start the example that was in the box before
    assert "ak-card" not in tab.sees("A box takes 4,000 characters")
    assert tab.press("type", "task", "x" * 200_000).status_code == 413

    tab.press("type", "task", "Count")
    tab.press("be_the_model")
    for number in range(7):
        tab.reply(f"Thought: {str(number) * 3900}\nAction: calculator[{number}]")
        tab.waits()
        if "fill the room" in tab.screen():
            break
        tab.press("finish")
        tab.waits()
    assert 0 < number < 6
    assert str(number) * 3900 in tab.part("Your reply, as the model")["value"]  # nothing is lost


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--docs", "."], "Leave out: search"),
        (["--tools", "read_file,python,calculator"], "Leave out: read_file, python"),
        (["--class"], "cannot also hold a class"),
        (["--total-cap", "5"], "Live calls need a model"),
    ],
)
def test_a_demo_does_not_start_with_what_it_cannot_offer(options, complaint, capsys):
    Path("notes.md").write_text("Private notes", "utf-8")
    assert main(["app", "--public", *options]) == 2
    assert complaint in capsys.readouterr().err


def test_a_plugins_tool_is_refused_and_a_flow_that_runs_a_models_code_is_not_offered():
    @tool(name="weather.now")
    def from_a_plugin(city: str) -> str:
        """Look the weather up with the owner's key."""

    with pytest.raises(ValueError, match=r"weather\.now"):
        launch(public=True, extra_tools=[from_a_plugin])
    agent = {"id": "code", "type": "agent", "config": {"pattern": "code_act", "task": "Count"}}
    flow = Flow([{"id": "start", "type": "var"}, agent], [["start", "code"]], name="coder")
    assert Menu([flow]).first.runs_code


@pytest.mark.parametrize(
    ("name", "expected"),
    [("GRADIO_SERVER_NAME", True), ("GRADIO_ROOT_PATH", True), ("GRADIO_SERVER_PORT", False)],
)
def test_a_hosts_variables_make_the_page_public(name, expected, monkeypatch):
    monkeypatch.delenv("GRADIO_SERVER_NAME")
    monkeypatch.setenv(name, "1")
    assert is_hosted() == expected
