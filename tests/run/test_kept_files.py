"""One rule for files: saved as they go, by one writer, and earlier work is never lost."""

import os
import time
from pathlib import Path

import pytest

from agentkit import Call, Run
from agentkit.host import atomic
from agentkit.host.textfiles import FileError
from agentkit.models import Scripted
from tests.helpers import SpyTools


def answered(answer):
    return Run("function_calling", "Go", [], Scripted([answer])).finish()


def waiting(spy):
    script = [Call("refund", {"amount": 5}), "Done."]
    return Run("function_calling", "Go", spy.tools, Scripted(script)).finish()


def load(spy):
    return Run.load("run.json", spy.tools, Scripted(["Done."]))


def test_saving_over_another_run_keeps_that_one_and_says_so(caplog):
    for answer in ("First", "Second", "Third"):
        answered(answer).save("run.json")
    kept = {path.name: Run.load(path).answer for path in Path().glob("*.json")}
    assert kept == {
        "run.earlier-1.json": "First",
        "run.earlier-2.json": "Second",
        "run.json": "Third",
    }
    assert "The earlier run.json is kept as run.earlier-1.json." in caplog.messages


def test_a_run_that_goes_on_updates_its_own_file():
    waiting(spy := SpyTools()).save("run.json")
    run = load(spy)
    run.keep_in("run.json")
    run.approve(run.pending[0].id)
    run.finish()
    assert [Run.load(path).answer for path in Path().glob("*.json")] == ["Done."]


def test_an_export_keeps_the_file_that_was_there():
    Path("notes.html").write_text("My notes", "utf-8")
    answered("Done.").export("notes.html")
    assert Path("notes.earlier-1.html").read_text("utf-8") == "My notes"


def test_a_run_that_never_got_a_reply_leaves_a_good_file_alone():
    answered("Good").save("run.json")
    empty = Run("function_calling", "Go", [], Scripted([]))
    empty.keep_in("run.json")
    assert empty.finish().status == "failed" and Run.load("run.json").answer == "Good"


def test_of_two_copies_that_keep_one_file_only_the_first_goes_on():
    run = waiting(spy := SpyTools())
    run.approve(run.pending[0].id)
    run.save("run.json")
    first, second = load(spy), load(spy)
    first.keep_in("run.json")
    second.keep_in("run.json")
    first.finish()
    with pytest.raises(FileError, match="another copy may have gone on"):
        second.finish()
    assert (spy.ran, second.stop_reason) == ([("refund", 5)], "not_saved")
    assert Run.load("run.json").answer == "Done."


def test_copies_that_keep_no_file_cannot_use_one_approval_twice():
    run = waiting(spy := SpyTools())
    run.approve(run.pending[0].id)
    run.save("run.json")
    assert load(spy).finish().answer == "Done."
    for copy in (load(spy), run):
        assert "already used this approval" in copy.finish().pending[0].reason
    assert spy.ran == [("refund", 5)]


@pytest.fixture
def virus_scanner(monkeypatch):
    """As on Windows, each new file is locked for a while, so that it cannot be renamed."""
    real_replace, unlocked_at = os.replace, {}

    def replace(source, target):
        if time.monotonic() < unlocked_at.setdefault(source, time.monotonic() + replace.seconds):
            raise PermissionError(13, "The file is being used by another process")
        real_replace(source, target)

    replace.seconds = 0.03
    monkeypatch.setattr(os, "replace", replace)
    return replace


def test_a_brief_lock_is_waited_out(virus_scanner):
    run = waiting(spy := SpyTools())
    run.keep_in("run.json")
    run.approve(run.pending[0].id)
    assert (run.finish().answer, Run.load("run.json").answer) == ("Done.", "Done.")
    assert spy.ran == [("refund", 5)]


def test_a_lasting_lock_stops_the_run_before_its_tool(virus_scanner):
    run = waiting(spy := SpyTools())
    run.keep_in("run.json")
    run.approve(run.pending[0].id)
    virus_scanner.seconds = 100 * atomic.LOCK_SECONDS
    with pytest.raises(FileError, match="being used by another process"):
        run.finish()
    assert spy.ran == [] and not list(Path().glob(".*.tmp"))
