"""The page: choices on the left, the trace in the middle, questions and graphs on the right."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import gradio as gr

from agentkit.core import Tool
from agentkit.examples import EXAMPLES, examples_of
from agentkit.flows import Flow
from agentkit.page.panels import Approval, Panel, Press, Updates, WaysOn, WhatIf, YourTurn, listen
from agentkit.page.visit import MODELS, Visit, automatic_means, default_model
from agentkit.patterns import PATTERNS
from agentkit.player import Frames, Player
from agentkit.recipe import FLOW
from agentkit.views.flowcharts import flowchart
from agentkit.views.markup import alert, escape

NAMES = {
    "react": "ReAct",
    "function_calling": "Function calling",
    "reflection": "Reflection",
    "plan_execute_replan": "Plan-Execute-Replan",
    "plan_execute": "Parallel Plan-Execute",
    "hitl": "Human in the loop",
    "triage": "Triage",
    "no_tools": "No tools",
    "flow:react": "Flow: ReAct",
    "flow:router": "Flow: a router",
    "flow:look_up": "Flow: look up",
    "flow:taller": "Flow: sub-flows",
}
HEADING = "<h1>agentkit</h1>Step through an LLM agent, one event at a time."
WELCOME = """<div class="ak-welcome">
<p>Press <b>Step</b> to see the first event, or <b>Run</b> to see them all.</p>
<p>Then type a question of your own in the Task box.</p>{}</div>"""
FIRST = EXAMPLES[0]


class Page:
    def __init__(self, tools: list[Tool]) -> None:
        self.tools = tools
        with gr.Blocks(title="agentkit", analytics_enabled=False, fill_width=True) as self.blocks:
            self.visit = gr.State(Visit())  # copied for each visitor
            gr.HTML(HEADING, elem_id="heading")
            with gr.Row():
                with gr.Column(scale=3, min_width=280):
                    self._add_choices()
                    self.panels: list[Panel] = [WhatIf(self.visit)]
                with gr.Column(scale=5, min_width=320):
                    self._add_trace()
                with gr.Column(scale=4, min_width=280):
                    self.panels += [Approval(self.visit), YourTurn(), WaysOn()]
                    chart = _chart(FIRST.pattern)
                    self.pictures = gr.HTML(chart, elem_id="pictures")
            self._connect()

    def _add_choices(self) -> None:
        choose = partial(gr.Dropdown, filterable=False, interactive=True)
        patterns = [(NAMES[name], name) for name in NAMES]
        about = _about(FIRST.pattern)
        self.pattern = choose(patterns, value=FIRST.pattern, label="Pattern", info=about)
        self.example = choose(_tasks(FIRST.pattern), value=FIRST.task, label="Example")
        self.task = gr.Textbox(FIRST.task, label="Task", lines=2, max_lines=6)
        automatic = escape(automatic_means())
        self.model = choose(MODELS, value=default_model(), label="Model", info=automatic)

    def _add_trace(self) -> None:
        with gr.Row():
            button = partial(gr.Button, min_width=60)
            self.step, self.finish = button("Step", variant="primary"), button("Run")
            self.back, self.reset = button("Back"), button("Reset")
        self.runs = gr.Radio(label="Showing", container=False, visible=False, interactive=True)
        self.trace = gr.HTML(WELCOME.format(""), elem_id="trace", max_height=620, autoscroll=True)

    def _connect(self) -> None:
        visit, drawn = self.visit, list(self._draw(Visit(), FIRST.pattern))
        choices = [visit, self.pattern, self.task, self.model]
        for button, method in [(self.step, Player.step), (self.finish, Player.finish)]:
            # By default Gradio ignores a click until it has drawn the one before.
            start = partial(self._start, method)
            listen(button.click, start, choices, drawn, trigger_mode="multiple")
        listen(self.reset.click, self._reset, [visit, self.pattern], drawn)
        picked = [*drawn, self.task, self.example, self.pattern]
        listen(self.pattern.change, self._pick, [visit, self.pattern], picked)
        listen(self.example.select, self._pick, [visit, self.pattern, self.example], picked)

        presses = [press for panel in self.panels for press in panel.presses]
        presses += [Press(self.back.click, Player.back)]
        presses += [Press(self.runs.input, Player.switch_to, (self.runs,))]
        for press in presses:
            listen(press.event, partial(self._press, press.method), [visit, *press.inputs], drawn)

    def _start(
        self, method: Callable[..., Frames], visit: Visit, pattern: str, task: str, model: str
    ) -> Iterator[Updates]:
        before = visit.player
        if visit.start(pattern, task or "", model, self.tools):
            if (
                before and visit.player is not before
            ):  # a slow reply must not keep the old panels up
                yield self._draw(visit, pattern)
            yield from self._press(method, visit)
        else:
            yield self._draw(visit, pattern)

    def _press(
        self, method: Callable[..., Frames], visit: Visit, *values: Any
    ) -> Iterator[Updates]:
        player = visit.player
        for _ in method(player, *values) if player else ():
            if not player or visit.player is not player:  # Reset was pressed meanwhile
                break
            yield {self.trace: player.trace(), self.pictures: player.pictures()}
        if not player or visit.player is not player:
            yield gr.skip()
        elif player.notice:  # leave what was typed, so that it can be corrected
            yield {self.trace: player.trace()}
        else:
            yield self._draw(visit, player.run.recipe.pattern_name)

    def _reset(self, visit: Visit, pattern: str) -> Updates:
        visit.player, visit.problem = None, ""
        return self._draw(visit, pattern)

    def _pick(self, visit: Visit, pattern: str, task: str = "") -> Updates:
        task = task or _tasks(pattern)[0]
        return self._reset(visit, pattern) | {
            self.task: task,
            self.example: gr.update(choices=_tasks(pattern), value=task),
            self.pattern: gr.update(info=_about(pattern)),
        }

    def _draw(self, visit: Visit, pattern: str) -> Updates:
        player = visit.player
        names = player.run_names() if player else []
        shown = player.showing if player else None
        updates: Updates = {
            self.trace: player.trace() if player else WELCOME.format(alert(visit.problem)),
            self.pictures: player.pictures() if player else _chart(pattern),
            self.runs: gr.update(choices=names, value=shown, visible=len(names) > 1),
        }
        for panel in self.panels:
            updates |= panel.draw(player.run if player else None)
        return updates


def _about(pattern: str) -> str:
    return (
        _flow(pattern).description if pattern.startswith(FLOW) else str(PATTERNS[pattern].__doc__)
    )


def _chart(pattern: str) -> str:
    return (_flow(pattern) if pattern.startswith(FLOW) else flowchart(pattern))._repr_html_()


def _flow(pattern: str) -> Flow:
    return Flow.load(pattern.removeprefix(FLOW))


def _tasks(pattern: str) -> list[str]:
    return [example.task for example in examples_of(pattern)]
