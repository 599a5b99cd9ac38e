"""The teacher's view of the class: how to join, who is here, and the queue for the model."""

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import say
from agentkit.page.classroom import Classroom
from agentkit.page.joining import invitation
from agentkit.page.screen import Screen
from agentkit.page.visit import Visit
from agentkit.page.visits import Visits
from agentkit.views.markup import alert


def add(screen: Screen, visits: Visits, room: Classroom) -> None:
    def census(visit: Visit) -> str:
        if not visit.is_teacher:
            return ""
        counts = say(
            "Joined {joined} · Calls waiting {waiting} · Live calls made {made}, up to {cap} each",
            joined=len(room.seats),
            waiting=room.turns.waiting,
            made=sum(list(room.turns.used.values())),
            cap=room.turns.cap,
        )
        return counts + alert(room.turns.problem)

    def open_or_close(visit: Visit) -> None:
        if visit.is_teacher:
            room.is_open = not room.is_open

    def renew_calls(visit: Visit) -> None:
        if visit.is_teacher:
            room.turns.used.clear()
            room.turns.problem = ""
            for each in visits.all:
                each.changes.announce()

    def door(visit: Visit) -> Json:
        return {"value": say("Close to new students" if room.is_open else "Open to new students")}

    screen.html("invitation", lambda visit: invitation(room) if visit.is_teacher else "")
    screen.html("census", census)
    with gr.Row():
        screen.button("Close to new students", open_or_close, draw=door)
        screen.button("Renew everybody's calls", renew_calls)
