"""A class: who has joined, and whose run they follow."""

import secrets
import time
from collections import defaultdict, deque
from collections.abc import Callable
from hashlib import sha256
from hmac import compare_digest
from itertools import count

from agentkit.classroom.model_queue import ModelQueue, Student
from agentkit.classroom.polls import Poll, Polls
from agentkit.player import Player
from agentkit.player.workspace import Workspace
from agentkit.views.markup import printable

CODE_LETTERS = "ACDEFHJKMNPRTUVWXY3479"  # none that could be taken for another at the back
CODE_LENGTH = 6
MAX_STUDENTS = 300
MAX_WRONG_CODES = 30  # a minute, from one address
MAX_NAME_CHARS = 30  # characters
CLOSED = "This class is closed to new students. Ask your teacher."


class Classroom:
    def __init__(self, cap: int) -> None:
        self.code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self.teacher_token = secrets.token_urlsafe(24)
        self.teacher_hashes = [hash_token(self.teacher_token)]  # with those from before a restart
        self.addresses: list[str] = []  # known once the server has its port
        self.is_ready = False  # until a class that was under way has been read back
        self.is_open = True
        self.inspected = (0, 0)
        self.students: dict[str, Student] = {}  # by the hash of the token in their cookie
        self.polls = Polls()
        self.on_change: Callable[[], None] = lambda: None
        self.save: Callable[[], None] = lambda: None
        self.save_problem = ""  # why the latest save failed
        self.stored_polls: list[Poll] = []  # as they are on disk
        self.earlier_classes: list[tuple[str, Classroom]] = []  # each with its date, newest first
        self.model_queue = ModelQueue(cap, lambda: self.on_change())
        self.drawn_html: dict[object, str] = {}  # of the lesson as it stands, for all who follow it
        self._workspaces: defaultdict[Student | None, Workspace] = defaultdict(Workspace)
        self._wrong: defaultdict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=MAX_WRONG_CODES)
        )

    @property
    def lesson(self) -> Player | None:
        return self.workspace_of(None).shown

    def workspace_of(self, student: Student | None) -> Workspace:
        """With None, the teacher's."""
        return self._workspaces[student]

    def student_numbered(self, number: int) -> Student | None:
        return next(
            (student for student in list(self.students.values()) if student.number == number), None
        )

    def join_link(self) -> str:
        return f"{self.addresses[0]}/?join={self.code}"

    def join(self, code: str, address: str, name: str = "") -> str:
        """A new seat's token. The error's message is for the student."""
        wrong = self._wrong[address]
        if len(wrong) == MAX_WRONG_CODES and time.monotonic() - wrong[0] < 60:
            raise ValueError("Too many wrong codes. Wait a minute.")
        if not is_same("".join(code.upper().split()), self.code):
            wrong.append(time.monotonic())
            raise ValueError("That is not this class's code.")
        if not self.is_open or len(self.students) >= MAX_STUDENTS:
            raise ValueError(CLOSED)
        token = secrets.token_urlsafe(24)
        name = " ".join(printable(name).split())[:MAX_NAME_CHARS]
        self.students[hash_token(token)] = Student(
            self.model_queue, number=len(self.students) + 1, name=self._own(name)
        )
        return token

    def _own(self, name: str) -> str:
        """Two students who are both Li must be told apart."""
        taken = {student.name for student in self.students.values()} - {""}
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        return next(each for each in names if each not in taken)


def hash_token(token: str) -> str:
    """Only this is kept, so that whoever reads the class's file cannot pass for anybody."""
    return sha256(token.encode("utf-8", "replace")).hexdigest()


def is_same(given: str, secret: str) -> bool:
    return compare_digest(given.encode("utf-8", "replace"), secret.encode())
