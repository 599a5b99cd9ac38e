"""Serve the written answers to the teacher, and save each mark and comment as it is typed."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases, message_of
from agentkit.host.atomic import encoded
from agentkit.host.language import current_language, in_language, translate
from agentkit.host.textfiles import FileError
from agentkit.marking.gradebook.columns import comment_column, mark_column
from agentkit.marking.gradebook.csv_files import Tell
from agentkit.marking.gradebook.folder import Folder, locked
from agentkit.marking.gradebook.marks import marks_of, not_a_mark
from agentkit.marking.gradebook.page import asset
from agentkit.marking.gradebook.stored import HandIn, StoredLesson
from agentkit.marking.gradebook.students import all_marks
from agentkit.marking.gradebook.updating import take_typing, write_files
from agentkit.marking.gradebook.written_page import marking_page
from agentkit.server.app import AsciiResponse
from agentkit.server.guard import Guard

UPDATE_SECONDS = 5  # The records are saved at once, and the other files follow this much later.
HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY"}


class Change(BaseModel):
    key: str
    question: str
    about: str  # a checksum of the answer that the page shows
    field: Literal["mark", "comment"]
    text: str


def marking_app(gradebook: Path, tell: Tell) -> tuple[FastAPI, str]:
    """Return the app, and the secret path without which no other user can reach its pages."""
    secret = f"/{secrets.token_urlsafe(16)}"
    language = current_language()
    has_changed = False

    def update_files() -> None:
        try:
            with in_language(language), locked(gradebook) as folder:
                take_typing(folder, tell)
                write_files(folder, tell)
        except (FileError, OSError) as error:
            tell(message_of(error))

    async def keep_files_updated() -> None:
        nonlocal has_changed
        while True:
            await asyncio.sleep(UPDATE_SECONDS)
            if has_changed:
                has_changed = False
                await asyncio.to_thread(update_files)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        updating = asyncio.create_task(keep_files_updated())
        yield
        updating.cancel()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.add_middleware(Guard, token="")

    @app.exception_handler(FileError)
    @app.exception_handler(OSError)
    def report(request: Request, error: Exception) -> JSONResponse:
        return _refusal(message_of(error), 503, language)

    @app.get(f"{secret}/marking.js")
    def script() -> Response:
        return Response(asset("marking.js"), media_type="text/javascript")

    @app.get(f"{secret}/{{name}}")
    def show(name: str) -> Response:
        with in_language(language), locked(gradebook) as folder:
            take_typing(folder, tell)
            lessons = [lesson.name for lesson in folder.lessons.values() if lesson.questions]
            text = marking_page(_lesson(folder, name), all_marks(folder)[name], lessons)
        return Response(encoded(text), media_type="text/html", headers=HEADERS)

    @app.post(f"{secret}/{{name}}")
    def save(name: str, change: Change) -> JSONResponse:
        nonlocal has_changed
        with locked(gradebook) as folder:
            has_changed = True
            return _save(folder, _lesson(folder, name), change, language)

    return app, secret


def _lesson(folder: Folder, name: str) -> StoredLesson:
    if name not in folder.lessons:
        raise HTTPException(404)
    return folder.lessons[name]


def _save(folder: Folder, lesson: StoredLesson, change: Change, language: str) -> JSONResponse:
    if change.key not in lesson.page_names or change.question not in lesson.points:
        return _refusal(Phrase("The lesson has changed. Reload this page."), 409, language)
    hand_in = HandIn.read(folder.hand_in_path(lesson, change.key))
    text = change.text.strip()
    if change.field == "comment":
        lesson.sheet.set_cell(change.key, comment_column(change.question), text)
    elif text and (problem := not_a_mark(text, lesson.points[change.question])):
        return _refusal(problem, 422, language)
    else:
        lesson.sheet.set_cell(change.key, mark_column(change.question), text, change.about)
    folder.save()
    mark = marks_of(lesson, change.key, hand_in.student, hand_in).each[change.question]
    return AsciiResponse({"isWaiting": mark.needs_the_teacher})


def _refusal(problem: str, status: int, language: str) -> JSONResponse:
    with in_language(language):
        text = translate(join_phrases([Phrase("Not saved."), problem]))
    return AsciiResponse({"problem": text}, status)
