"""Sessions. Each test that uses `open_store` runs on SQLite and on PostgreSQL."""

import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text, update

from agentkit import Call, assistant, user
from agentkit.core import threads
from agentkit.host.language import in_language, translate
from agentkit.models import Scripted
from agentkit.patterns import PATTERNS
from agentkit.sessions import Conflict, NotFound, Store, StoreError, leases, tables
from tests.daemons import eventually
from tests.helpers import SpyTools, kinds
from tests.run.test_time_travel import after, hears_the_history, tools_for

REFUND = [Call("order", {"id": 7}), Call("refund", {"amount": 5})]


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def open_store(request):
    """A function that opens the database again, as a restarted program would."""
    url = request.getfixturevalue("postgres_url") if request.param != "sqlite" else "my 课/a%b.db"
    stores = []

    def open_again():
        stores.append(Store(url))
        return stores[-1]

    yield open_again
    for store in stores:
        store.close()


@pytest.fixture
def store(open_store):
    return open_store()


@pytest.fixture
def session(store):
    return store.create("A title")


def recall(messages):
    return " ".join(m["content"] for m in messages if m["role"] == "user")


def ask(session, message, **options):
    return session.ask(message, tools=[], model=Scripted(recall), **options)


def row_counts(store):
    with store.database.reading() as db:
        return {
            t.name: db.scalar(select(func.count()).select_from(t))
            for t in tables.metadata.sorted_tables
        }


def test_a_turn_remembers_its_ancestors_and_no_other_branch(session):
    first = ask(session, "a")
    assert ask(session, "b").content == "a b"
    assert ask(session, "c", parent=first).content == "a c"
    assert ask(session, "d").content == "a c d"
    assert ask(session, "e", max_turns=1).content == "d e"
    assert ask(session, "f", parent=None).content == "f"
    assert [node.depth for node in session.nodes] == [0, 1, 2, 3, 2, 3, 4, 5, 6, 7, 0, 1]
    assert [child.content for child in session.children(first)] == ["b", "c"]
    assert session.context(first) == [user("a"), assistant("a")]
    assert "► 12. assistant" in session._repr_html_()


def test_no_turn_stores_the_earlier_ones_again(store, session):
    def cost(**options):
        before = row_counts(store)
        ask(session, "again", **options)
        return {name: count - before[name] for name, count in row_counts(store).items()}

    ask(session, "a")
    second = cost()
    assert [cost(), cost(), cost(parent=session.nodes[3], max_steps=8)["nodes"]] == [
        second,
        second,
        2,
    ]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_every_pattern_gets_the_chain_and_its_run_comes_back_whole(session, pattern):
    ask(session, "I am Wen.")
    history = [user("I am Wen."), assistant("I am Wen.")]
    turn = session.start("task", pattern, tools_for(pattern), model := after(history))
    node = turn.finish()
    assert all(hears_the_history(request, history) for request in model.requests)
    assert session.run(node).to_saved().to_json()["log"] == turn.run.to_saved().to_json()["log"]
    assert [event["kind"] for event in session.events(node)] == kinds(turn.run)


def test_a_waiting_run_is_decided_after_a_restart_and_audited(session, open_store):
    spy = SpyTools()
    ask(session, "Hello")
    node = session.ask("Refund", "hitl", spy.tools, Scripted([REFUND]))
    with pytest.raises(Conflict, match="waiting"):
        ask(session, "Well?")
    later, waiting = open_store().get(session.id), session.tool_calls(node)[1]
    with pytest.raises(ValueError, match="cannot be used"):
        later.approve(node, waiting["id"], {"amount": "all"}, tools=spy.tools)
    for _ in range(2):
        load_options = {"tools": spy.tools, "model": Scripted(["Done."])}
        assert (
            later.approve(node, waiting["id"], {"amount": 4}, "Ms Li", **load_options).content
            == "Done."
        )
    assert spy.ran == [("order", 7), ("refund", 4)]
    look, refund = later.tool_calls(node)
    assert (look["approved_by"], look["result"], look["error"]) == (None, "order 7 cost 40", False)
    assert (refund["requested_args"], refund["args"]) == ({"amount": 5}, {"amount": 4})
    assert (refund["approved_by"], refund["status"]) == ("Ms Li", "done")
    assert refund["started_at"] >= node.created_at
    assert [event["event_id"] for event in later.events()] == list(
        range(1, len(later.events()) + 1)
    )


def test_approvals_that_race_run_the_tool_once(session, open_store):
    spy = SpyTools()
    node = session.ask("Refund", "hitl", spy.tools, Scripted([REFUND]))
    id, workers = (
        session.tool_calls(node)[1]["id"],
        [open_store().get(session.id) for _ in range(4)],
    )
    load_options = {"tools": spy.tools, "model": Scripted(lambda _: "Done.")}
    with ThreadPoolExecutor(4) as pool:
        ends = list(
            pool.map(lambda worker: worker.approve(node, id, **load_options).status, workers)
        )
    assert (ends, spy.ran.count(("refund", 5))) == (["done"] * 4, 1)


def test_many_writers_lose_nothing(session):
    root = ask(session, "root")
    with ThreadPoolExecutor(10) as pool:
        answers = list(pool.map(lambda n: ask(session, str(n), parent=root).content, range(20)))
    assert answers == [f"root {n}" for n in range(20)]
    assert [node.number for node in session.nodes] == list(range(1, 43))
    assert [event["event_id"] for event in session.events()] == list(range(1, 64))


def test_a_turn_keeps_its_node_only_while_it_lives(store, session, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0.2)
    spy = SpyTools()
    turn = session.start("task", tools=spy.tools, model=Scripted([Call("stamp", {"text": "a"})]))
    node, _, _ = turn.node, next(turn), next(turn)
    del turn
    gc.collect()
    eventually(lambda: store.node(node.id).status == "failed")
    assert [event["seq"] for event in session.events(node)] == [1, 2, 3]
    with in_language("zh"):
        assert "进程已停止" in translate(session.run(node, tools=spy.tools).events[-1].text)
    resumed = session.resume(node, tools=spy.tools, model=Scripted(["Done."])).finish()
    assert (resumed.content, spy.ran) == ("Done.", [("stamp", "a")])


def lease_end(store, node):
    with store.database.reading() as db:
        return db.scalar(select(tables.nodes.c.lease_ends).where(tables.nodes.c.id == node.id))


def test_the_lease_of_an_idle_turn_is_renewed(store, session, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0.2)
    turn = session.start("task", tools=[], model=Scripted(["Done."]))
    first_end = lease_end(store, turn.node)
    eventually(lambda: lease_end(store, turn.node) > first_end)
    assert turn.finish().content == "Done."


@pytest.fixture
def no_threads(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(threads, "_idle_threads", [])
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0.01)


def test_without_threads_a_session_asks_branches_approves_and_remembers(no_threads):
    store, spy = Store(), SpyTools()
    session = store.create()
    first = ask(session, "a")
    assert [ask(session, text, parent=first).content for text in "bc"] == ["a b", "a c"]
    node = session.ask("Refund", "hitl", spy.tools, Scripted([REFUND]))
    id = session.tool_calls(node)[1]["id"]
    assert session.approve(node, id, tools=spy.tools, model=Scripted(["Done."])).content == "Done."
    store.memory("mia").add("Likes plums")
    assert store.memory("mia").texts() == ["Likes plums"]


def test_without_threads_a_slow_turn_keeps_its_node_and_a_dropped_one_loses_it(no_threads):
    store, spy = Store(), SpyTools()
    session = store.create()
    turn = session.start("task", tools=spy.tools, model=Scripted([Call("stamp", {"text": "a"})]))
    node = turn.node
    first_end = lease_end(store, node)
    time.sleep(2 * leases.LEASE_SECONDS)
    assert [store.node(node.id).status, Store().node(node.id).status] == ["running", "running"]
    assert [next(turn).kind, next(turn).kind] == ["action", "observation"]
    assert lease_end(store, node) > first_end
    del turn
    gc.collect()
    eventually(lambda: store.node(node.id).status == "failed")
    resumed = session.resume(node, tools=spy.tools, model=Scripted(["Done."])).finish()
    assert (resumed.content, spy.ran) == ("Done.", [("stamp", "a")])


def test_a_turn_whose_node_another_process_has_taken_runs_no_tool(store, session):
    spy = SpyTools()
    turn = session.start("task", tools=spy.tools, model=Scripted([Call("stamp", {"text": "a"})]))
    next(turn)
    with store.database.writing() as db:
        db.execute(update(tables.nodes).values(owner="another process"))
    with pytest.raises(Conflict, match="has expired"):
        turn.finish()
    assert spy.ran == []


def test_a_refund_is_remembered_down_its_own_branch_only(session):
    def refund_then(parent):
        script = [
            '{"intent": "payment", "risk": "medium"}',
            Call("refund_payment", {"payment": "T102"}),
        ]
        node = session.ask("Refund T102", "triage", model=Scripted(script), parent=parent)
        return session.approve(node, session.tool_calls(node)[0]["id"], model=Scripted(["OK"]))

    first = refund_then(None)
    nodes = [first, refund_then(first), refund_then(None)]
    assert [session.tool_calls(node)[0]["error"] for node in nodes] == [False, True, False]


def test_any_text_comes_back_as_it_was_and_no_key_is_stored(store, session, endpoint):
    awkward = "库存 ✅ \x00 \ud83d '; DROP TABLE nodes; -- %s"
    assert ask(session, awkward).content == session.nodes[0].content == awkward
    endpoint.replies = [f"Your key is {endpoint.key}"]
    assert session.ask(f"Is it {endpoint.key}?", parent=None).status == "done"
    with store.database.reading() as db:
        stored = [list(db.execute(select(table))) for table in tables.metadata.sorted_tables]
    assert endpoint.key not in str([tuple(row) for table in stored for row in table])


def test_deleting_leaves_nothing_and_stops_a_run(store, session):
    spy = SpyTools()
    ask(session, "a")
    turn = session.start("b", tools=spy.tools, model=Scripted([Call("stamp", {"text": "a"})]))
    next(turn)
    session.delete()
    with pytest.raises(NotFound):
        turn.finish()
    assert (set(row_counts(store).values()), spy.ran) == ({0}, [])


def test_a_wrong_request_stores_nothing(session, open_store):
    with pytest.raises(ValueError, match="no pattern"):
        session.ask("Hi", "reakt")
    with pytest.raises(NotFound, match="another session"):
        ask(session, "Hi", parent=ask(open_store().create(), "Elsewhere"))
    assert session.nodes == []


def test_the_migrations_give_the_tables_and_a_newer_database_is_left_alone(open_store):
    with open_store().database.writing() as db:
        assert compare_metadata(MigrationContext.configure(db), tables.metadata) == []
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer agentkit"):
        open_store()


@pytest.mark.parametrize(
    "url", ["notes.txt", "mysql://a/b", "sqlite://", "postgresql://me:hunter2hunter2@127.0.0.1:9/x"]
)
def test_a_wrong_database_is_named_without_its_password(url):
    Path("notes.txt").write_text("These are my notes, and they must survive.", "utf-8")
    with pytest.raises(StoreError, match="AGENTKIT_DATABASE_URL") as error:
        Store(url)
    assert "hunter2" not in str(error.value)
    assert Path("notes.txt").read_text("utf-8").startswith("These")
