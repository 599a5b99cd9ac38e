"""A class on disk, so that a restart loses neither the students and their votes nor anybody's work.

class-PORT.json          the code, the seats and the polls
classes/CODE/teacher/    the teacher's work, as member_files.py writes it
classes/CODE/student-N/  the work of each student
"""

import json
import shutil
import time
from contextlib import suppress
from pathlib import Path
from threading import Lock

from agentkit.classroom import format_1
from agentkit.classroom.classroom import Classroom
from agentkit.classroom.member_files import MemberFiles, RunOpener
from agentkit.classroom.members import Member, Student
from agentkit.classroom.model_queue import QueuedModel
from agentkit.classroom.polls import Poll
from agentkit.core import Json, Phrase
from agentkit.core.phrase import message_of
from agentkit.host.atomic import retry_while_locked, write_atomically
from agentkit.host.keys import hide_keys
from agentkit.host.user_files import make_backup

FORMAT = 2
RESUMED_WITHIN_SECONDS = 3 * 3600  # a later start begins a new class
MAX_TEACHER_HASHES = 10  # each start makes a new token, and the latest few still work
UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)


class ClassFile:
    def __init__(self, classroom: Classroom, path: Path, opener: RunOpener) -> None:
        self._classroom = classroom
        self._path = path
        self._opener = opener
        self._lock = Lock()
        self._written: Json = {}

    def open(self, is_new_class: bool) -> list[str]:
        """Continue a recent class or begin a new one, and keep it saved from now on.

        Return what the teacher should know about the earlier class, if there was one.
        """
        classroom = self._classroom
        notices: list[str] = []
        if self._path.exists():
            notices.append(self._continue_or_set_aside(is_new_class))
        # If there is a lesson already, it is a watched program, which keeps its own file.
        if not classroom.lesson:
            notices += self._restore_work(classroom.teacher)
        for student in classroom.students.values():
            notices += self._restore_work(student)
        classroom.polls.sync(classroom.lesson)
        classroom.earlier_classes = self._earlier_classes()
        classroom.on_join = self._keep_saved
        classroom.save = classroom.model_queue.on_count = self.save
        self.save()
        classroom.is_ready = True
        return notices

    def save(self) -> None:
        """Write the lesson, the seats and the polls. Votes that arrive together share one write."""
        classroom = self._classroom
        with self._lock:
            state = self._state()
            # The lesson is written first, so that no poll has an outcome that its run lacks.
            classroom.save_work_of(classroom.teacher)
            try:
                if state != self._written:
                    write_atomically(self._path, json.dumps(hide_keys(state)))
                    self._written = state
                    classroom.stored_polls = [Poll(**poll) for poll in state["polls"]]
                classroom.save_problem = ""
            except OSError as error:  # the class goes on, and the teacher is told
                classroom.save_problem = error.strerror or message_of(error)

    def _keep_saved(self, member: Member) -> MemberFiles:
        name = f"student-{member.number}" if isinstance(member, Student) else "teacher"
        files = MemberFiles(member, self._folder_of(self._classroom.code) / name, self._opener)
        self._classroom.member_files[member] = files
        return files

    def _folder_of(self, code: str) -> Path:
        return self._path.parent / "classes" / code

    # Reading

    def _continue_or_set_aside(self, is_new_class: bool) -> Phrase:
        if is_new_class or not self._is_recent():
            self._set_aside()
            return Phrase(
                "This is a new class. The results of earlier ones are in the Class drawer."
            )
        try:
            state = _read(self._path)
            _restore_class(state, Classroom())  # a trial, so that no half of a class is restored
            if state["format"] == 1:
                format_1.move_runs_to_folder(state, self._folder_of(state["code"]) / "teacher")
        except UNREADABLE as error:
            return Phrase(
                "The earlier class could not be read, and is now in {path}: {cause}",
                path=self._set_aside(),
                cause=error,
            )
        _restore_class(state, self._classroom)
        return Phrase(
            "Going on with the {count} who had joined; or use --new-class.",
            count=len(self._classroom.students),
        )

    def _is_recent(self) -> bool:
        paths = [self._path]
        with suppress(*UNREADABLE):  # the caller reports a file that cannot be read
            paths += self._folder_of(_read(self._path)["code"]).glob("*/*.json")
        last_change = max(path.stat().st_mtime for path in paths)
        return time.time() - last_change < RESUMED_WITHIN_SECONDS

    def _restore_work(self, member: Member) -> list[Phrase]:
        return [
            Phrase("{path} could not be read. The class goes on without it.", path=path)
            for path in self._keep_saved(member).restore()
        ]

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
                classroom = Classroom()
                _restore_class(_read(path), classroom)
                if classroom.students or classroom.removed:
                    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
                    classes.append((date, classroom))
        return classes

    # Writing. Other threads change the class meanwhile, so its dicts are copied before use.

    def _state(self) -> Json:
        classroom = self._classroom
        with classroom.seats_lock:
            seats = {key: _seat_state(student) for key, student in classroom.students.items()}
            removed = [[key, _seat_state(student)] for key, student in classroom.removed]
        polls = [
            vars(poll) | {"votes": poll.votes.copy(), "words": poll.words.copy()}
            for poll in classroom.polls.all
        ]
        return {
            "format": FORMAT,
            "code": classroom.code,
            "is_open": classroom.is_open,
            "teachers": list(classroom.teacher_hashes),
            "calls_before": classroom.model_queue.calls_before_renewal,
            "calls": classroom.model_queue.total_used,
            "seats": seats,
            "removed": removed,
            "polls": polls,
            "is_asking": classroom.polls.is_shown,
        }


def _seat_state(student: Student) -> Json:
    return {"number": student.number, "name": student.name, "calls": student.model.calls_used}


def _read(path: Path) -> Json:
    state: Json = json.loads(retry_while_locked(path.read_bytes))
    if state["format"] not in (1, FORMAT):
        raise ValueError(Phrase("It was written by a newer version of agentkit."))
    if not state["code"].isalnum():  # it is used as the name of a folder
        raise ValueError(Phrase("That is not this class's code."))
    return state


def _restore_class(state: Json, classroom: Classroom) -> None:
    queue = classroom.model_queue

    def student_in(seat: Json) -> Student:
        student = Student(QueuedModel(queue), int(seat["number"]), seat["name"])
        queue.calls_used[student.model] = int(seat["calls"])
        return student

    classroom.code = state["code"]
    classroom.is_open = state["is_open"]
    classroom.teacher_hashes += state["teachers"][:MAX_TEACHER_HASHES]
    classroom.students = {key: student_in(seat) for key, seat in state["seats"].items()}
    classroom.removed = [(key, student_in(seat)) for key, seat in state.get("removed", [])]
    queue.calls_before_renewal = state["calls_before"]
    queue.total_used = state.get("calls", sum(queue.calls_used.values()))
    classroom.polls.all = [Poll(**poll) for poll in state["polls"]]
    classroom.polls.is_shown = bool(state["is_asking"] and state["polls"])
