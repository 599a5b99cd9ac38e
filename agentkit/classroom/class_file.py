"""A class on disk, so that a restart loses neither the lesson nor who has joined."""

import json
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.model_queue import Student
from agentkit.classroom.polls import Poll
from agentkit.core import Json
from agentkit.host.atomic import when_unlocked, write_atomically
from agentkit.host.keys import hide_keys
from agentkit.host.textfiles import FileError
from agentkit.host.user_files import keep_a_copy
from agentkit.run import Run
from agentkit.storage.saved_run import SavedRun

FORMAT = 1
RESUMED_WITHIN_SECONDS = 3 * 3600  # after that, a start means a new class
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)


class ClassFile:
    def __init__(self, classroom: Classroom, path: Path) -> None:
        self._classroom, self.path, self._lock = classroom, path, Lock()
        self._written: Json = {}
        self._texts = WeakKeyDictionary[Run, tuple[int, str]]()  # with the length of its log then

    def keep(self, run: Run) -> None:
        """Saved around each tool call too, so that none runs twice after a crash."""
        run.log.save = self.save

    def save(self) -> None:
        """Write the class if it has changed. Votes that arrive together share one write."""
        with self._lock:
            try:
                if (state := self._state()) != self._written:
                    write_atomically(self.path, json.dumps(hide_keys(state)))
                    self._written = state
                    self._classroom.stored_polls = [Poll(**poll) for poll in state["polls"]]
                self._classroom.save_problem = ""
            except (OSError, FileError) as error:  # the class goes on, and the teacher is told
                self._classroom.save_problem = str(getattr(error, "strerror", "") or error).rstrip(
                    "."
                )

    def set_aside(self) -> Path:
        """Keep the file under another name, with its date, so that a new class can begin."""
        copy = keep_a_copy(self.path)
        shutil.copystat(self.path, copy)
        when_unlocked(self.path.unlink)
        return copy

    def earlier_classes(self) -> list[tuple[str, Classroom]]:
        """Read the students and votes of every other class on this computer, newest first."""
        files = [path for path in self.path.parent.glob("class-*.json") if path != self.path]
        classes = []
        for path in sorted(files, key=lambda path: path.stat().st_mtime, reverse=True):
            with suppress(*UNREADABLE):  # it was named when it was set aside
                _restore_students(_read(path), classroom := Classroom(cap=0))
                if classroom.students:
                    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
                    classes.append((date, classroom))
        return classes

    def is_recent(self) -> bool:
        return (
            self.path.is_file() and time.time() - self.path.stat().st_mtime < RESUMED_WITHIN_SECONDS
        )

    def restore(self, open_run: Callable[[SavedRun], Run]) -> None:
        state, classroom = _read(self.path), self._classroom
        _restore_students(state, classroom)
        if state["runs"] and not classroom.lesson:  # a watched program has been started afresh
            self._restore_the_lesson(state, open_run)

    def _restore_the_lesson(self, state: Json, open_run: Callable[[SavedRun], Run]) -> None:
        workspace, kept = self._classroom.workspace_of(None), []
        for each in state["runs"]:
            run = open_run(SavedRun.from_text(each["saved"], self.path.name))
            if workspace.player:
                kept.append(
                    workspace.player.run_list.add(run, each["name"], each["seq"], each["detail"])
                )
            else:
                workspace.open(run, each["name"], each["seq"], each["detail"])
                kept += workspace.shown.run_list.kept if workspace.shown else []
        assert workspace.player
        workspace.player.run_list.show(*(kept[place] for place in state["in_view"]))
        workspace.player.run_list.look_at(state["seq"])
        workspace.is_blank, workspace.typed_tasks = state["is_blank"], state["typed"]
        if state["is_asking"]:
            self._classroom.polls.show(workspace.player)

    def _state(self) -> Json:
        classroom = self._classroom
        students = {
            known: {
                "number": student.number,
                "name": student.name,
                "calls": classroom.model_queue.calls_used[student],
            }
            for known, student in list(classroom.students.items())
        }
        return {
            "format": FORMAT,
            "code": classroom.code,
            "is_open": classroom.is_open,
            "teachers": list(classroom.teacher_hashes),
            "calls_before": classroom.model_queue.calls_before_renewal,
            "seats": students,
            "polls": [
                asdict(replace(p, votes=p.votes.copy(), words=p.words.copy()))
                for p in classroom.polls.all
            ],
            "is_asking": bool(classroom.polls.shown),
        } | self._lesson()

    def _lesson(self) -> Json:
        workspace = self._classroom.workspace_of(None)
        if not (player := workspace.player) or player.run.recipe.pattern_name == "watch":
            return {"runs": []}
        run_list = player.run_list
        in_view, kept = (run_list.main, run_list.beside), run_list.kept
        return {
            "runs": [
                {"name": k.name, "seq": k.seq, "detail": k.detail, "saved": self._text(k.run)}
                for k in kept
            ],
            "in_view": [kept.index(each) for each in in_view if each in kept] or [0],
            "seq": len(run_list.run.events),
            "is_blank": workspace.is_blank,
            "typed": workspace.typed_tasks,
        }

    def _text(self, run: Run) -> str:
        length = len(run.log.entries)
        if self._texts.get(run, (None,))[0] != length:
            self._texts[run] = (length, run.to_saved().to_text())
        return self._texts[run][1]


def _read(path: Path) -> Json:
    state: Json = json.loads(when_unlocked(path.read_bytes))
    if state["format"] != FORMAT:
        raise ValueError("It is from a newer agentkit.")
    return state


def _restore_students(state: Json, classroom: Classroom) -> None:
    classroom.code, classroom.is_open = state["code"], state["is_open"]
    classroom.teacher_hashes += state["teachers"][:10]
    classroom.model_queue.calls_before_renewal = state["calls_before"]
    for known, about in state["seats"].items():
        classroom.students[known] = student = Student(
            classroom.model_queue, number=about["number"], name=about["name"]
        )
        classroom.model_queue.calls_used[student] = about["calls"]
    classroom.polls.all = [Poll(**poll) for poll in state["polls"]]
