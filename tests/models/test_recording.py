"""`agentkit record`, with real processes, kernels and an HTTP endpoint."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from agentkit import Ask, Run
from agentkit.cli import main
from agentkit.cli.recording import jobs
from agentkit.cli.recording.files import run_notebook
from agentkit.cli.recording.manual import manual_jobs
from agentkit.cli.recording.update import drop_unused_replies, update_file
from agentkit.host.textfiles import FileError
from agentkit.lessons.course import notebooks
from agentkit.lessons.notebook_files import read_notebook
from agentkit.models import Recorded, Reply
from agentkit.models.recorder import Recorder
from agentkit.models.recordings import SHIPPED, Recordings, shipped
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.menu import Menu
from agentkit.page.state.preferences import Preferences
from agentkit.run.examples import EXAMPLES
from tests.endpoint import refusal
from tests.helpers import act, finish

TASK = "库存: what is 6 * 7?"
SCRIPT = f"""\
from agentkit import Run
run = Run("react", {TASK!r}, model="recorded").finish()
print(run.answer, run.fork(3, "41").finish().answer)
"""
REPLIES = [act("calculator", expression="6 * 7"), finish("42"), finish("41")]


@pytest.fixture
def script():
    Path("my lesson.py").write_text(SCRIPT, "utf-8")
    return "my lesson.py"


@pytest.fixture
def recorded(endpoint, script):
    endpoint.replies = list(REPLIES)
    assert main(["record", script, "--to", "out/mine.json", "--model", "remote"]) == 0
    return Path("out/mine.json")


def write_notebook(path, *sources):
    Path(path).parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)


def test_a_script_is_recorded_and_plays_with_its_fork(recorded, endpoint):
    run = Run("react", TASK, model=Recorded(recorded)).finish()
    assert (run.answer, run.fork(3, "41").finish().answer) == ("42", "41")
    assert {(r.source, r.model) for r in run.log.replies} == {("recorded", "mock-1")}
    assert len(endpoint.bodies) == 3
    assert endpoint.key not in recorded.read_text("utf-8")
    assert Recordings.read(recorded).stamps == [{"model": "mock-1", "template": ""}]
    assert list(recorded.parent.iterdir()) == [recorded]
    assert EXAMPLES[0].start(Recorded(recorded)).finish().stop_reason == "no_recording"


def test_the_flag_plays_it_even_when_a_key_is_set(recorded, endpoint, capsys, monkeypatch):
    assert main(["run", "react", TASK, "--recordings", str(recorded)]) == 0
    assert "recorded from mock-1" in capsys.readouterr().out
    assert main(["run", "react", TASK, "--recordings", str(recorded), "--model", "remote"]) == 2
    assert Run("react", TASK, model="recorded").finish().stop_reason == "no_recording"

    monkeypatch.setenv("AGENTKIT_RECORDINGS", str(recorded))
    page = Preferences(Menu(), Drafts(), None)
    assert page.start(page.menu.first, TASK).finish().answer == "42"
    assert page.start(page.menu.first, EXAMPLES[0].task).finish().status == "done"
    assert len(endpoint.bodies) == 3


def test_it_goes_on_where_it_stopped(endpoint, script, capsys):
    endpoint.replies = [REPLIES[0], refusal(401, "no")]
    assert main(["record", script]) == 1
    assert "goes on from here" in capsys.readouterr().err
    endpoint.replies, endpoint.bodies = REPLIES[1:], []
    assert main(["record", script]) == 0
    assert "2 new replies, 1 there already" in capsys.readouterr().out
    assert main(["record", script]) == 0
    assert "first rename or delete that file" in capsys.readouterr().out
    assert len(endpoint.bodies) == 2


def test_a_notebook_is_left_as_it_is_and_plays_the_file_beside_it(endpoint, capsys):
    write_notebook("week 1/sums.ipynb", "raise NotImplementedError", SCRIPT)
    before = Path("week 1/sums.ipynb").read_bytes()
    endpoint.replies = list(REPLIES)
    assert main(["record", "week 1/sums.ipynb", "--to", "week 1/recordings.json"]) == 1
    assert "cell 1 raised NotImplementedError" in capsys.readouterr().err
    assert Path("week 1/sums.ipynb").read_bytes() == before

    notebook = read_notebook(Path("week 1/sums.ipynb"))
    run_notebook(notebook, Path("week 1"))
    assert notebook.cells[1].outputs[0].text == "42 41\n"
    assert len(endpoint.bodies) == 3


def test_a_script_may_name_the_file_that_is_being_made(endpoint):
    named = SCRIPT.replace('"recorded"', 'Recorded("mine.json")')
    Path("a.py").write_text(f"from agentkit.models import Recorded\n{named}", "utf-8")
    endpoint.replies = list(REPLIES)
    assert main(["record", "a.py", "--to", "mine.json"]) == 0
    assert subprocess.check_output([sys.executable, "a.py"], text=True) == "42 41\n"


def test_with_no_files_our_own_are_asked_afresh(endpoint, monkeypatch):
    by_name = {job.name: job for job in jobs.example_jobs() + jobs.lesson_jobs()}
    assert len(by_name) == len(EXAMPLES) + len(notebooks())
    some = [by_name[f"react: {EXAMPLES[0].task}"], by_name["04_react_as_a_generator.ipynb"]]
    monkeypatch.setattr("agentkit.cli.recording.command.example_jobs", lambda: some[:1])
    monkeypatch.setattr("agentkit.cli.recording.command.lesson_jobs", lambda: some[1:])
    endpoint.replies = [act("search", query="ferry"), *[finish("Ask the captain.")] * 9]
    assert main(["record"]) == 0  # The lesson skips its claims, which are about our recordings.
    assert EXAMPLES[0].start().finish().answer == "Ask the captain."


def test_what_nothing_asks_for_can_be_dropped(endpoint):
    recorded = Path("mine.json")
    endpoint.replies = list(REPLIES)
    with Recorder.started(recorded, "remote"):
        Run("react", TASK).finish().fork(3, "41").finish()
    assert len(Recordings.read(recorded).replies) == 3
    with Recorder.started(recorded, "remote") as recorder:
        Run("react", TASK).finish()
        drop_unused_replies(recorder)
    assert len(Recordings.read(recorded).replies) == 2


def test_one_of_our_files_reuses_the_others_replies_and_drops_the_rest_only_in_a_full_run():
    file = Path("course.json")
    Recordings([replace(Reply("Unused."), request=Ask("Old"))]).write(file)
    first_example = jobs.example_jobs()[:1]
    assert update_file(file, first_example, ["no such job"], reuse_from=SHIPPED) == 0
    assert update_file(file, first_example, ["react"], reuse_from=SHIPPED) == 0
    assert Recordings.read(file).find(Ask("Old"))
    assert update_file(file, first_example, [], reuse_from=SHIPPED) == 0
    updated = Recordings.read(file)
    assert updated.replies and updated.replies.items() <= shipped().replies.items()
    assert updated.stamps == shipped().stamps


def test_the_manuals_programs_and_commands_are_among_the_packages_jobs():
    names = {job.name for job in manual_jobs()}
    assert names >= {"README.md", "service.md", "agentkit eval injection", "my_lesson/lesson.ipynb"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.py"], "no file missing.py"),
        (["notes.txt"], "neither a script"),
        (["broken.ipynb"], "broken.ipynb is damaged"),
        (["my lesson.py", "--to", "notes.txt"], "not made by `agentkit record`"),
        (["my lesson.py", "--to", "."], "folder"),
    ],
)
def test_a_wrong_file_is_refused_before_anything_runs(endpoint, script, capsys, arguments, words):
    Path("notes.txt").write_text("my notes", "utf-8")
    Path("broken.ipynb").write_text('{"cells": [', "utf-8")
    assert main(["record", *arguments]) == 2
    assert words in capsys.readouterr().err
    assert (endpoint.bodies, Path("notes.txt").read_text("utf-8")) == ([], "my notes")


def test_with_no_model_nothing_is_downloaded_unasked(script, capsys):
    assert main(["record", script]) == 2
    assert "--model local to download" in capsys.readouterr().err


def test_a_script_that_asks_nothing_is_told_so(endpoint, capsys):
    Path("idle.py").write_text(SCRIPT.split(".finish()")[0], "utf-8")
    assert main(["record", "idle.py"]) == 1
    assert "Nothing was recorded" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_still_plays(encoding):
    file = Path("mine.json")
    Recordings([replace(Reply("四十二"), request=Ask("6*7?"))]).write(file)
    file.write_text(json.dumps(json.loads(file.read_bytes()), indent=4), encoding, newline="\r\n")
    assert Recorded(file)(Ask("6*7?"), print).text == "四十二"


def test_a_damaged_file_is_named_and_another_programs_is_passed_over():
    with pytest.raises(FileError, match=r"gone\.json"):
        Recorded("gone.json")
    Path("recordings.json").write_text('["a song"]', "utf-8")
    assert EXAMPLES[0].start().finish().status == "done"
    Path("recordings.json").write_text('{"seal": "cut sho', "utf-8")
    assert "recordings.json is damaged" in EXAMPLES[0].start().finish().events[-1].text
