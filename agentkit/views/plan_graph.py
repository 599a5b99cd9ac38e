"""A plan as a graph: steps of one order side by side, each with its status."""

from collections.abc import Sequence

from agentkit.core import Event, Json
from agentkit.host.language import gettext
from agentkit.views import wording
from agentkit.views.graphs import Arrow, Box, Picture

_FILLS = {"running": "#fde68a", "done": "#bbf7d0", "partial": "#fed7aa", "failed": "#fecaca"}
_STYLES = {"running": "bold", "replaced": "dashed"}


def plan_graph(events: Sequence[Event]) -> Picture | None:
    """The latest plan among these events, if there is one."""
    plan = next((event for event in reversed(events) if event.kind == "plan"), None)
    if plan is None:
        return None
    steps: dict[str, Json] = {str(number): step for number, step in enumerate(plan.steps)}
    boxes = [Box("task", gettext("Task"))]
    for id, step in steps.items():
        status = step["status"]
        look = (_FILLS.get(status, "#f1f3f7"), _STYLES.get(status, ""))
        boxes.append(Box(id, step["text"], wording.status_text(status), *look))

    current = {id: step for id, step in steps.items() if step["status"] != "replaced"}
    arrows = []
    for id, step in steps.items():
        earlier = [other["order"] for other in current.values() if other["order"] < step["order"]]
        before = [
            key for key, other in current.items() if earlier and other["order"] == max(earlier)
        ]
        style = "solid" if id in current else "dashed"
        if id not in current and _follows_a_replaced_step(steps, id):
            before = [str(int(id) - 1)]
        arrows += [Arrow(start, id, style=style) for start in before or ["task"]]
    text = "\n".join(map(wording.step_text, plan.steps)) or "(no steps)"
    return Picture(tuple(boxes), tuple(arrows), text)


def _follows_a_replaced_step(steps: dict[str, Json], id: str) -> bool:
    previous = steps.get(str(int(id) - 1), {})
    return previous.get("status") == "replaced" and previous["order"] < steps[id]["order"]
