"""A student's feedback, and the teacher's page of written answers."""

import json
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from starlette.testclient import TestClient

from agentkit import Call, Run
from agentkit.cli.usage import tell
from agentkit.marking.gradebook.serving import marking_app
from agentkit.marking.records import PartScheme, Words
from agentkit.models import Scripted
from agentkit.patterns import function_calling
from tests.marking.gradebook.helpers import (
    QUESTION,
    column,
    feedback,
    lesson_at,
    mark,
    notebook,
    opened,
    type_in,
    update,
    work,
)

MARKUP = '<img src=x onerror="alert(1)"></pre></textarea>'
LONG_ANSWER = """counts = {}
    for word in text.lower().split():
        if word.strip(".,") not in ("a", "an", "the") and len(word) > 1:
            counts[word] = counts.get(word, 0) + 1
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return [f"{word}: {number}" for word, number in ranked[:10] if number > 1]"""


def saved_run(text="Let me add.", steps=1):
    model = Scripted([*[Call("calculator", {"expression": "6 * 7"})] * steps, "It is 42."])
    run = Run(function_calling, text, model=model, max_steps=steps + 1)
    return run.finish().to_saved().to_text()


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def test_feedback_shows_the_code_the_parts_and_the_failed_run():
    mark(lesson_at(), work("Ana", "+-", expected="0", happened="1", run=saved_run()))
    page = parsed(feedback("Ana"))
    assert "def count(text):\n    return 1" in page.text
    passed, wrong = page.select(".part")
    assert passed.h3.text == "✓ It counts words 1 / 1"
    assert wrong.h3.text == "✗ It handles no words 0 / 1.5"
    assert [box.text.strip() for box in wrong.select(".box")] == ["0", "1"]
    assert not passed.select(".run")
    kinds = [card["data-kind"] for card in wrong.select(".ak-card")]
    assert kinds == ["action", "observation", "answer"]
    assert "Its model was scripted" in wrong.text
    assert "It may never end." in page.text


def test_an_exercise_with_one_part_is_not_described_as_having_several():
    parts = [PartScheme(name=Words(), points=1)]
    mark(lesson_at(), work("Ana", "+"), work("Bo", "?"), parts=parts)
    assert parsed(feedback("Ana")).h3.text == "✓ Your answer passes the check 1 / 1"
    assert "could not be checked" in parsed(feedback("Bo")).h3.text
    assert "other parts" not in column("remarks")["Bo"]


def test_a_notebook_with_no_answers_may_be_the_wrong_copy():
    blank = work("Ana", "--", "", body="raise NotImplementedError")
    scores = mark(lesson_at(), blank, work("Bo", "--", ""))
    assert scores == ["0/4.5 (nothing is answered)", "0/4.5"]
    for text in (column("remarks").get, column("remarks", "gradebook.csv").get, feedback):
        assert "It may be the wrong copy." in text("Ana")
        assert "wrong copy" not in text("Bo")


def test_feedback_is_in_the_students_language_and_the_sheet_in_the_teachers():
    translation = notebook(body='set_language("zh")')
    translation.cells[3].source = "为什么每个循环都要有**上限**？"
    Path("zh").mkdir()
    nbformat.write(translation, "zh/lesson.ipynb")
    chinese = 'return set_language("zh")'
    mark(lesson_at(), work("Li", "+-", body=chinese), work("Wu", "", body=chinese))
    assert "它能数单词" in feedback("Li")
    assert "都要有<strong>上限</strong>" in feedback("Li")
    assert "目前总分：1 / 4.5" in feedback("Li")
    assert "它崩溃了。" in feedback("Wu")
    assert column("remarks")["Wu"] == "It crashed."


def test_a_copy_is_remarked_on_across_runs_but_only_in_the_sheet():
    mark(lesson := lesson_at(), work("Anastasia", body=LONG_ANSWER))
    mark(lesson, work("Bartholomew", body=LONG_ANSWER.replace("counts", "seen")))
    assert "Bartholomew" in column("remarks")["Anastasia"]
    assert "Bartholomew" not in feedback("Anastasia")
    assert column("count") == {"Anastasia": "2.5", "Bartholomew": "2.5"}


def test_a_students_text_stays_text_on_every_page():
    text = f"{MARKUP}\ud83d"  # Half of an emoji cannot be encoded.
    hand_in = work(
        text, "+-", text, body=f"return {MARKUP!r}", happened=text, run=saved_run(MARKUP)
    )
    mark(lesson_at(), hand_in)
    assert update() == 0
    [file] = Path("marks-feedback/lesson").iterdir()
    for path in (file, Path("gradebook/lesson/written-answers.html")):
        page = parsed(path.read_text("utf-8"))
        assert MARKUP in page.text
        assert not page.select("img, script")


def test_a_run_is_drawn_without_using_anything_that_it_names(monkeypatch):
    Path("planted.py").write_text("open('it ran', 'w')", "utf-8")
    monkeypatch.syspath_prepend(Path.cwd())
    run = json.loads(saved_run()) | {"pattern": "planted.react", "model": "remote"}
    run["tools"] = [{"name": "planted", "builtin": "planted.py"}]
    mark(lesson_at(), work("Ana", "+-", run=json.dumps(run)))
    assert "Let me add." in feedback("Ana")
    assert "planted" not in sys.modules
    assert not Path("it ran").exists()


@pytest.mark.parametrize(
    ("change", "remark"),
    [
        (lambda run: run[:200], "because its record is damaged"),
        (lambda run: run + " " * 100_000, "Its requests are too long"),
        (lambda run: run + " " * 1_000_000, "because it is too long"),
        (lambda run: saved_run(steps=35), "Only the first 60 of its"),
    ],
)
def test_the_page_says_what_it_cannot_show_of_a_run(change, remark):
    mark(lesson_at(), work("Ana", "+-", run=change(saved_run())))
    assert remark in feedback("Ana")


@pytest.fixture
def served():
    mark(lesson_at(), work("Ana"))
    app, secret = marking_app(Path("gradebook.csv"), tell)
    client = TestClient(app, "http://127.0.0.1")
    form = parsed(client.get(f"{secret}/lesson").text).form
    change = {name: form[f"data-{name}"] for name in ("key", "question", "about")}
    return client, f"{secret}/lesson", change | {"field": "mark", "text": "2"}


def test_only_the_teachers_own_page_can_read_answers_or_give_marks(served):
    client, path, change = served
    assert client.get("/").status_code == client.get("/guess/lesson").status_code == 404
    assert client.post("/guess/lesson", json=change).status_code == 404
    assert client.get(path, headers={"host": "example.org"}).status_code == 403
    assert client.post(path, json=change, headers={"origin": "null"}).status_code == 403
    update()
    assert column(QUESTION) == {"Ana": ""}


def test_a_mark_from_a_page_that_shows_an_older_answer_is_remarked_on(served):
    client, path, change = served
    mark(lesson_at(), work("Ana", answer="A new answer."))
    assert client.post(path, json=change).json() == {"isWaiting": True}
    update()
    assert "has changed since you marked it" in column("remarks")["Ana"]


def test_the_page_and_the_sheet_can_be_used_in_turn_and_while_marking_runs(served):
    client, path, change = served
    type_in("Ana", {QUESTION: "0.5", f"{QUESTION} (comment)": MARKUP})
    with opened(lesson_at()):
        page = parsed(client.get(path).text)
        assert (page.input["value"], page.textarea.text.strip()) == ("0.5", MARKUP)
        assert client.post(path, json=change).status_code == 200
    assert column("total") == {"Ana": "4.5"}
