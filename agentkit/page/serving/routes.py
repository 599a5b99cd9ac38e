"""The requests that page.js sends: press, watch, leave, and the downloads."""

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
from agentkit.core import Json, Phrase
from agentkit.host.language import in_language
from agentkit.page.drawing.screen import Screen
from agentkit.page.serving.access_control import FULL, RETRY_LATER, VISITOR_COOKIE
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import ServerFull, TooManyTabs, Visits
from agentkit.run import display

WATCH_SECONDS = 20.0  # a proxy may give up on a request that waits longer
# While a run is busy, the changes of this many seconds go in one reply.
GATHER_SECONDS = 0.1
GATHER_FOR_FOLLOWERS_SECONDS = 0.4  # longer, because a whole class may be following
LOADS_REMEMBERED = 8  # a press from before a reload may still be on its way
FORGOTTEN = Phrase(
    "This tab has started afresh, because it was unused for a long time or the server restarted."
)
TabId = Annotated[str, Query(pattern="^[0-9a-f]{32}$")]


class Press(BaseModel):
    load: str = Field(max_length=32)  # each load of the page has an id, and counts from 1
    number: int
    action: str
    values: list[Any] = []
    meaning: int | None = None  # what the button meant when the press began; see screen.py


class Watch(BaseModel):
    load: str = Field("", max_length=32)
    drafts: str = ""  # the id of the drafts that the browser knows; see drafts.py
    version: int = 0  # the visit's version when the browser was last answered
    seen: list[int] = []  # the checksums that it was sent then
    language: str = "en"  # the language that the browser prefers


def routes(screen: Screen, visits: Visits) -> APIRouter:
    router = APIRouter(prefix="/ak")

    async def find_visit(request: Request, tab: TabId) -> Visit:
        try:
            return visits.of(request.scope["student"], tab, request.cookies.get(VISITOR_COOKIE, ""))
        except TooManyTabs:
            raise HTTPException(429, "Close one of your other tabs.") from None
        except ServerFull:
            raise HTTPException(503, FULL, RETRY_LATER) from None

    this_visit: Any = Depends(find_visit)

    @router.post("/press", status_code=204)
    def press(press: Press, visit: Visit = this_visit) -> None:
        """Carry out a press. After a dropped connection it is sent again, but it counts once."""
        if press.action not in screen.actions:
            raise HTTPException(404, "This page has no such button. Reload it.")
        with visit.lock:
            if press.number > visit.presses_done.get(press.load, 0):
                recent = list(visit.presses_done.items())[-LOADS_REMEMBERED:]
                visit.presses_done = dict(recent) | {press.load: press.number}
                visit.last_press = time.monotonic()
                screen.press(visit, press.action, press.values, press.meaning)

    @router.post("/watch")
    async def watch(request: Request, watch: Watch, visit: Visit = this_visit) -> Response:
        """Wait until the visit changes, and return the parts of the page that differ."""
        if not visit.language:
            visit.set_language("zh" if watch.language.startswith("zh") else "en")
        if watch.drafts not in ("", visit.drafts.id) and not (visit.classroom or visit.player):
            visit.problem = FORGOTTEN
        await visit.notifier.wait_for_change(watch.version, WATCH_SECONDS)
        await _gather_changes(visit)
        return _compressed_json(request, await run_in_threadpool(draw, visit, watch))

    def draw(visit: Visit, watch: Watch) -> Json:
        with visit.lock:
            version = visit.notifier.version  # read first, so that no later change is missed
            changed, seen = screen.draw(visit, watch.seen)
            return {
                "version": version,
                "layout": screen.layout,
                "seen": seen,
                "changed": changed,
                "language": visit.language,
                "drafts": visit.drafts.id,
                "maxChars": visit.drafts.max_chars,
                "presses": visit.presses_done.get(watch.load, 0),
            }

    @router.post("/leave", status_code=204)
    async def leave(request: Request, tab: TabId) -> None:
        visits.mark_closed(request.scope["student"], tab)

    @router.get("/run.{kind}")
    def download(kind: str, visit: Visit = this_visit) -> Response:
        player = visit.shown
        if kind not in ("json", "html") or not player:
            raise HTTPException(404, "There is no run to download.")
        run = player.run_list.main.run
        with in_language(visit.language):
            text = run.to_saved().to_text() if kind == "json" else display.as_one_file(run)
        if visit.demo:  # it loads no copy, so it need not mark used approvals on its disk
            run.log.has_copies = False
        return _attachment(f"agentkit-run.{kind}", text)

    if opened := visits.opened:

        @router.get("/labels.csv")
        def download_labels() -> Response:
            return _attachment("agentkit-labels.csv", opened.labels.as_csv())

        @router.get("/counts.csv")
        def download_counts() -> Response:
            return _attachment("agentkit-label-counts.csv", opened.labels.counts_as_csv())

    @router.get("/results.csv")
    def download_results(visit: Visit = this_visit) -> Response:
        with in_language(visit.language):
            return _attachment("agentkit-class.csv", results(_teachers_classroom(visit)))

    @router.get("/results_{number}.csv")
    def download_earlier_results(number: int, visit: Visit = this_visit) -> Response:
        classes = _teachers_classroom(visit).earlier_classes
        if not 0 <= number < len(classes):
            raise HTTPException(404, "There is no such class.")
        date, classroom = classes[number]
        name = f"agentkit-class-{re.sub('[ :]', '-', date)}.csv"
        with in_language(visit.language):
            return _attachment(name, results(classroom))

    return router


async def _gather_changes(visit: Visit) -> None:
    """Wait a moment while the run is busy, so that several changes share one reply."""
    seconds = GATHER_FOR_FOLLOWERS_SECONDS if visit.is_following else GATHER_SECONDS
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        version = visit.notifier.version
        player = visit.shown
        if not (player and player.presses.is_busy):
            return
        await visit.notifier.wait_for_change(version, deadline - time.monotonic())


def _compressed_json(request: Request, value: object) -> Response:
    """Compress the reply if the browser allows it, because a whole class shares one wifi."""
    data = json.dumps(value, separators=(",", ":")).encode()
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(data, media_type="application/json")
    headers = {"Content-Encoding": "gzip"}
    return Response(gzip.compress(data, 3), media_type="application/json", headers=headers)


def _teachers_classroom(visit: Visit) -> Classroom:
    if not (visit.classroom and visit.is_teacher):
        raise HTTPException(403, "The results are for the teacher.")
    return visit.classroom


def _attachment(name: str, text: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    data = text.encode("utf-8", "backslashreplace")
    return Response(data, media_type="application/octet-stream", headers=headers)
