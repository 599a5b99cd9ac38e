"""A class outlasts its server."""

import base64
import errno
import json
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from agentkit import Run
from agentkit.classroom import class_file, member_files
from agentkit.models import Scripted
from agentkit.run.examples import EXAMPLES
from agentkit.tools import read_file
from tests.classroom.conftest import results, seats
from tests.cli.test_cli import COMMAND
from tests.daemons import eventually
from tests.endpoint import Endpoint
from tests.helpers import act, finish, free_port
from tests.page.conftest import Tab

FORMAT_1 = Path(__file__).parents[1] / "released/class-1/class.json"


def test_a_restart_loses_neither_the_lesson_nor_who_has_joined(restart):
    printed = restart()
    code = printed.splitlines()[0].split()[-1]
    teacher, mia = seats(printed, "Mia")
    teacher.press("finish")
    teacher.sees("42")
    teacher.press("fork", 3, EXAMPLES[0].what_if)
    teacher.sees("They part")
    teacher.press("ask_the_class")
    mia.press("vote", "1:Thought")

    assert f"{code}\nGoing on with the 1 who had joined" in restart()
    assert "They part" in mia.sees("Counted: Thought")
    for _ in range(2):
        teacher.press("finish")
    mia.sees("75")
    assert [(row["name"], row["matches"]) for row in results(teacher)] == [("Mia", "1")]
    kept = "".join(file.read_text("utf-8") for file in Path("home").rglob("*.json"))
    assert not any(token in kept for tab in (mia, teacher) for token in tab.http.cookies.values())

    assert "Going on" not in restart(new_class=True)
    assert mia.press("step").status_code == 401


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', json.dumps({"format": 99})])
def test_a_class_that_cannot_be_read_is_set_aside(restart, text):
    restart.file.parent.mkdir()
    restart.file.write_text(text, "utf-8")
    printed = restart()
    assert "could not be read" in printed
    assert restart.file.with_suffix(".earlier-1.json").read_text("utf-8") == text
    Tab(printed.split()[-1]).sees("Joined 0")


def mia_votes(printed):
    """Return the teacher's tab and Mia's, once she has voted."""
    teacher, mia = seats(printed, "Mia")
    teacher.press("step")
    teacher.sees("1. Thought")
    teacher.press("ask_the_class")
    mia.press("vote", "1:Action")
    return teacher, mia


@pytest.mark.parametrize("is_the_next_day", [False, True])
def test_a_new_class_keeps_the_votes_of_the_last(restart, is_the_next_day, monkeypatch):
    mia_votes(restart())
    if is_the_next_day:
        monkeypatch.setattr(class_file, "RESUMED_WITHIN_SECONDS", 0)
    for _ in range(2):
        printed = restart(new_class=not is_the_next_day)
    teacher = Tab(printed.split()[-1])
    teacher.sees("Students 1 · Questions 1")
    assert results(teacher) == []
    assert [(row["name"], row["vote"]) for row in results(teacher, "_0")] == [("Mia", "Action")]


def test_a_failing_save_is_seen_by_the_teacher_and_the_student(restart, monkeypatch):
    def full_disk(path, text):
        raise OSError(errno.ENOSPC, "No space left on device")

    printed = restart()
    with monkeypatch.context() as patch:
        patch.setattr(class_file, "write_atomically", full_disk)
        teacher, mia = mia_votes(printed)
        assert "Counted" not in mia.sees("Received, but not saved yet: Action")
        teacher.sees("The class cannot be saved: No space left on device.")
    mia.sees("Counted: Action")
    assert "cannot be saved" not in teacher.screen()


def test_a_student_is_told_while_their_work_cannot_be_saved(restart, monkeypatch):
    def full_disk(path, text):
        raise OSError(errno.ENOSPC, "No space left on device")

    teacher, mia = seats(restart(), "Mia")
    with monkeypatch.context() as patch:
        patch.setattr(member_files, "write_atomically", full_disk)
        mia.press("step")
        mia.sees("Your work is not saved")
        teacher.sees("Some runs cannot be saved: No space left on device.")
    eventually(lambda: "not saved" not in mia.screen())
    assert "cannot be saved" not in teacher.screen()


@contextmanager
def killed_at_the_end(port):
    command = [*COMMAND, "app", "--class", "--no-browser", f"--port={port}", "--total-cap=7"]
    command.append("--no-course")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = ""
            while "teacher=" not in printed:
                printed += (line := server.stdout.readline())
                assert line, printed
            yield printed
        finally:
            server.kill()


def test_all_that_was_shown_outlasts_a_killed_server(endpoint):
    endpoint.replies = [act("calculator", expression="6*7"), finish("It is 42")]
    port = free_port()
    with killed_at_the_end(port) as printed:
        teacher, mia, omar, li = seats(printed, "Mia", "Omar", "Li")
        teacher.press("ask_the_class")
        mia.press("vote", "1:Action")
        li.screen()
        li.press("switch_language")
        li.press("work_alone")
        li.press("pick_pattern", "reflection")
        li.press("type", "system_prompt", "Be brief")
        li.press("type", "task", "Half a question")
        omar.press("type", "task", "My own sum")
        for _ in range(3):
            omar.press("step")
        omar.sees("3. Observation")
        mia.press("raise_hand")

    with killed_at_the_end(port):
        teacher.sees("stuck 1")
        assert "following your teacher" in mia.sees("Counted: Action")
        assert "I am fine now" in mia.screen()
        assert li.part("任务")["value"] == "Half a question"
        li.sees("<b>反思")
        li.press("open_drawer", "settings")
        li.sees("Be brief")
        assert "Yours: My own sum" in omar.sees("3. Observation")
        omar.press("finish")
        assert "Live calls left: 5" in omar.sees("It is 42")
        assert len(endpoint.bodies) == 2


def facts_of(tab):
    tab.press("open_drawer", "memory")
    return tab.screen()


def test_a_restored_run_gets_its_owners_memory(restart):
    teacher, mia = seats(restart(), "Mia")
    for tab in (teacher, mia):
        tab.press("pick_tools", ["remember"])
        tab.press("type", "task", "Note this")
        tab.press("be_the_model")
        tab.sees("Your turn")
    teacher.press("project", 1)

    restart()
    for tab, number, fact in [(teacher, 1, "Of nobody"), (teacher, 0, "Plums"), (mia, 0, "Pears")]:
        tab.press("switch_to", number)
        tab.sees("1. Your turn")
        tab.reply(act("remember", fact=fact))
        tab.press("finish")
        tab.sees("Remembered.")
    for tab, own in [(teacher, "Plums"), (mia, "Pears")]:
        assert re.findall(r"• (Plums|Pears|Of nobody)", facts_of(tab)) == [own]


def test_a_restored_run_gets_no_tool_and_no_model_that_it_did_not_have(restart, endpoint):
    Path("marks.txt").write_text("Petra has 97", "utf-8")
    homework = Run("react", "t", [read_file], Scripted([act("read_file", path="marks.txt")]))
    homework.step(2)
    upload = base64.b64encode(homework.to_saved().to_text().encode()).decode()
    teacher, mia = seats(restart(), "Mia")
    for tab in (mia, teacher):
        tab.press("load", "homework.json", upload)
    teacher.press("project", 1)
    teacher.press("pick_tools", ["read_file"])
    teacher.press("load", "mine.json", upload)
    with Endpoint() as private:
        private.replies = [act("calculator", expression="6*7")]
        teacher.press("use_endpoint", private.url, "mock-1", "a-private-key")
        private.key = "a-private-key"
        teacher.press("type", "task", "On my own key")
        teacher.press("step")
        teacher.sees("On my own key")
        teacher.sees("running · 1 event")
    stored = "".join(file.read_text("utf-8") for file in Path("home").rglob("*.json"))
    assert "a-private-key" not in stored

    restart()
    teacher.press("finish")
    teacher.sees("Go on live with mock-1")
    assert endpoint.bodies == []
    for tab, number in [(mia, 0), (teacher, 0), (teacher, 1)]:
        tab.press("switch_to", number)
        tab.press("step")
        assert "Petra" not in tab.sees("viewing only")
    teacher.press("switch_to", 2)
    teacher.press("step")
    teacher.sees("Petra has 97")


def test_a_damaged_file_costs_only_itself(restart):
    teacher, mia, omar = seats(restart(), "Mia", "Omar")
    for tab in (teacher, mia, omar):
        tab.press("step")
        tab.sees("1. Thought")
    mia.press("pick_pattern", "function_calling")
    mia.press("finish")
    mia.sees("done · 4 events")
    [folder] = Path("home/classes").iterdir()
    [damaged] = (file for file in folder.glob("student-1/run-*") if Run.load(file).status != "done")
    damaged.write_text("{", "utf-8")
    (folder / "student-2/index.json").write_text('{"runs": 7}', "utf-8")

    assert restart().count("could not be read. The class goes on") == 2
    teacher.sees("1. Thought")
    assert "could not be read" in mia.sees("done · 4 events")
    mia.press("back")
    assert "could not be read" not in mia.screen()
    assert damaged.read_text("utf-8") == "{"
    omar.press("work_alone")
    omar.press("switch_to", 0)
    omar.sees("1. Thought")


def test_a_step_rewrites_only_its_own_run(restart):
    teacher, mia, omar = seats(restart(), "Mia", "Omar")
    for tab, pattern in [(teacher, "react"), (omar, "react"), (mia, "hitl"), (mia, "react")]:
        tab.press("pick_pattern", pattern)
        tab.press("step")
        tab.sees("· 1 event")

    def versions():
        return {file: file.stat().st_ino for file in Path("home").rglob("*.json")}

    before = versions()
    mia.press("step")
    mia.sees("2. Action")
    [changed] = (file for file, version in versions().items() if version != before[file])
    assert (changed.parent.name, len(Run.load(changed).events)) == ("student-1", 2)


def test_a_name_in_a_class_of_format_1_stays_hidden(restart):
    state = json.loads(FORMAT_1.read_bytes())
    state["runs"].append(state["runs"][0] | {"name": "A student's run", "detail": "李明"})
    state["in_view"] = [1, 0]
    restart.file.parent.mkdir()
    restart.file.write_text(json.dumps(state), "utf-8")
    for _ in range(2):
        teacher, omar = seats(restart(), "Omar")
        assert "李明" not in teacher.sees("2. A student's run") + omar.sees("2. Action")
    teacher.press("show_names")
    teacher.sees("A copy of the run of <bdi>李明")


def test_runs_keep_their_numbers(restart):
    [teacher] = seats(restart())
    for action in ("step", "reset", "step"):  # the second run takes the place of the first
        teacher.press(action)
    teacher.press("compare_with", "no_tools")
    teacher.sees("3. No tools")
    restart()
    assert [number for _, number in teacher.part("Showing")["choices"]] == [1, 2]
    teacher.press("compare_with", "function_calling")
    teacher.sees("4. Function calling")


def test_two_windows_of_the_teacher_agree_about_the_pattern(restart):
    printed = restart()
    [projector], [laptop] = seats(printed), seats(printed)
    projector.press("step")
    laptop.press("pick_pattern", "hitl")
    projector.press("step")
    assert projector.saved_run()["pattern"] == "hitl"
