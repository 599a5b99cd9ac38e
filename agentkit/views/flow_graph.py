"""A flow drawn as a graph, with its current nodes highlighted and its variables beside it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Event, Json
from agentkit.host.language import gettext
from agentkit.views.graphs import GREEN, YELLOW, Arrow, Box, Picture, arrow_text
from agentkit.views.markup import escape, shorten, verbatim

MAX_VALUE_CHARS = 300  # beside the graph
MAX_OUTPUT_CHARS = 2000  # on a node's card


@dataclass(frozen=True, repr=False)
class FlowPicture(Picture):
    variables: tuple[tuple[str, str], ...] = ()

    def _repr_html_(self) -> str:
        style = "display:flex;flex-wrap:wrap;gap:8px;align-items:flex-start"
        parts = super()._repr_html_() + self._variables_table()
        return f'<div class="ak-flow" style="{style}">{parts}</div>'

    def _variables_table(self) -> str:
        if not self.variables:
            return ""
        cell = "text-align:left;vertical-align:top;padding:2px 6px;border:0"
        rows = "".join(
            f'<tr><th style="{cell}">{escape(name)}</th>'
            f'<td style="{cell}">{verbatim(value, code=True)}</td></tr>'
            for name, value in self.variables
        )
        return f'<table class="ak-variables" style="flex:1 1 18em;font-size:.9em">{rows}</table>'


def flow_graph(flow: Json, events: Sequence[Event] = ()) -> FlowPicture:
    notes = [event for event in events if is_node(event) and "/" not in event.node]
    statuses = {note.node: note.status for note in notes}
    current = [id for id, status in statuses.items() if status == "running"]
    if notes and not current:
        current = [notes[-1].node]

    boxes = []
    labels: dict[tuple[str, str], str] = {}  # for the two edges that leave each selector
    for node in flow["nodes"]:
        id, config = node["id"], node["config"]
        if id in current:
            boxes.append(Box(id, id, node["type"], YELLOW, "bold", mark="►", is_current=True))
        elif id in statuses:
            boxes.append(Box(id, id, node["type"], GREEN, mark="✓"))
        else:
            boxes.append(Box(id, id, node["type"]))
        if node["type"] == "selector":
            labels[id, config.get("true_goto")] = "true"
            labels[id, config.get("false_goto")] = "false"
    arrows = tuple(Arrow(start, end, labels.get((start, end), "")) for start, end in flow["edges"])
    values = tuple((name, _output_text(value)) for name, value in variables(events).items())

    lines = [gettext("Now at: {where}", where=", ".join(current))] if current else []
    lines += [arrow_text(arrow.start, arrow.end, arrow.label) for arrow in arrows]
    lines += [f"{name} = {value}" for name, value in values]
    return FlowPicture(tuple(boxes), arrows, "\n".join(lines), values)


def is_node(event: Event) -> bool:
    """Say whether a flow wrote this event. A student's own note may be called Node too."""
    return event.kind == "node" and event.fields.get("by") == "flow"


def node_text(event: Event) -> str:
    """Describe what a node has done, for the body of its card."""
    output = event.output
    if event.status != "done":
        return ""
    if event.node_type == "selector":
        result = json.dumps(output["result"])
        if output["goto"]:
            return gettext("{result}, so on to {node}", result=result, node=output["goto"])
        return gettext("{result}, so no node follows", result=result)
    if event.node_type == "injector":
        return gettext(
            "{operation} to {variable}: {value}",
            operation=output["operate"],
            variable=output["to"],
            value=_value_text(output["value"], MAX_VALUE_CHARS),
        )
    return _output_text(output, MAX_OUTPUT_CHARS)


def variables(events: Sequence[Event]) -> Json:
    """Return each node's latest output. The nodes of a sub-flow are named `outer/inner`."""
    outputs: Json = {}
    for event in events:
        if not is_node(event) or event.status != "done" or event.node_type == "selector":
            continue
        if event.node_type == "injector":
            outer, slash, _ = event.node.rpartition("/")
            for id, value in event.output.get("variable", {}).items():
                outputs[outer + slash + id] = value
        else:
            outputs[event.node] = event.output
    return outputs


def _output_text(output: object, max_chars: int = MAX_VALUE_CHARS) -> str:
    """Write a node's output with one field on each line."""
    if not isinstance(output, dict) or not output:
        return _value_text(output, max_chars)
    if "text" in output and ("message" in output or "messages" in output):
        # This is a model's reply. Leave out its empty fields, and those that repeat its text.
        repeats = ["message", "messages"]
        if output.get("value") == output["text"]:
            repeats.append("value")
        output = {name: value for name, value in output.items() if value and name not in repeats}
    return "\n".join(f"{name}: {_value_text(value, max_chars)}" for name, value in output.items())


def _value_text(value: object, max_chars: int) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return shorten(text, max_chars)
