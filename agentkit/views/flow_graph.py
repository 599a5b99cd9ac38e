"""A flow as a graph with its current nodes lit, and its variables beside it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Event, Json
from agentkit.views.graphs import Arrow, Box, Picture
from agentkit.views.markup import escape, verbatim

MAX_VALUE_CHARS = 300


@dataclass(frozen=True, repr=False)
class FlowPicture(Picture):
    variables: tuple[tuple[str, str], ...] = ()

    def _repr_html_(self) -> str:
        cell = "text-align:left;vertical-align:top;padding:2px 6px;border:0"
        rows = "".join(
            f'<tr><th style="{cell}">{escape(name)}</th>'
            f'<td style="{cell}">{verbatim(value, code=True)}</td></tr>'
            for name, value in self.variables
        )
        table = f'<table class="ak-variables" style="flex:1 1 200px;font-size:.9em">{rows}</table>'
        style = "display:flex;flex-wrap:wrap;gap:8px;align-items:flex-start"
        return f'<div style="{style}">{super()._repr_html_()}{table * bool(rows)}</div>'


def flow_graph(flow: Json, events: Sequence[Event] = ()) -> FlowPicture:
    notes = [event for event in events if is_node(event) and "/" not in event.node]
    status = {note.node: note.status for note in notes}
    now = [id for id in status if status[id] == "running"] or [note.node for note in notes[-1:]]
    boxes = []
    labels: dict[tuple[str, str], str] = {}
    for node in flow["nodes"]:
        id, config = node["id"], node["config"]
        if id in now:
            boxes.append(Box(id, f"► {id}", node["type"], "#fde68a", "bold"))
        elif id in status:
            boxes.append(Box(id, f"✓ {id}", node["type"], "#bbf7d0"))
        else:
            boxes.append(Box(id, id, node["type"]))
        if node["type"] == "selector":
            labels |= {(id, config.get(f"{word}_goto")): word for word in ("true", "false")}
    arrows = tuple(Arrow(start, end, labels.get((start, end), "")) for start, end in flow["edges"])
    shown = tuple((name, shortened(value)) for name, value in variables(events).items())
    lines = [f"Now at: {', '.join(now)}"] * bool(now)
    lines += [f"{a.start} → {a.end}" + f" ({a.label})" * bool(a.label) for a in arrows]
    lines += [f"{name} = {value}" for name, value in shown]
    return FlowPicture(tuple(boxes), arrows, "\n".join(lines), shown)


def is_node(event: Event) -> bool:
    return event.kind == "node" and event.fields.get("by") == "flow"


def node_text(event: Event) -> str:
    output = event.output
    if event.status != "done":
        return ""
    if event.node_type == "selector":
        return f"{json.dumps(output['result'])}, so on to {output['goto'] or 'nothing'}"
    if event.node_type == "injector":
        return (
            f"{output['operate']} to {output['to']}: {_as_text(output['value'], MAX_VALUE_CHARS)}"
        )
    return shortened(output, 2000)


def variables(events: Sequence[Event]) -> Json:
    """Each node's latest output. A sub-flow's nodes are named `outer/inner`."""
    found: Json = {}
    for event in events:
        if not is_node(event) or event.status != "done" or event.node_type == "selector":
            continue
        if event.node_type == "injector":
            outer = event.node.removesuffix(event.node.rpartition("/")[2])
            found |= {outer + id: value for id, value in event.output.get("variable", {}).items()}
        else:
            found[event.node] = event.output
    return found


def shortened(value: object, longest: int = MAX_VALUE_CHARS) -> str:
    """Text stays letter for letter. Nulls, and messages that repeat the text, are left out."""
    if isinstance(value, dict) and value:
        is_reply = "text" in value and value.keys() & {"message", "messages"}
        hidden = ("message", "messages", *["value"] * (value.get("value") == value.get("text")))
        fields = {k: v for k, v in value.items() if not is_reply or (v and k not in hidden)}
        return "\n".join(f"{name}: {_as_text(item, longest)}" for name, item in fields.items())
    return _as_text(value, longest)


def _as_text(value: object, longest: int) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= longest else f"{text[:longest]}…"
