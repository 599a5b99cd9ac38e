"""The page's own requests: press, watch, leave, and the downloads."""

import gzip
import json
import re
import time
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.roster import results
from agentkit.host.language import in_language
from agentkit.page.drawing.screen import Screen
from agentkit.page.serving.access_control import VISITOR
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import TooManyTabs, Visits
from agentkit.run import showing

WATCH_SECONDS = 20.0  # before some proxy gives up on the request
# While a run is busy, a few changes go in one reply. A whole class may be watching.
GATHER_SECONDS, GATHER_FOR_FOLLOWERS_SECONDS = 0.1, 0.4
Tab = Annotated[str, Query(pattern="^[0-9a-f]{32}$")]


class Press(BaseModel):
    load: str = Field(max_length=32)  # one load of the page numbers its presses from 1
    number: int
    action: str
    values: list[Any] = []


class Watch(BaseModel):
    version: int = 0
    seen: list[int] = []
    language: str = "en"  # the browser's


def routes(screen: Screen, visits: Visits) -> APIRouter:
    router = APIRouter(prefix="/ak")

    async def visit_of(request: Request, tab: Tab) -> Visit:
        try:
            return visits.of(request.scope["seat"], tab, request.cookies.get(VISITOR, ""))
        except TooManyTabs:
            raise HTTPException(429, "Close one of your other tabs.") from None

    this_visit: Any = Depends(visit_of)

    @router.post("/press", status_code=204)
    def press(press: Press, visit: Visit = this_visit) -> None:
        if press.action not in screen.actions:
            raise HTTPException(404, "This page has no such button. Reload it.")
        with visit.lock:  # after a dropped connection it is sent again, but counts once
            if press.number > visit.presses_done.get(press.load, 0):
                recent = list(visit.presses_done.items())[-8:]
                visit.presses_done = dict(recent) | {press.load: press.number}
                screen.press(visit, press.action, press.values)

    @router.post("/watch")
    async def watch(request: Request, watch: Watch, visit: Visit = this_visit) -> Response:
        if not visit.language:
            visit.set_language("zh" if watch.language.startswith("zh") else "en")
        await visit.notifier.after(watch.version, WATCH_SECONDS)
        await _gather_changes(visit)
        version = visit.notifier.latest
        changed, seen = await run_in_threadpool(screen.draw, visit, watch.seen)
        reply = {"version": version, "seen": seen, "changed": changed, "language": visit.language}
        data, headers = json.dumps(reply, separators=(",", ":")).encode(), {}
        if "gzip" in request.headers.get("accept-encoding", ""):  # a class shares one wifi
            data, headers = gzip.compress(data, 3), {"Content-Encoding": "gzip"}
        return Response(data, media_type="application/json", headers=headers)

    @router.post("/leave", status_code=204)
    async def leave(request: Request, tab: Tab) -> None:
        visits.closed(request.scope["seat"], tab)

    @router.get("/run.{kind}")
    def download(kind: str, visit: Visit = this_visit) -> Response:
        if kind not in ("json", "html") or not (player := visit.shown):
            raise HTTPException(404, "There is no run to download.")
        run = player.run_list.main.run
        with in_language(visit.language):
            text = run.to_saved().to_text() if kind == "json" else showing.as_one_file(run)
        return _attachment(f"agentkit-run.{kind}", text)

    @router.get("/results.csv")
    def download_results(visit: Visit = this_visit) -> Response:
        with in_language(visit.language):
            return _attachment("agentkit-class.csv", results(_teachers_classroom(visit)))

    @router.get("/results_{number}.csv")
    def download_earlier_results(number: int, visit: Visit = this_visit) -> Response:
        if not 0 <= number < len(classes := _teachers_classroom(visit).earlier_classes):
            raise HTTPException(404, "There is no such class.")
        date, classroom = classes[number]
        with in_language(visit.language):
            return _attachment(
                f"agentkit-class-{re.sub('[ :]', '-', date)}.csv", results(classroom)
            )

    return router


def _teachers_classroom(visit: Visit) -> Classroom:
    if not (visit.classroom and visit.is_teacher):
        raise HTTPException(403, "The results are for the teacher.")
    return visit.classroom


def _attachment(name: str, text: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    data = text.encode("utf-8", "backslashreplace")
    return Response(data, media_type="application/octet-stream", headers=headers)


async def _gather_changes(visit: Visit) -> None:
    seconds = GATHER_FOR_FOLLOWERS_SECONDS if visit.is_following else GATHER_SECONDS
    until = time.monotonic() + seconds
    while True:
        version, player = visit.notifier.latest, visit.shown
        if not (player and player.presses.is_busy) or time.monotonic() >= until:
            return
        await visit.notifier.after(version, until - time.monotonic())
