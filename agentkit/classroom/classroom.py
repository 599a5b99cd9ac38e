"""A class: the students who have joined, and the teacher's run that they follow."""

import secrets
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from hmac import compare_digest

from agentkit.classroom.model_queue import ModelQueue, QueuedModel
from agentkit.classroom.polls import Poll, Polls
from agentkit.core import Phrase
from agentkit.player import Player
from agentkit.player.workspace import Workspace
from agentkit.views.markup import printable

CODE_LETTERS = "ACDEFHJKMNPRTUVWXY3479"  # none of these looks like another from the back row
CODE_LENGTH = 6
MAX_STUDENTS = 300
MAX_WRONG_CODES = 30  # in a minute, from one address
MAX_NAME_CHARS = 30
CLOSED = Phrase("This class is closed to new students. Ask your teacher.")


@dataclass(eq=False)
class Student:
    model: QueuedModel = field(repr=False)  # the live model of this student's runs
    number: int = 0  # from 1, in the order of joining
    name: str = ""
    is_alone: bool = False  # working on a run of their own, and not following the teacher
    is_stuck: bool = False  # they have pressed "I am stuck"
    workspace: Workspace = field(default_factory=Workspace, repr=False)


class Classroom:
    def __init__(self, cap: int) -> None:
        """Begin an empty class, in which each student may make `cap` live model calls."""
        self.code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self.addresses: list[str] = []  # where students join; known once the server has a port
        self.is_ready = False  # until a class that was under way has been read from its file
        self.is_open = True  # to new students

        self.teacher_token = secrets.token_urlsafe(24)
        self.teacher_hashes = [hash_token(self.teacher_token)]  # and those from before a restart
        self.teacher_workspace = Workspace()
        self.inspected = (0, 0)  # the side and the event that the teacher has opened
        self.drawn_html: dict[object, str] = {}  # of the lesson, shared by all who follow it

        self.students: dict[str, Student] = {}  # by the hash of the token in their cookie
        self.polls = Polls()
        self.model_queue = ModelQueue(cap)

        self.save: Callable[[], None] = lambda: None
        self.save_problem = ""  # why the latest save failed
        self.stored_polls: list[Poll] = []  # as they are on disk
        self.earlier_classes: list[tuple[str, Classroom]] = []  # with their dates, newest first

        self._wrong_code_times: defaultdict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=MAX_WRONG_CODES)
        )

    @property
    def lesson(self) -> Player | None:
        """The teacher's player, which the students follow."""
        return self.teacher_workspace.shown

    def student_numbered(self, number: int) -> Student | None:
        students = list(self.students.values())  # a copy, since another thread may add one
        return next((student for student in students if student.number == number), None)

    def join_link(self) -> str:
        return f"{self.addresses[0]}/?join={self.code}"

    def join(self, code: str, address: str, name: str = "") -> str:
        """Add a student and return the token for their cookie, or raise a ValueError for them."""
        wrong_times = self._wrong_code_times[address]
        if len(wrong_times) == MAX_WRONG_CODES and time.monotonic() - wrong_times[0] < 60:
            raise ValueError(Phrase("Too many wrong codes. Wait a minute."))
        if not matches_secret("".join(code.upper().split()), self.code):
            wrong_times.append(time.monotonic())
            raise ValueError(Phrase("That is not this class's code."))
        if not self.is_open or len(self.students) >= MAX_STUDENTS:
            raise ValueError(CLOSED)
        token = secrets.token_urlsafe(24)
        name = " ".join(printable(name).split())[:MAX_NAME_CHARS]
        self.students[hash_token(token)] = Student(
            QueuedModel(self.model_queue), len(self.students) + 1, self._unique_name(name)
        )
        return token

    def _unique_name(self, name: str) -> str:
        """Add a number to a name that is taken, so that a second Li becomes "Li (2)"."""
        taken = {student.name for student in self.students.values() if student.name}
        candidate = name
        number = 1
        while candidate in taken:
            number += 1
            candidate = f"{name} ({number})"
        return candidate


def hash_token(token: str) -> str:
    """Hash a token. Only hashes are saved, so reading the class file lets nobody log in."""
    return sha256(token.encode("utf-8", "replace")).hexdigest()


def matches_secret(guess: str, secret: str) -> bool:
    """Compare in constant time, so that the time taken reveals nothing about the secret."""
    return compare_digest(guess.encode("utf-8", "replace"), secret.encode())
