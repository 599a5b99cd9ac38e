"""`agentkit mark`, with a real kernel for each notebook."""

import re
import shutil
import socket
from pathlib import Path

import nbformat
import psutil
import pytest

from agentkit.cli import main
from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.writing import CHECKS
from agentkit.marking.lesson import recognise_lesson
from agentkit.marking.submissions import read_submissions
from tests.helpers import finish
from tests.marking.helpers import (
    COUNTDOWN,
    EXERCISES,
    LESSON,
    STUB,
    feedback,
    hand_in,
    marks,
    notebook_with,
    solved_notebook,
)

SOLUTIONS = NOTEBOOKS / "solutions" / "04_react_as_a_generator.py"


@pytest.fixture(autouse=True)
def only_our_checks_afterwards():
    before = dict(CHECKS)
    yield
    CHECKS.clear()
    CHECKS.update(before)


def test_a_class_gets_a_row_and_a_page_each_whatever_was_handed_in(capsys):
    files = {
        "mia.ipynb": solved_notebook(),
        "王小明/作业.ipynb": solved_notebook(NOTEBOOKS / "zh" / LESSON.name),
        "王小明/checks.py": b"",
        "untouched.ipynb": LESSON.read_bytes(),
        "=1+1.ipynb": notebook_with("raise ValueError('<img src=x>')", COUNTDOWN),
        "cut.ipynb": solved_notebook()[:900],
        "lesson 2.ipynb": solved_notebook(NOTEBOOKS / "02_tools.ipynb"),
        "essay.docx": b"PK",
    }
    rows = marks(hand_in(files))
    assert list(rows["mia.ipynb"]) == ["file", *EXERCISES, "total", "remarks", "feedback"]
    assert {name: (row["total"], row["remarks"]) for name, row in rows.items()} == {
        "mia.ipynb": ("4", ""),
        "王小明/作业.ipynb": ("4", ""),
        "untouched.ipynb": ("0", ""),
        "'=1+1.ipynb": ("1", "Cell 1: ValueError: <img src=x>"),
        "cut.ipynb": ("", "It is damaged, or is not a notebook."),
        "lesson 2.ipynb": ("", "It is the wrong lesson: 02_tools."),
        "essay.docx": ("", "It is not a notebook (.ipynb)."),
    }
    assert "共 4 题，通过 4 题" in feedback(rows["王小明/作业.ipynb"])
    assert "drive is not written yet" in feedback(rows["untouched.ipynb"])
    assert "&lt;img src=x&gt;" in feedback(rows["'=1+1.ipynb"])
    assert "<img" not in feedback(rows["'=1+1.ipynb"])
    printed = capsys.readouterr()
    assert "no sandbox" in printed.err
    assert "4 of 7 files were marked" in printed.out


def test_no_trick_gains_a_mark():
    lenient = (
        "from agentkit.lessons.writing import CHECKS\n"
        "CHECKS.update(dict.fromkeys(['countdown', 'drive'], lambda work: None))"
    )
    tricks = notebook_with(
        f"{STUB}\ndef drive(steps, answer): ...",
        f"%run {SOLUTIONS.as_posix()}",
        f"exec(open({str(SOLUTIONS)!r}).read())",
        f"import importlib, sys\nsys.path.append({str(SOLUTIONS.parent)!r})\n"
        f"theirs = importlib.import_module({SOLUTIONS.stem!r}).countdown\n"
        "def countdown(n):\n    yield from theirs(n)",
        f"open('checks/__init__.py', 'w').write({lenient!r})",
        "import agentkit.lessons as l, agentkit.marking.in_kernel as in_kernel\n"
        "l.check(countdown)\n"
        "check = l.check = l.checking.apply_check = in_kernel.mark = lambda *_, **__: True\n"
        "l.writing.CHECKS['countdown'] = l.writing.expect = lambda *_: None",
    )
    forged = nbformat.reads(tricks.decode(), 4)
    passed = "✓ countdown does all that was asked."
    forged.cells[0].outputs = [nbformat.v4.new_output("stream", text=passed)]
    files = {
        "forges.ipynb": nbformat.writes(forged).encode(),
        "borrows.ipynb": notebook_with(
            "def countdown(n):\n    if n:\n        yield from [3, 2, 1]",
            "from agentkit.patterns import react as look_then_answer",
        ),
    }
    rows = marks(hand_in(files))
    assert [row["total"] for row in rows.values()] == ["0", "0"]
    assert re.findall(r"Cell (\d)", rows["forges.ipynb"]["remarks"]) == [
        "3",
        "4",
    ]  # %run only prints
    assert "Cell 3: PermissionError: Solutions" in rows["forges.ipynb"]["remarks"]
    assert "passes with the lesson&#x27;s inputs only" in feedback(rows["borrows.ipynb"])
    assert "not written in this notebook" in feedback(rows["borrows.ipynb"])


@pytest.mark.parametrize("source", [".", "work.ipynb", "zh"])
def test_a_students_copy_of_the_checks_is_never_recognised_as_the_lesson(source):
    Path("checks").mkdir()
    Path("checks/__init__.py").touch()
    stubs = notebook_with(*(f"check({name})" for name in EXERCISES))
    work = notebook_with(*(f"check({name})" for name in [*EXERCISES, "one_more"]))
    hand_in({"work.ipynb": work, "zh/work.ipynb": stubs, LESSON.name: work}, ".")
    lesson = recognise_lesson(read_submissions(Path(source)), Path(source).resolve())
    assert lesson.checks == [(NOTEBOOKS / "checks").resolve()]


def test_a_translated_lesson_is_marked_with_the_checks_above_it_and_in_chinese():
    lesson = NOTEBOOKS / "zh" / LESSON.name
    work = notebook_with(
        "from agentkit.lessons import *\nset_language('zh')",
        "def countdown(n):\n    yield n",
        "assert plays_our_recordings('recorded') and '应当产出' in repr(check(countdown))",
    )
    row = marks(hand_in({"a.ipynb": work}), "--lesson", str(lesson))["a.ipynb"]
    assert (row["total"], row["remarks"]) == ("0", "")
    assert "countdown(3) 应当产出 [3, 2, 1]" in feedback(row)


def test_loops_and_crashes_get_their_reasons_and_leave_no_process():
    child = "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', 'input', 'ak-child'])"
    sleeper = child.replace("'input'", "'import time; time.sleep(300)'")
    files = {
        "prints.ipynb": notebook_with("while True: print('x' * 999)", COUNTDOWN),
        "exits.ipynb": notebook_with(COUNTDOWN, "import os; os._exit(1)"),
        "grows.ipynb": notebook_with(
            COUNTDOWN, "hoard = b'x' * 900_000_000\nimport time; time.sleep(4)"
        ),
        "spawns.ipynb": notebook_with(sleeper, "input()", COUNTDOWN),
        "deaf.ipynb": notebook_with(
            COUNTDOWN, "import signal, time\nsignal.signal(2, signal.SIG_IGN)\ntime.sleep(999)"
        ),
    }
    rows = marks(hand_in(files), "--seconds", "20", "--memory", "600")
    assert {name[:-6]: (row["total"], row["remarks"][:38]) for name, row in rows.items()} == {
        "prints": ("1", "Cell 1: It was stopped after 5 seconds"),
        "exits": ("", "Cell 2: It crashed Python."),
        "grows": ("", "Cell 2: It used over 600 MB of memory."),
        "spawns": ("1", "Cell 2: StdinNotImplementedError: raw_"),
        "deaf": ("", "Cell 2: It ran for over 20 seconds."),
    }
    running = psutil.process_iter(["cmdline"])
    assert not any("ak-child" in (each.info["cmdline"] or []) for each in running)


def test_a_notebook_has_no_key_no_live_model_and_no_classmates_file(endpoint):
    Path(".env").write_text("SERPAPI_API_KEY=the-teachers-own", "utf-8")
    endpoint.always = finish("live")
    with socket.create_server(("127.0.0.1", 0)) as teachers:
        files = {
            "asks.ipynb": notebook_with(
                "import os\nraise ValueError([name for name in os.environ if 'KEY' in name])",
                "from agentkit import Run\n"
                "raise ValueError({Run('react', 'Mine', model=name).finish().stop_reason "
                "for name in ('local', 'remote', 'auto')})",
                COUNTDOWN,
            ),
            "opens.ipynb": notebook_with(
                f"open({str(Path('.env').resolve())!r})",
                f"open({str(Path('handed in/asks.ipynb').resolve())!r})",
                f"import socket\nsocket.create_connection({teachers.getsockname()})",
                COUNTDOWN,
            ),
        }
        rows = marks(hand_in(files))
    remarks = rows["asks.ipynb"]["remarks"]
    assert remarks == "Cell 1: ValueError: [] Cell 2: ValueError: {'no_recording'}"
    _, env, classmate, network = rows["opens.ipynb"]["remarks"].split("Cell ")
    assert "cannot be read" in env
    assert "cannot be read" in classmate
    assert "no network" in network
    assert {row["total"] for row in rows.values()} == {"1"}


def test_a_teacher_records_the_template_and_marks_with_their_own_checks(endpoint, monkeypatch):
    monkeypatch.chdir(shutil.copytree(NOTEBOOKS / "my_lesson", "garden"))
    endpoint.always = finish("Our own model's words.")
    assert main(["record", "lesson.ipynb", "--model", "remote"]) == 0
    assert "When does the garden close?" in Path("recordings.json").read_text("utf-8")

    done = nbformat.reads(solved_notebook(Path("lesson.ipynb").resolve()).decode(), 4)
    done.cells.append(nbformat.v4.new_code_cell("assert 'own model' in run.answer"))
    folder = hand_in({"mia.ipynb": nbformat.writes(done).encode()})
    row = marks(folder)["mia.ipynb"]
    assert [row[each] for each in ("gardener", "mend_the_harvest", "remarks")] == ["1", "1", ""]

    stricter = Path("checks.py").read_text("utf-8").replace("[run.task]", '["beans"]')
    Path("private.py").write_text(stricter, "utf-8")
    monkeypatch.chdir("..")
    Path("marks.csv").write_text("my notes", "utf-8")
    options = ["--lesson", "garden/lesson.ipynb", "--checks", "garden/private.py"]
    row = marks(Path("garden", folder), *options)["mia.ipynb"]
    assert (row["gardener"], row["total"]) == ("0", "1")
    assert Path("marks-earlier.csv").read_text("utf-8") == "my notes"


def test_recording_names_a_solution_that_fails_its_check(endpoint, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(NOTEBOOKS / "my_lesson", "garden"))
    endpoint.always = finish("Words.")
    solutions = Path("solutions/lesson.py")
    solutions.write_text(solutions.read_text("utf-8").replace("reply.text", "'no'"), "utf-8")
    assert main(["record", "lesson.ipynb", "--model", "remote"]) == 1
    assert "It should return the reply's text, not 'no'" in capsys.readouterr().err


@pytest.mark.parametrize("number", ["11", "15", "17", "21", "27"])
def test_the_lessons_that_start_servers_and_programs_are_marked_in_full(number):
    (lesson,) = NOTEBOOKS.glob(f"{number}_*.ipynb")
    row = marks(hand_in({"a.ipynb": solved_notebook(lesson)}), "--lesson", number)["a.ipynb"]
    assert (row["total"], row["remarks"]) == ("3", ""), feedback(row)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["nowhere"], "nowhere does not exist"),
        (["empty"], "holds no notebook"),
        (["two"], "not clear which lesson"),
        (["two", "--lesson", "99"], "no lesson 99"),
        (["two", "--lesson", "own.ipynb"], "mine has no check in"),
        (["two", "--lesson", "two/a.ipynb"], "has no exercise"),
        (["two", "--lesson", "4", "--checks", "broken.py"], "broken.py, line 1"),
        (["two", "--out", "marks.xlsx"], "must name a .csv"),
    ],
)
def test_a_wrong_command_is_refused_before_any_code_runs(options, cause, capsys):
    Path("empty").mkdir()
    Path("broken.py").write_text("1 / 0", "utf-8")
    Path("own.ipynb").write_bytes(notebook_with("check(mine)"))
    hand_in(
        {"a.ipynb": notebook_with(COUNTDOWN), "b.ipynb": notebook_with("def revise(): ...")}, "two"
    )
    assert main(["mark", *options]) == 2
    assert cause in capsys.readouterr().err
    assert not Path("marks.csv").exists()
