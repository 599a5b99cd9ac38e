"""In a class, nothing is acknowledged or shown before it is on disk."""

import asyncio

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.members import Member, Student
from agentkit.page.state.class_choices import remember_choices
from agentkit.page.state.visits import Visits

TICK_SECONDS = 0.5


class SaveBeforeReply:
    """ASGI middleware. It holds a reply back until the state that the reply shows is saved."""

    def __init__(self, app: ASGIApp, visits: Visits) -> None:
        self.app = app
        self._visits = visits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        classroom = self._visits.classroom
        if not classroom or scope.get("path") not in ("/ak/press", "/ak/watch"):
            return await self.app(scope, receive, send)
        student: Student | None = scope["student"]
        is_press = scope["path"] == "/ak/press"

        async def save_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                if is_press:
                    tab = Request(scope).query_params.get("tab", "")
                    await run_in_threadpool(self._after_press, classroom, student, tab)
                elif not student or _has_unsaved_work(classroom, student):
                    await run_in_threadpool(_save_what_is_seen_by, classroom, student)
            await send(message)

        await self.app(scope, receive, save_and_send)

    def _after_press(self, classroom: Classroom, student: Student | None, tab: str) -> None:
        if visit := self._visits.find(student, tab):
            remember_choices(visit)
        _save_what_is_seen_by(classroom, student)


def _has_unsaved_work(classroom: Classroom, student: Student) -> bool:
    return any(map(classroom.has_unsaved_work, (student, classroom.teacher)))


def _save_what_is_seen_by(classroom: Classroom, student: Student | None) -> None:
    """Save now. After a failure only the clock tries again, so that no reply waits for the disk."""
    members: list[Member] = [student, classroom.teacher] if student else [classroom.teacher]
    for member in members:
        if not member.save_problem:
            classroom.save_work_of(member)
    if not (student or classroom.save_problem):
        classroom.save()


async def keep_class_current(visits: Visits) -> None:
    """Save and redraw by the clock. The teacher's page is then not drawn at each of 100 votes."""
    classroom = visits.classroom
    if not classroom:
        return
    known_warnings: object = None
    while True:
        await asyncio.sleep(TICK_SECONDS)
        if not classroom.is_ready:
            continue
        await asyncio.to_thread(save_everything, classroom)
        await asyncio.to_thread(classroom.model_queue.check_model)  # .env may have changed
        warnings = _warnings(classroom)
        for visit in visits.all:
            if warnings != known_warnings or (visit.is_teacher and classroom.students):
                visit.notifier.notify()
        known_warnings = warnings


def save_everything(classroom: Classroom) -> None:
    """Save the class, with the runs that play on while their owners' phones are asleep."""
    classroom.save()
    for student in list(classroom.students.values()):
        classroom.save_work_of(student)


def _warnings(classroom: Classroom) -> object:
    """Return all that a warning depends on and that can change without a press."""
    queue = classroom.model_queue
    members = [classroom.teacher, *classroom.students.values()]
    failing = [member for member in members if member.save_problem]
    return (
        classroom.save_problem,
        failing,
        classroom.course_site and classroom.course_site.problem,
        queue.has_model,
        queue.problem,
        min(queue.total_left, queue.cap),
    )
