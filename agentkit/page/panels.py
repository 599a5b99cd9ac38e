"""The panels that appear when a run needs them. Each builds, connects and draws its own parts."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol

import gradio as gr

from agentkit.page.visit import Visit
from agentkit.player import Frames, Player, forms, live_offer
from agentkit.run import Run

Updates = dict[Any, Any]


class Press(NamedTuple):
    """A browser event, the Player method that it calls, and the parts that give the arguments."""

    event: Any
    method: Callable[..., Frames]
    inputs: tuple[Any, ...] = ()


class Panel(Protocol):
    presses: list[Press]

    def draw(self, run: Run | None) -> Updates: ...


def listen(
    event: Any, handler: Callable[..., Any], inputs: list[Any], outputs: list[Any], **options: Any
) -> None:
    event(handler, inputs, outputs, show_progress="hidden", api_visibility="private", **options)


class Approval:
    def __init__(self, visit: gr.State) -> None:
        line = partial(gr.Textbox, scale=3, min_width=140, interactive=True, container=False)
        button = partial(gr.Button, size="md", scale=2, min_width=110)
        with gr.Column(visible=False, elem_id="approval") as self.box:
            self.call = gr.Radio(label="Waiting for your decision", interactive=True)
            approve = gr.Button("Approve", variant="primary", size="md")
            with gr.Row(equal_height=True):
                self.args = line(label="Arguments", lines=1, max_lines=4)
                edit = button("Edit and run")
            with gr.Row(equal_height=True):
                self.reason = line(label="Reason", placeholder="Reason, for the model")
                reject = button("Reject", variant="stop")
        self.presses = [
            Press(approve.click, Player.approve, (self.call,)),
            Press(edit.click, Player.edit, (self.call, self.args)),
            Press(reject.click, Player.reject, (self.call, self.reason)),
        ]
        suggest = partial(_suggest, forms.suggested_edit)
        listen(self.call.input, suggest, [visit, self.call], [self.args])

    def draw(self, run: Run | None) -> Updates:
        call = run.pending[0].id if run and run.pending else None
        return {
            self.box: gr.update(visible=bool(call)),
            self.call: gr.update(choices=forms.waiting_calls(run) if run else [], value=call),
            self.args: forms.suggested_edit(run, call) if run else "",
            self.reason: forms.suggested_rejection(run) if run else "",
        }


class YourTurn:
    def __init__(self) -> None:
        with gr.Column(visible=False, elem_id="your-turn") as self.box:
            self.reply = gr.Textbox(label="Your reply, as the model", lines=6, interactive=True)
            send = gr.Button("Send reply", variant="primary")
        self.presses = [Press(send.click, Player.reply, (self.reply,))]

    def draw(self, run: Run | None) -> Updates:
        return {
            self.box: gr.update(visible=bool(run and run.prompts)),
            self.reply: gr.update(value="", placeholder=forms.reply_hint(run) if run else ""),
        }


class WaysOn:
    def __init__(self) -> None:
        with gr.Column(visible=False, elem_id="ways-on") as self.box:
            self.offer = gr.Button("Go on", variant="primary", size="md")
            be_the_model = gr.Button("Be the model", size="md")
        self.presses = [
            Press(self.offer.click, Player.take_offer),
            Press(be_the_model.click, Player.be_the_model),
        ]

    def draw(self, run: Run | None) -> Updates:
        offer = live_offer(run) if run else None
        return {self.box: gr.update(visible=bool(offer)), self.offer: offer.label if offer else ""}


class WhatIf:
    def __init__(self, visit: gr.State) -> None:
        with gr.Accordion("What if…", open=False):
            self.point = gr.Dropdown([], label="At event", filterable=False, interactive=True)
            self.text = gr.Textbox(label="Had it been", lines=2, max_lines=6, interactive=True)
            self.fork = gr.Button("Fork", size="md", interactive=False)
        self.presses = [Press(self.fork.click, Player.fork, (self.point, self.text))]
        suggest = partial(_suggest, forms.suggested_fork)
        listen(self.point.select, suggest, [visit, self.point], [self.text])

    def draw(self, run: Run | None) -> Updates:
        point = forms.suggested_fork_point(run) if run else None
        return {
            self.point: gr.update(choices=forms.fork_points(run) if run else [], value=point),
            self.text: forms.suggested_fork(run, point) if run else "",
            self.fork: gr.update(interactive=bool(point)),
        }


def _suggest(suggest: Callable[[Run, Any], str], visit: Visit, choice: Any) -> str:
    return suggest(visit.player.run, choice) if visit.player else ""
