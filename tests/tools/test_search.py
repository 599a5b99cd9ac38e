import json
import logging
import re
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import pytest
from serpapi import GoogleSearch

from agentkit.core.errors import ToolError
from agentkit.tools.builtin import local_search, search, web, web_search
from agentkit.tools.builtin.documents import load_documents
from agentkit.tools.builtin.searching import WORLD

KEY = "dummy-serpapi-key-0123"
PAGES = [{"title": f"T{n}", "snippet": f"S{n}", "link": f"https://t.test/{n}"} for n in range(15)]
world = local_search()


def titles(result: str) -> list[str]:
    return re.findall(r"^\[\d+\] (.*?):", result, re.MULTILINE)


def test_a_local_result_says_that_it_is_local() -> None:
    assert world("population of Brimlow") == (
        "From local documents, not the web:\n[1] Brimlow: Brimlow is the capital of Tolvara. "
        "It has a population of 8400. It was founded in 1742 by Mara Voss."
    )


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("Who founded Kestow?", ["Kestow"]),
        ("ferries", ["Heron Ferry"]),
        ("ＦＥＲＲＹ", ["Heron Ferry"]),
        ("布林洛的人口是多少？", ["布林洛"]),
        ("渡轮", ["苍鹭渡轮"]),
        ("塔", ["铜塔", "海鸥灯塔"]),
        ("What is the zeppelin?", []),
        ("火星是什么", []),
        ("?!", []),
    ],
)
def test_only_good_hits_are_shown(query: str, found: list[str]) -> None:
    assert titles(world(query)) == found


def test_every_entry_of_the_world_is_found_by_its_title() -> None:
    for document in load_documents(WORLD):
        assert titles(world(document.title))[0] == document.title


@pytest.mark.parametrize("query", ['"ferry', "NOT ferry", "text:ferry*", "NEAR(ferry", "ferry\0^"])
def test_a_query_is_never_syntax(query: str) -> None:
    assert titles(world(query)) == ["Heron Ferry"]


def test_arguments_are_bounded() -> None:
    assert len(titles(world("Tolvara", 2))) == 2
    for arguments in [(" ",), ("a" * 1001,), ("ferry", 0)]:
        with pytest.raises(ToolError):
            world(*arguments)


def test_threads_share_an_index() -> None:
    queries = ["ferry", "灯塔", "Mara Voss"] * 20
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(world, queries)) == [world(query) for query in queries]


def test_a_model_cannot_tell_the_variants_apart() -> None:
    assert search.spec == world.spec == web_search(KEY).spec


@dataclass
class SerpApi:
    """What the mock answers, and what it was asked."""

    body: Any = field(default_factory=lambda: {"organic_results": PAGES})
    status: int = 200
    behaviour: str = "answer"  # or "hang up", or "stall"
    asked: list[dict[str, str]] = field(default_factory=list)


@pytest.fixture
def serpapi(monkeypatch: pytest.MonkeyPatch) -> Iterator[SerpApi]:
    mock, finished = SerpApi(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            mock.asked.append(dict(parse_qsl(urlsplit(self.path).query)))
            if mock.behaviour == "stall":
                finished.wait(30)
            elif mock.behaviour == "answer":
                self.send_response(mock.status)
                self.end_headers()
                text = mock.body if isinstance(mock.body, str) else json.dumps(mock.body)
                self.wfile.write(text.encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(GoogleSearch, "BACKEND", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield mock
        finished.set()
        server.shutdown()


def test_the_key_decides_at_each_call(
    serpapi: SerpApi, monkeypatch: pytest.MonkeyPatch, tmp_path: Path
) -> None:
    (tmp_path / ".env").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SERPAPI_API_KEY", raising=False)
    assert search("ferry") == world("ferry")
    monkeypatch.setenv("SERPAPI_API_KEY", KEY)
    assert local_search()("ferry").startswith("From local")
    assert serpapi.asked == []
    assert search("渡轮", 1, "Oslo") == "From the web:\n[1] T0: S0 (https://t.test/0)"
    assert serpapi.asked[0].items() >= {"q": "渡轮", "location": "Oslo", "api_key": KEY}.items()


def test_results_are_cut_locally(serpapi: SerpApi) -> None:
    assert len(titles(web_search(KEY)("tea"))) == 5
    assert len(titles(web_search(KEY)("tea", 50))) == 10
    assert not {"num", "location"} & serpapi.asked[0].keys()


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ({"answer_box": {"type": "calculator_result", "result": 0}}, "Answer: result: 0"),
        ({"answer_box": [{"title": "Q", "answer": "A"}]}, "Answer: answer: A; title: Q"),
        ({"answer_box": {"list": ["a", "b"], "link": "x"}}, "Answer: list: a; b"),
        ({"answer_box": {"temperature": "9", "forecast": [{}]}}, "Answer: temperature: 9"),
        (
            {"answer_box": {"temperature": "9", "forecast": [{"day": "Mon", "wind": {"high": 4}}]}},
            "Answer: temperature: 9\nforecast: day: Mon, wind: high: 4",
        ),
        ({"knowledge_graph": {"born": "1900", "born_links": ["x"]}}, "About: born: 1900"),
        ({"answer_box": None, "organic_results": [{"title": "Only\nthis"}]}, "[1] Only this"),
        (
            {"search_metadata": {"status": "Success"}, "error": "Nothing was found."},
            "No results. Try other keywords.",
        ),
    ],
)
def test_shapes_of_reply(serpapi: SerpApi, body: Any, shown: str) -> None:
    serpapi.body = body
    assert web_search(KEY)("tea") == f"From the web:\n{shown}"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"status": 401, "body": {"error": f"Bad key {KEY}"}}, "Check SERPAPI_API_KEY"),
        ({"status": 429, "body": {"error": "No searches left"}}, "used up"),
        ({"status": 429, "body": {"error": "Hourly throughput exhausted"}}, "an hour.*will pass"),
        ({"status": 400, "body": {"error": "Unknown location"}}, "Leave out the location"),
        ({"body": {"error": f"Trouble with {KEY}"}}, "Trouble with"),
        ({"status": 502, "body": "<html>"}, "HTTP 502"),
        ({"behaviour": "hang up"}, "ConnectionError"),
        ({"behaviour": "stall"}, "Timeout"),
    ],
)
def test_failures_name_the_cause_and_never_the_key(
    serpapi: SerpApi, monkeypatch: pytest.MonkeyPatch, changes: dict[str, Any], cause: str
) -> None:
    for name, value in changes.items():
        setattr(serpapi, name, value)
    if serpapi.behaviour == "stall":
        monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.1)
    with pytest.raises(ToolError, match=cause) as caught:
        web_search(KEY)("tea")
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_debug_logs_do_not_show_the_key(serpapi: SerpApi, caplog: pytest.LogCaptureFixture) -> None:
    with caplog.at_level(logging.DEBUG):
        web_search(KEY)("tea")
    assert "q=tea" in caplog.text
    assert KEY not in caplog.text
