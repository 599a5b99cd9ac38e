"""A class: the students who have joined, and the teacher's run that they follow."""

import secrets
import time
from collections import defaultdict, deque
from collections.abc import Callable
from hashlib import sha256
from hmac import compare_digest
from threading import Lock

from agentkit.classroom.course_site import CourseSite
from agentkit.classroom.member_files import MemberFiles
from agentkit.classroom.members import Member, Student
from agentkit.classroom.model_queue import DEFAULT_CAP, DEFAULT_TOTAL_CAP, ModelQueue, QueuedModel
from agentkit.classroom.polls import Poll, Polls
from agentkit.core import Phrase
from agentkit.player import Player
from agentkit.views.markup import printable

CODE_LETTERS = "ACDEFHJKMNPRTUVWXY3479"  # none of these looks like another from the back row
CODE_LENGTH = 6
MAX_STUDENTS = 300
MAX_WRONG_CODES = 30  # in a minute, from one address
MAX_NAME_CHARS = 30
CLOSED = Phrase("This class is closed to new students. Ask your teacher.")


class Classroom:
    def __init__(self, cap: int = DEFAULT_CAP, total_cap: int = DEFAULT_TOTAL_CAP) -> None:
        """Begin an empty class, with `cap` live calls for each student and `total_cap` in all."""
        self.code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self.addresses: list[str] = []  # where students join; known once the server has a port
        self.is_ready = False  # until a class that was under way has been read from its file
        self.is_open = True  # to new students
        self.course_site: CourseSite | None = None  # the notebooks, if the class serves them

        self.teacher_token = secrets.token_urlsafe(24)
        self.teacher_hashes = [hash_token(self.teacher_token)]  # and those from before a restart
        self.teacher = Member()
        self.inspected = (0, 0)  # the side and the event that the teacher has opened
        self.drawn_html: dict[object, str] = {}  # of the lesson, shared by all who follow it

        self.students: dict[str, Student] = {}  # by the hash of the token in their cookie
        self.removed: list[tuple[str, Student]] = []  # with those hashes; they stay in the results
        self.seats_lock = Lock()
        self.polls = Polls(self.teacher.workspace)
        self.model_queue = ModelQueue(cap, total_cap)

        # class_file.py fills these in.
        self.save: Callable[[], None] = lambda: None
        self.on_join: Callable[[Student], object] = lambda student: None
        self.member_files: dict[Member, MemberFiles] = {}
        self.save_problem = ""  # why the latest save of the seats and the polls failed
        self.stored_polls: list[Poll] = []  # as they are on disk
        self.earlier_classes: list[tuple[str, Classroom]] = []  # with their dates, newest first

        self._wrong_code_times: defaultdict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=MAX_WRONG_CODES)
        )

    @property
    def lesson(self) -> Player | None:
        """The teacher's player, which the students follow."""
        return self.teacher.workspace.shown

    def student_numbered(self, number: int) -> Student | None:
        students = list(self.students.values())  # a copy, since another thread may add one
        return next((student for student in students if student.number == number), None)

    def join_link(self) -> str:
        return f"{self.addresses[0]}/?join={self.code}"

    def has_unsaved_work(self, member: Member) -> bool:
        files = self.member_files.get(member)
        return files is not None and files.is_out_of_date

    def save_work_of(self, member: Member) -> None:
        if files := self.member_files.get(member):
            files.save()

    # The seats

    def join(self, code: str, address: str, browser: str, name: str = "") -> str:
        """Seat a browser and return the token for its cookie, or raise a ValueError for it.

        `browser` is a secret that the browser had before it sent the form. The token is made from
        it, so a form that is sent again finds the same seat, even if the first reply was lost.
        """
        self._check_code(code, address)
        token = hash_token(f"{self.code}:{browser}")
        with self.seats_lock:
            if hash_token(token) not in self.students:
                self._add_seat(hash_token(token), name)
        return token

    def remove(self, student: Student) -> None:
        """Take a seat away. Its answer to an open vote is withdrawn, and earlier ones stay."""
        with self.seats_lock:
            self.removed += [seat for seat in self.students.items() if seat[1] is student]
            self.students = {key: one for key, one in self.students.items() if one is not student}
        self.polls.withdraw(student.number)
        student.workspace.set_aside()  # this also stops a live call, or the wait for one
        self.save_work_of(student)
        self.member_files.pop(student, None)

    def removed_seat(self, token_hash: str) -> Student | None:
        """Return the seat that this browser last had, if the teacher has removed it."""
        return dict(self.removed).get(token_hash)

    def _add_seat(self, token_hash: str, name: str) -> None:
        if not self.is_open or len(self.students) >= MAX_STUDENTS:
            raise ValueError(CLOSED)
        number = len(self.students) + len(self.removed) + 1
        name = " ".join(printable(name).split())[:MAX_NAME_CHARS]
        student = Student(QueuedModel(self.model_queue), number, self._unique_name(name))
        if earlier := self.removed_seat(token_hash):  # coming back brings no new calls
            self.model_queue.calls_used[student.model] = earlier.model.calls_used
        self.on_join(student)
        self.students[token_hash] = student

    def _check_code(self, code: str, address: str) -> None:
        wrong_times = self._wrong_code_times[address]
        if len(wrong_times) == MAX_WRONG_CODES and time.monotonic() - wrong_times[0] < 60:
            raise ValueError(Phrase("Too many wrong codes. Wait a minute."))
        if not matches_secret("".join(code.upper().split()), self.code):
            wrong_times.append(time.monotonic())
            raise ValueError(Phrase("That is not this class's code."))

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
