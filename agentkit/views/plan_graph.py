"""A plan drawn as a graph. Each step shows its status, and steps of one order are side by side."""

from collections.abc import Sequence

from agentkit.core import Event, Json
from agentkit.host.language import gettext
from agentkit.views.graphs import GREEN, GREY, ORANGE, RED, YELLOW, Arrow, Box, Picture
from agentkit.views.labels import status_with_mark
from agentkit.views.wording import step_text

_FILLS = {"running": YELLOW, "done": GREEN, "partial": ORANGE, "failed": RED}
_STYLES = {"running": "bold", "replaced": "dashed"}


def plan_graph(events: Sequence[Event]) -> Picture | None:
    """Draw the latest plan among these events, if there is one."""
    plan = next((event for event in reversed(events) if event.kind == "plan"), None)
    if plan is None:
        return None
    boxes = [Box("task", gettext("Task"))]
    arrows = []
    current = _current_steps(plan, is_latest_event=plan is events[-1])
    for index, step in enumerate(plan.steps):
        id, status = str(index), step["status"]
        fill, style = _FILLS.get(status, GREY), _STYLES.get(status, "")
        caption = status_with_mark(status)
        boxes.append(Box(id, step["text"], caption, fill, style, is_current=index in current))
        line = "dashed" if status == "replaced" else "solid"
        arrows += [Arrow(start, id, style=line) for start in _boxes_before(plan.steps, index)]
    text = "\n".join(map(step_text, plan.steps)) or gettext("(no steps)")
    return Picture(tuple(boxes), tuple(arrows), text)


def _current_steps(plan: Event, is_latest_event: bool) -> list[int]:
    """Return the running steps by index, or else the step that the plan's card is about."""

    def steps_that_are(*statuses: str) -> list[int]:
        return [index for index, step in enumerate(plan.steps) if step["status"] in statuses]

    running = steps_that_are("running")
    if running or not is_latest_event:
        return running
    if plan.fields.get("is_progress"):
        return steps_that_are("done", "partial", "failed")[-1:]
    return steps_that_are("waiting")[:1]


def _boxes_before(steps: list[Json], index: int) -> list[str]:
    """Return the ids of the boxes from which an arrow leads to this step."""
    step = steps[index]
    if index > 0 and step["status"] == "replaced":  # replaced steps form a chain of their own
        previous = steps[index - 1]
        if previous["status"] == "replaced" and previous["order"] < step["order"]:
            return [str(index - 1)]
    earlier_orders = {
        str(number): other["order"]
        for number, other in enumerate(steps)
        if other["status"] != "replaced" and other["order"] < step["order"]
    }
    if not earlier_orders:
        return ["task"]
    latest_order = max(earlier_orders.values())
    return [id for id, order in earlier_orders.items() if order == latest_order]
