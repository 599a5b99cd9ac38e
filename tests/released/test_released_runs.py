"""Files of each kind that were stored by a release. They are never changed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from agentkit import Budget, Run
from agentkit.flows import Flow
from agentkit.models import Recorded, Scripted
from agentkit.models.cassette import Cassette
from agentkit.sessions import Store
from agentkit.tools import plugin_tools
from tests.classroom.conftest import restart, results  # noqa: F401
from tests.page.conftest import Tab

HERE = Path(__file__).parent


@pytest.mark.parametrize("file", sorted(HERE.glob("run-*/*.json")), ids=lambda file: file.stem)
def test_it_opens_whole(file):
    stored, run = json.loads(file.read_bytes()), Run.load(file)
    assert run.task == stored["task"]
    for entry, item in zip(run.log.entries, stored["log"], strict=True):
        assert (entry.kind, entry.scope) == (item["kind"], item["scope"])
        assert entry.fields.items() >= item["fields"].items()
        if "reply" in item:
            assert entry.reply.text == stored["replies"][item["reply"]].get("text", "")
            assert entry.request.messages
    assert run._repr_html_().count('class="ak-card"') == len(run.events)


def test_a_refund_is_remembered():
    assert Run.load(HERE / "run-1/hitl_edited.json").state == {"refunded": {"7": 20}}


def test_a_waiting_run_can_still_be_decided():
    run = Run.load(HERE / "run-1/hitl_waiting.json", model=Scripted(["Done."]))
    run.approve(run.pending[0].id)
    assert (run.finish().answer, run.state) == ("Done.", {"refunded": {"7": 40}})


@pytest.mark.parametrize(
    ("name", "script", "answer"),
    [
        ("react", ["Hello."], "Hello."),
        ("router", ['{"kind": "fact"}', "Hugo Pell"], "Hugo Pell"),
        ("taller", ["83", "47"], "The Copper Tower is 36 metres taller than the Gull Lighthouse."),
    ],
)
def test_a_flow_still_runs(name, script, answer):
    flow = Flow.load(HERE / "flow-1" / f"{name}.yaml")
    assert Run(flow, model=Scripted(script)).finish().answer == answer


def store_from(folder):
    with closing(sqlite3.connect("old.db")) as database:
        database.executescript((HERE / folder / "sqlite.sql").read_text("utf-8"))
    return Store("old.db")


def test_a_session_database_opens_whole_and_its_waiting_turn_can_be_decided():
    (session,) = store_from("sessions-1").latest()
    nodes = session.nodes
    assert (session.title, [node.depth for node in nodes]) == ("库存 ✅", [0, 1, 2, 3, 2, 3])
    assert "teapot" in session.tool_calls(nodes[1])[0]["result"]
    assert len(session.events()) == 12
    done = session.approve(nodes[5], session.tool_calls(nodes[5])[0]["id"], model=Scripted(["OK"]))
    assert (done.content, session.run(done).state) == ("OK", {"refunded": {"7": 40}})


def test_a_database_with_memories_opens_whole():
    store = store_from("sessions-2")
    assert store.memory("mia").texts() == ["Mia lives in Leeds.", "家里养了一只猫，名叫汤圆。"]
    (session,) = store.latest()
    node = session.nodes[-1]
    done = session.approve(node, session.tool_calls(node)[0]["id"], model=Scripted(["OK"]))
    assert session.run(done).state == {"refunded": {"7": 40}}


def test_a_plugin_still_loads(monkeypatch):
    monkeypatch.setenv("AGENTKIT_PLUGINS", str(HERE / "plugin-1"))
    monkeypatch.setenv("SHOP_KEY", "shop-0123456789")
    stock, order, with_tax = plugin_tools(["shop.*"])
    assert (stock.needs_approval, order.needs_approval) == (False, True)
    assert str(with_tax(price=8)) == "10.0"


def test_a_recordings_file_still_plays():
    model = Recorded(HERE / "recordings-1/recordings.json")
    assert Run("no_tools", "What is 17 * 3?", [], model).finish().answer == "It is 51."


def test_a_repeated_request_still_gets_each_of_its_replies():
    cassette = Cassette(HERE / "recordings-1/repeated.json", "never")
    request = cassette.recordings.requests[0]
    assert [cassette.play(request).text for _ in range(2)] == ["Heads.", "Tails."]


def test_a_budget_prices_and_a_value_are_kept():
    run = Run.load(HERE / "run-1-with-budget/typed.json")
    assert (run.value, run.spending.budget) == ({"total": 51}, Budget(calls=4, cost=1))
    assert run.usage.cost == pytest.approx(0.168)


def test_a_class_goes_on_with_its_votes(restart):  # noqa: F811
    restart.file.parent.mkdir()
    shutil.copyfile(HERE / "class-1/class.json", restart.file)
    teacher = Tab(restart().split()[-1])
    teacher.sees("2. Action")
    rows = [(row["name"], row["vote"], row["matches"]) for row in results(teacher)]
    assert rows == [("Mia", "Action", "1"), ("李明", "Answer", "0")]


def test_a_class_goes_on_with_its_students_work(restart):  # noqa: F811
    shutil.copytree(HERE / "class-2/classes", restart.file.parent / "classes")
    shutil.copyfile(HERE / "class-2/class.json", restart.file)
    teacher = Tab(restart().split()[-1])
    assert "stuck 1" in teacher.sees("2. Action")
    rows = [(row["name"], row["matches"], row["removed"]) for row in results(teacher)]
    assert rows == [("Mia", "1", ""), ("李明", "0", ""), ("Omar", "1", "1")]
    teacher.press("look_at_student", 2)
    assert "半个问题" in teacher.sees("done · 4 events")
