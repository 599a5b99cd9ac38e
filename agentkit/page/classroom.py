"""A class: who has joined, and whose run they follow."""

import secrets
import time
from collections import defaultdict, deque
from collections.abc import Callable
from hmac import compare_digest

from agentkit.page.turns import Seat, Turns
from agentkit.player import Player

CODE_LETTERS = "ACDEFHJKMNPRTUVWXY3479"  # none that could be taken for another at the back
CODE_LENGTH = 6
MOST_SEATS = 300
MOST_WRONG_CODES = 30  # a minute, from one address


class Classroom:
    def __init__(self, cap: int) -> None:
        self.code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self.teachers_token = secrets.token_urlsafe(24)
        self.addresses: list[str] = []  # known once the server has its port
        self.is_open = True
        self.lesson: Player | None = None  # the teacher's
        self.inspected = (0, 0)
        self.seats: dict[str, Seat] = {}  # by the token in their cookie
        self.on_change: Callable[[], None] = lambda: None
        self.turns = Turns(cap, lambda: self.on_change())
        self._wrong: defaultdict[str, deque[float]] = defaultdict(
            lambda: deque(maxlen=MOST_WRONG_CODES)
        )

    def join_link(self) -> str:
        return f"{self.addresses[0]}/?code={self.code}"

    def join(self, code: str, address: str) -> str:
        """A new seat's token. The error's message is for the student."""
        wrong = self._wrong[address]
        if len(wrong) == MOST_WRONG_CODES and time.monotonic() - wrong[0] < 60:
            raise ValueError("Too many wrong codes. Wait a minute.")
        if not is_same("".join(code.upper().split()), self.code):
            wrong.append(time.monotonic())
            raise ValueError("That is not this class's code.")
        if not self.is_open or len(self.seats) >= MOST_SEATS:
            raise ValueError("This class is closed to new students. Ask your teacher.")
        token = secrets.token_urlsafe(24)
        self.seats[token] = Seat(self.turns)
        return token


def is_same(given: str, secret: str) -> bool:
    return compare_digest(given.encode("utf-8", "replace"), secret.encode())
