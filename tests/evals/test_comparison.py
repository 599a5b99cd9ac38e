import csv
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from agentkit import Ask
from agentkit.cli import main
from agentkit.evals import compare
from agentkit.evals.plot import Bar, Plot
from agentkit.host.language import in_language
from agentkit.models import ModelError, Scripted
from agentkit.settings import Settings
from agentkit.tools import calculator, local_search, script_tool
from tests.cli.test_cli import agentkit
from tests.endpoint import refusal
from tests.helpers import act, finish

CASES = [("6*7", 42), ("11*11", 121), ("20*5", 100)]


def guesses_or_calculates(messages):
    last = messages[-1]["content"]
    if "Action:" not in messages[0]["content"]:
        return "It is 42."
    if last.startswith("Observation: "):
        return finish(last.removeprefix("Observation: "))
    return act("calculator", expression=last)


@pytest.fixture
def served(endpoint):
    endpoint.always = lambda body: guesses_or_calculates(body["messages"])
    return endpoint


def test_patterns_side_by_side(served):
    report = compare(["no-tools", "react"], CASES, [calculator], max_steps=3)
    numbers = {arm: (s.right, s.total, s.calls, s.tokens) for arm, s in report.scores.items()}
    assert numbers == {"no_tools": (1, 3, 1, 16), "react": (3, 3, 2, 32)}
    assert re.search(r"no_tools +\| 1/3 \(33%\) +\| 6% to 79%", repr(report))
    assert "live: mock-1" in repr(report)
    assert ">no_tools<" in report.plot().svg
    failure = report.failures[0]
    assert (failure.case.question, failure.run.answer) == ("11*11", "It is 42.")
    assert failure.run.fork(1, "121").finish().answer == "121"


def test_it_stops_when_the_model_is_down_and_goes_on_from_there(served):
    working, served.always = served.always, refusal(401, "Incorrect API key")
    served.replies = [working, working]
    with pytest.raises(ModelError, match="OPENAI_API_KEY"):
        compare(["no-tools"], CASES * 3, out="out")
    assert len(served.bodies) == 2 + 3
    served.always = working
    report = compare(["no-tools"], CASES * 3, out="out")
    assert len(served.bodies) == 5 + 7
    assert (report.scores["no_tools"].right, report.scores["no_tools"].tokens) == (3, 16)
    assert "2 of 9 runs are from an earlier" in repr(report)
    assert not any(served.key in f.read_text("utf-8") for f in Path("out").rglob("*.*"))


def test_old_runs_are_not_reused_for_another_model_option_or_pattern(served, monkeypatch):
    def asks_made(pattern="no-tools", **more):
        before = len(served.bodies)
        compare({"mine": pattern}, CASES, out="out", limit=1, **more)
        return len(served.bodies) - before

    def politely(task, tools):
        return (yield Ask([{"role": "user", "content": f"Please: {task}"}])).text

    assert [asks_made(), asks_made(), asks_made(fresh=True)] == [1, 0, 1]
    assert [asks_made(system_prompt="Be brief."), asks_made(politely)] == [1, 1]
    assert [asks_made(tools=[script_tool("f", code)]) for code in "121"] == [1, 1, 0]
    for text, asks in [("One.", 1), ("Two.", 1), ("Two.", 0)]:
        Path("notes.txt").write_text(text, "utf-8")
        assert asks_made(tools=[local_search("notes.txt")]) == asks
    assert [asks_made("flow:look_up"), asks_made("flow:look_up")] == [1, 0]
    monkeypatch.setenv("OPENAI_MODEL", "mock-2")
    assert asks_made() == 1
    for file in Path("out/runs").glob("*.json"):
        file.write_text("{damaged", "utf-8")
    assert asks_made() == 1


def test_old_runs_are_not_reused_once_an_imported_helper_has_changed(served, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("mine.py").write_text(
        "from agentkit import Ask, user\nimport helper\n"
        "def mine(task, tools):\n    return (yield Ask([user(helper.wording(task))])).text\n",
        "utf-8",
    )
    Path("cases.csv").write_text("question,answer\n6*7,42\n", "utf-8")
    command = ["eval", "cases.csv", "--patterns", "mine.py:mine", "--out", "out"]
    Path("helper.py").write_text("def wording(task):\n    return 'Please: ' + task", "utf-8")
    assert main(command) == 0
    del sys.modules["helper"]  # other tests have helpers of their own
    Path("helper.py").write_text("def wording(task):\n    return 'Now: ' + task", "utf-8")
    assert agentkit(*command)[0] == 0  # a process imports a student's file only once
    assert [body["messages"][0]["content"] for body in served.bodies] == ["Please: 6*7", "Now: 6*7"]


def test_a_new_report_keeps_the_earlier_one():
    for answer in ("first", "second"):
        compare(["no-tools"], CASES[:1], model=Scripted([answer]), out="out")
    assert "first" in Path("out/results.earlier-1.csv").read_text("utf-8")
    assert "second" in Path("out/results.csv").read_text("utf-8")


def test_exported_text_stays_text():
    texts = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "007", "1/2", '<script>铜塔 "a";=b</script>']
    model = Scripted(lambda messages: messages[-1]["content"])
    compare({"<b>$x$": "no-tools"}, [(text, "other") for text in texts], model=model, out="out")
    with Path("out/results.csv").open(encoding="utf-8-sig", newline="") as file:
        given = [row["given"] for row in csv.DictReader(file)]
    assert given == [f"'{text}" for text in texts[:-1]] + texts[-1:]
    page = Path("out/report.html").read_text("utf-8")
    assert "<script>" not in page
    assert len(re.findall(r"&lt;b&gt;\$x\$ *</t", page)) == 2  # in the table and in the plot
    assert page.count('class="ak-trace"') == len(texts)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [({"max_step": 3}, "max_step"), ({"skip": 3}, "No case"), ({"match": "fuzzy"}, "match")],
)
def test_wrong_arguments_are_named(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        compare(["react"], CASES, model=Scripted([]), **arguments)


def test_a_report_is_shown_in_chinese_but_its_data_stays_english():
    with in_language("zh"):
        report = compare(
            {"Tokens": "no-tools"}, [("Pattern", "Seconds")], model=Scripted(["No"]), out="out"
        )
        text = repr(report)
    assert re.search(r"模式 +\| 正确 +\| 95% 置信区间", text) and "0% 至 79%" in text
    assert "| Tokens " in text  # a user's label is never translated
    page = Path("out/report.html").read_text("utf-8")
    assert 'lang="zh"' in page and "期望的结果：Seconds" in page
    assert ">模型调用次数<" in Path("out/plot.svg").read_text("utf-8")
    assert Path("out/results.csv").read_text("utf-8-sig").startswith('"arm","id","question"')
    assert "Accuracy, and the mean cost of a run" in repr(report)


def test_the_command(served, capsys):
    Path("my quiz.csv").write_text("question;answer\n6*7;42\n2*2;4\n3*3;9\n", "utf-8-sig")
    assert main(["eval", "my quiz.csv", "--limit", "2"]) == 0
    assert len(served.bodies) == 2 + 4
    out = capsys.readouterr().out
    report = Settings().home / "evals" / "my quiz" / "report.html"
    assert "1/2 (50%)" in out
    assert "2/2 (100%)" in out
    assert str(report) in out and report.is_file()
    assert main(["eval", "my quiz.csv", "--patterns", "react"]) == 0
    assert len(served.bodies) == 6 + 2
    assert main(["eval", "triag"]) == 2
    assert "self-correction" in capsys.readouterr().err


def test_the_command_downloads_nothing_unasked(capsys):
    assert main(["eval", "word-problems", "--skip", "49"]) == 1
    assert "not on this computer yet" in capsys.readouterr().err


def test_the_plot_is_drawn_to_scale_and_in_the_readers_language():
    plot = Plot([Bar("<a>\0", 0.5, (0.25, 1.0), 4, 0), Bar("乙", 1.0, (0.5, 1.0), 1, 0)])
    with in_language("zh"):
        svg = ElementTree.fromstring(plot.svg)
    assert {"<a>\ufffd", "乙", "模型调用次数"} <= set(svg.itertext())
    accuracy, calls, seconds = (
        [float(bar.get("width")) for bar in panel.findall("{*}rect")]
        for panel in svg.findall("{*}g")
    )
    assert accuracy == [150, 300]
    assert calls[0] == pytest.approx(4 * calls[1], abs=0.5)
    assert seconds == [0, 0]
    assert "M75.0 48 H300.0" in plot.svg  # the first interval
