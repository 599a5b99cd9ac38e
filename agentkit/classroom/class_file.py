"""A class on disk, so that a restart loses neither the lesson nor the students and their votes."""

import json
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from agentkit.classroom.classroom import Classroom, Student
from agentkit.classroom.model_queue import QueuedModel
from agentkit.classroom.polls import Poll
from agentkit.core import Json, Phrase
from agentkit.core.phrase import message_of
from agentkit.host.atomic import retry_while_locked, write_atomically
from agentkit.host.keys import hide_keys
from agentkit.host.textfiles import FileError
from agentkit.host.user_files import make_backup
from agentkit.player.run_list import ListedRun
from agentkit.run import Run
from agentkit.storage.saved_run import SavedRun

FORMAT = 1
RESUMED_WITHIN_SECONDS = 3 * 3600  # a later start begins a new class
MAX_TEACHER_HASHES = 10  # each start makes a new token, and the latest few still work
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)

OpenRun = Callable[[SavedRun], Run]  # gives a saved run its pattern and tools back


class ClassFile:
    def __init__(self, classroom: Classroom, path: Path) -> None:
        self._classroom = classroom
        self._path = path
        self._lock = Lock()
        self._written: Json = {}
        self._run_texts = WeakKeyDictionary[Run, tuple[int, str]]()  # with the log's length then

    def open(self, open_run: OpenRun, is_new_class: bool) -> str:
        """Continue a recent class or begin a new one, and keep it saved from now on.

        Return what the teacher should know about the earlier class, if there was one.
        """
        classroom = self._classroom
        classroom.teacher_workspace.on_add = self._save_with
        notice = ""
        if not is_new_class and self._is_recent():
            notice = self._continue_class(open_run)
        elif self._path.exists():
            self._set_aside()
            notice = Phrase(
                "This is a new class. The results of earlier ones are in the Class drawer."
            )
        classroom.earlier_classes = self._earlier_classes()
        classroom.save = self.save
        self.save()
        classroom.is_ready = True
        return notice

    def save(self) -> None:
        """Write the class if it has changed. Votes that arrive together share one write."""
        classroom = self._classroom
        with self._lock:
            try:
                state = self._students_state() | self._lesson_state()
                if state != self._written:
                    write_atomically(self._path, json.dumps(hide_keys(state)))
                    self._written = state
                    classroom.stored_polls = [Poll(**poll) for poll in state["polls"]]
                classroom.save_problem = ""
            except (OSError, FileError) as error:  # the class goes on, and the teacher is told
                classroom.save_problem = getattr(error, "strerror", "") or message_of(error)

    def _save_with(self, run: Run) -> None:
        """Save the class whenever this run's log is saved, so no tool runs twice after a crash."""
        run.log.save = self.save

    # Reading

    def _is_recent(self) -> bool:
        if not self._path.is_file():
            return False
        return time.time() - self._path.stat().st_mtime < RESUMED_WITHIN_SECONDS

    def _continue_class(self, open_run: OpenRun) -> Phrase:
        try:
            state = _read(self._path)
            _restore_students(state, self._classroom)
            # If there is a lesson already, it is a watched program that was started afresh.
            if state["runs"] and not self._classroom.lesson:
                self._restore_lesson(state, open_run)
        except UNREADABLE as error:
            return Phrase(
                "The earlier class could not be read, and is now in {path}: {cause}",
                path=self._set_aside(),
                cause=error,
            )
        return Phrase(
            "Going on with the {count} who had joined; or use --new-class.",
            count=len(self._classroom.students),
        )

    def _restore_lesson(self, state: Json, open_run: OpenRun) -> None:
        workspace = self._classroom.teacher_workspace
        listed: list[ListedRun] = []
        for stored in state["runs"]:
            run = open_run(SavedRun.from_text(stored["saved"], self._path.name))
            name = Phrase(stored["name"])  # one of our own labels, such as "Fork"
            if workspace.player:
                run_list = workspace.player.run_list
                listed.append(run_list.add(run, name, stored["seq"], stored["detail"]))
            else:
                workspace.open(run, name, stored["seq"], stored["detail"])
                assert workspace.player
                listed.append(workspace.player.run_list.main)
        assert workspace.player
        workspace.player.run_list.show(*(listed[index] for index in state["in_view"]))
        workspace.player.run_list.look_at(state["seq"])
        workspace.is_blank = state["is_blank"]
        workspace.typed_tasks = state["typed"]
        if state["is_asking"]:
            self._classroom.polls.show(workspace.player)

    def _set_aside(self) -> Path:
        """Keep the file under another name, with its date, so that a new class can begin."""
        copy = make_backup(self._path)
        shutil.copystat(self._path, copy)
        retry_while_locked(self._path.unlink)
        return copy

    def _earlier_classes(self) -> list[tuple[str, Classroom]]:
        """Read the students and votes of every other class on this computer, newest first."""
        paths = [path for path in self._path.parent.glob("class-*.json") if path != self._path]
        classes = []
        for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
            with suppress(*UNREADABLE):  # the teacher was told when the file was set aside
                classroom = Classroom(cap=0)
                _restore_students(_read(path), classroom)
                if classroom.students:
                    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
                    classes.append((date, classroom))
        return classes

    # Writing. Other threads change the class meanwhile, so its dicts are copied before use.

    def _students_state(self) -> Json:
        classroom = self._classroom
        students = {
            token_hash: {
                "number": student.number,
                "name": student.name,
                "calls": student.model.calls_used,
            }
            for token_hash, student in list(classroom.students.items())
        }
        polls = [
            asdict(replace(poll, votes=poll.votes.copy(), words=poll.words.copy()))
            for poll in classroom.polls.all
        ]
        return {
            "format": FORMAT,
            "code": classroom.code,
            "is_open": classroom.is_open,
            "teachers": list(classroom.teacher_hashes),
            "calls_before": classroom.model_queue.calls_before_renewal,
            "seats": students,
            "polls": polls,
            "is_asking": bool(classroom.polls.shown),
        }

    def _lesson_state(self) -> Json:
        workspace = self._classroom.teacher_workspace
        player = workspace.player
        if not player or player.run.recipe.pattern_name == "watch":
            return {"runs": []}
        run_list = player.run_list
        in_view = (run_list.main, run_list.beside)
        all_listed = run_list.runs
        return {
            "runs": [self._run_state(listed) for listed in all_listed],
            "in_view": [all_listed.index(run) for run in in_view if run in all_listed] or [0],
            "seq": len(run_list.run.events),
            "is_blank": workspace.is_blank,
            "typed": workspace.typed_tasks,
        }

    def _run_state(self, listed: ListedRun) -> Json:
        text = self._text_of(listed.run)
        return {"name": listed.name, "seq": listed.seq, "detail": listed.detail, "saved": text}

    def _text_of(self, run: Run) -> str:
        """Return the run in the saved format, which is made anew only when its log has grown."""
        length = len(run.log.entries)
        cached_length, text = self._run_texts.get(run, (None, ""))
        if cached_length != length:
            text = run.to_saved().to_text()
            self._run_texts[run] = (length, text)
        return text


def _read(path: Path) -> Json:
    state: Json = json.loads(retry_while_locked(path.read_bytes))
    if state["format"] != FORMAT:
        raise ValueError(Phrase("It was written by a newer version of agentkit."))
    return state


def _restore_students(state: Json, classroom: Classroom) -> None:
    queue = classroom.model_queue
    classroom.code = state["code"]
    classroom.is_open = state["is_open"]
    classroom.teacher_hashes += state["teachers"][:MAX_TEACHER_HASHES]
    queue.calls_before_renewal = state["calls_before"]
    for token_hash, stored in state["seats"].items():
        student = Student(QueuedModel(queue), stored["number"], stored["name"])
        classroom.students[token_hash] = student
        queue.calls_used[student.model] = stored["calls"]
    classroom.polls.all = [Poll(**poll) for poll in state["polls"]]
