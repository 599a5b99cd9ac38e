"""A class serves the course's site, and its model answers the notebooks. The site here is tiny."""

import secrets
from pathlib import Path
from threading import Event

import httpx2
import pytest

from agentkit import Ask, system, user
from agentkit.classroom import notebook_calls
from agentkit.classroom.course_site import CourseSite
from agentkit.cli import class_site, main
from agentkit.models.browser.class_calls import unpack, unpack_reply
from agentkit.page.serving import course
from agentkit.site import building
from agentkit.site.output import replacing
from agentkit.site.serving import static_files
from agentkit.wasm.downloads import DownloadError
from tests.classroom.conftest import seats
from tests.daemons import eventually
from tests.endpoint import call, calls, refusal
from tests.page.conftest import Tab

HELLO = Ask("Hello").content()


@pytest.fixture(autouse=True)
def short_polls(monkeypatch):
    monkeypatch.setattr(course, "POLL_SECONDS", 0.05)


def tiny_site(build=lambda: True):
    Path("site").mkdir(exist_ok=True)
    Path("site/index.html").write_text("The lessons", "utf-8")
    return CourseSite(static_files(Path("site")), build)


class Browser(Tab):
    """A browser at localhost, where the notebooks are served. It joins if it is given a name."""

    def __init__(self, printed, name=""):
        words = printed.split()
        home = words[-1].partition("/?")[0].replace("127.0.0.1", "localhost")
        code = words[words.index("code") + 1]
        super().__init__(f"{home}/?code={code}&name={name}" if name else f"{home}/?")

    def put(self, call_id, content=HELLO):
        return self.http.put(f"/course/class/calls/{call_id}", json=content).json()

    def call(self, content=HELLO, call_id=""):
        """Return the reply, or the error's message."""
        call_id = call_id or secrets.token_hex(8)
        answer = self.put(call_id, content)
        while "status" in answer:
            answer = self.http.get(f"/course/class/calls/{call_id}").json()
        return unpack_reply(answer["reply"]) if "reply" in answer else _message(answer["error"])


def _message(packed):
    return unpack(packed)["message"]


def test_anybody_can_open_the_site_once_it_is_built(restart):
    is_built = Event()
    printed = restart(course_site=tiny_site(lambda: is_built.wait(30)))
    assert "The notebooks are at http://" in printed
    visitor = Browser(printed)
    join_page = visitor.http.get("/").text
    assert 'href="/course/"' in join_page
    assert "Download your notebooks before you leave" in join_page
    waiting = visitor.http.get("/course/")
    assert waiting.status_code == 503
    assert "being prepared" in waiting.text

    is_built.set()
    eventually(lambda: visitor.http.get("/course", follow_redirects=True).text == "The lessons")
    assert "script-src 'self'" in visitor.http.get("/course/").headers["content-security-policy"]
    assert visitor.http.get("/course/class").json() == {"is_class": True}
    assert visitor.http.get("/course/%2e%2e/home").status_code == 404
    assert visitor.http.get("/courses").status_code == 404
    teacher, student = seats(printed, "Mia")
    teacher.press("open_drawer", "class")
    assert 'href="/course/"' in teacher.screen()
    assert 'href="/course/"' in student.screen()

    visitor = Browser(restart(course_site=tiny_site(lambda: False)))
    eventually(lambda: "could not be prepared" in visitor.http.get("/course/").text)
    visitor = Browser(restart())
    assert "/course/" not in visitor.http.get("/").text
    assert visitor.http.get("/course/class").status_code == 404


def test_a_plain_page_and_a_demo_serve_no_site(start):
    for options in ({}, {"public": True}):
        own, _ = start(course_site=tiny_site(), **options)
        assert Tab(own).http.get("/course/").status_code == 404


def test_no_notebook_runs_at_a_host_where_the_teacher_is_recognised(restart):
    printed = restart(course_site=tiny_site())
    [teacher] = seats(printed)
    assert teacher.http.get("/ak/results.csv", params=teacher.tab).status_code == 200
    for path in ("/course/", "/course/jupyter/notebooks/index.html?path=a.ipynb"):
        moved = httpx2.URL(teacher.http.get(path).headers["location"])
        assert (moved.host, moved.raw_path.decode()) == ("localhost", path)

    # The teacher's link leads away from the notebooks' host, and a cookie is of no use there.
    elsewhere = Browser(printed)
    login = elsewhere.http.get(printed.split()[-1].replace("127.0.0.1", "localhost"))
    assert login.headers["location"] == printed.split()[-1]
    cookies = {"cookie": "; ".join(f"{name}={text}" for name, text in teacher.http.cookies.items())}
    assert elsewhere.http.get("/ak/results.csv", headers=cookies).status_code == 401
    origin = {"origin": str(elsewhere.http.base_url)}
    assert teacher.http.get("/ak/results.csv", headers=origin).status_code == 403


def test_a_notebook_uses_the_teachers_model_under_the_students_cap(restart, endpoint):
    printed = restart(course_site=tiny_site(), cap=3, total_cap=4)
    mia, [teacher] = Browser(printed, "Mia"), seats(printed)
    tool = {"name": "shop.pay", "description": "Pay.", "parameters": {"type": "object"}}
    schema = {"type": "object"}
    request = Ask([system("Be brief."), user("你好")], [tool], ["END"], schema, temperature=0.7)
    endpoint.replies = [calls(call("shop__pay", "{'sum': 3}")), f"I saw {endpoint.key}"]
    reply = mia.call(request.content())
    [sent] = endpoint.bodies
    assert reply.sent == sent
    assert (sent["messages"], sent["stop"], sent["temperature"]) == (request.messages, ["END"], 0.7)
    assert sent["response_format"]["json_schema"]["schema"] == schema
    assert [(each.tool, each.args) for each in reply.calls] == [("shop.pay", {"sum": 3})]
    assert (reply.source, reply.model) == ("live", "mock-1")
    assert reply.repairs[0].template  # so it can still be translated
    assert mia.call().text == "I saw [key hidden]"
    assert "on their own 1" in teacher.screen()

    endpoint.replies = [refusal(400, "The teacher's own business")]
    assert mia.call() == "The shared model gave no reply. You can try again."
    teacher.press("open_drawer", "class")
    assert "Live calls made 2," in teacher.sees("own business")

    printed = restart(course_site=tiny_site(), cap=3, total_cap=4)
    endpoint.always = "Hi"
    assert mia.call().text == "Hi"
    assert "Your teacher can renew the calls." in mia.call()
    assert "at the cap 1" in seats(printed)[0].screen()
    ben = Browser(printed, "Ben")
    assert ben.call().text == "Hi"
    assert "no live calls were left" in ben.call()
    assert len(endpoint.bodies) == 5


def test_a_call_that_is_not_allowed_is_explained_and_costs_nothing(restart, endpoint):
    printed = restart(course_site=tiny_site())
    mia, [teacher] = Browser(printed, "Mia"), seats(printed)
    link = f"Open {mia.http.base_url}/ in another tab"
    assert f"who have joined the class can use its model. {link}" in Browser(printed).call()
    picture = [{"type": "image_url", "image_url": {"url": endpoint.url}}]
    for field, content in {
        "model": HELLO | {"model": "larger"},
        "options.model": HELLO | {"options": {"model": "larger"}},
        "options.n": HELLO | {"options": {"n": 100}},
        "options.max_tokens": HELLO | {"options": {"max_tokens": -1}},
        "options.max_completion_tokens": HELLO | {"options": {"max_completion_tokens": 10**6}},
        "messages.0.content": {"messages": [{"role": "user", "content": picture}]},
        "messages": {"messages": []},
        "tools.0.name": HELLO | {"tools": [{}]},
        "temperature": HELLO | {"temperature": "hot"},
    }.items():
        assert f"does not accept Ask.{field} in" in mia.call(content)
    assert "up to 200 kB" in mia.call(Ask("long " * 50_000).content())
    assert "not JSON" in mia.http.put("/course/class/calls/a", content=b"\xff[").text
    other_site = {"origin": "http://example.test"}
    assert mia.http.put("/course/class/calls/a", json=HELLO, headers=other_site).status_code == 403

    teacher.press("ask_to_remove", 1)
    teacher.press("remove_student", 1)
    assert f"has removed you from this class. {link}" in mia.call()
    assert endpoint.bodies == []


def test_a_long_wait_counts_once_and_an_abandoned_wait_not_at_all(restart, endpoint, monkeypatch):
    printed = restart(course_site=tiny_site())
    mia, ben, [teacher] = Browser(printed, "Mia"), Browser(printed, "Ben"), seats(printed)
    may_reply = Event()
    endpoint.always = lambda body: may_reply.wait(60) and "Hi"
    for call_id in "abcdabcd":  # the endpoint takes four calls at a time
        assert "status" in mia.put(call_id)
    assert "other notebooks are still waiting" in _message(mia.put("e")["error"])
    eventually(lambda: len(endpoint.bodies) == 4)
    eventually(lambda: "Calls ahead: 4." in _message(ben.put("a")["status"]))

    monkeypatch.setattr(notebook_calls, "ABANDONED_SECONDS", 0)
    eventually(lambda: ben.http.get("/course/class/calls/a").json() == {"is_unknown": True})
    monkeypatch.setattr(notebook_calls, "ABANDONED_SECONDS", 60)
    may_reply.set()
    assert [mia.call(call_id=call_id).text for call_id in "abcdabcd"] == ["Hi"] * 8
    assert ben.call(call_id="a").text == "Hi"
    teacher.press("open_drawer", "class")
    assert "Live calls made 5," in teacher.screen()
    assert len(endpoint.bodies) == 5


def test_the_site_is_built_only_when_it_is_missing_or_stale(monkeypatch, capsys):
    builds, has_internet = [], False

    def build_without_jupyter(course, folder):
        if not has_internet:
            raise DownloadError("No network.")
        builds.append([str(file) for file in course.files])
        with replacing(folder) as site:
            (site / "index.html").write_text("The lessons", "utf-8")

    def start():
        site = class_site.class_site(Path("mine"))
        site.prepare()
        return site.problem, capsys.readouterr().err

    monkeypatch.setattr(building, "build", build_without_jupyter)
    monkeypatch.setattr(class_site, "PACKAGE", Path("package"))
    lesson = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'
    for path in map(Path, ["mine/one.ipynb", "mine/solutions/one.ipynb", "package/react.py"]):
        path.parent.mkdir(exist_ok=True)
        path.write_text(lesson, "utf-8")
    problem, told = start()
    assert "could not be prepared" in problem
    assert "needs the internet once" in told

    has_internet = True
    Path("mine/marks.csv").write_text("Mia,90", "utf-8")
    assert "marks.csv" in start()[1]
    assert start() == ("", "")
    assert builds == [["one.ipynb"]]
    for path in ("mine/one.ipynb", "package/react.py"):
        Path(path).write_text(f"{lesson}\n", "utf-8")
        start()
    next(Path("home/sites").glob("*/index.html")).unlink()
    start()
    assert len(builds) == 4

    has_internet = False
    Path("package/react.py").write_text("newer", "utf-8")
    problem, told = start()
    assert problem == ""
    assert "has the earlier ones" in told


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--no-course"], "only for a class"),
        (["--public", "--course", "."], "only for a class"),
        (["--class", "--course", "missing"], "There is no folder missing."),
    ],
)
def test_wrong_options_are_refused_before_the_class_starts(words, message, capsys):
    assert main(["app", *words]) == 2
    assert message in capsys.readouterr().err
