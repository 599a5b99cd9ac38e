"""Each pattern's flowchart, with the node lit at which a run now stands."""

from collections.abc import Sequence
from typing import NamedTuple

from agentkit.core import Event
from agentkit.host.language import say
from agentkit.views.graphs import Arrow, Box, Picture


class Chart(NamedTuple):
    # For each node, what lights it: events' kinds, and the purposes of their requests.
    nodes: dict[str, str]
    arrows: str  # one a line: "from > to" or "from > to: label"


_MODEL = "thought text repair warning prompt"
_CALLS = "action approval observation"

CHARTS = {
    "react": Chart(
        {
            "Task": "",
            "Thought": _MODEL,
            "Action": "action approval",
            "Observation": "observation",
            "Summarize": "summarizer",
            "Answer": "answer",
        },
        """Task > Thought
        Thought > Action: tool
        Action > Observation
        Observation > Thought
        Thought > Answer: finish
        Observation > Summarize: step limit
        Summarize > Answer""",
    ),
    "function_calling": Chart(
        {
            "Task": "",
            "Ask the model": _MODEL,
            "Call tools": "action approval",
            "Results": "observation",
            "Ask with no tools": "wrap-up",
            "Answer": "answer",
        },
        """Task > Ask the model
        Ask the model > Call tools: calls
        Call tools > Results
        Results > Ask the model
        Ask the model > Answer: no call
        Results > Ask with no tools: step limit
        Ask with no tools > Answer""",
    ),
    "reflection": Chart(
        {
            "Task": "",
            "Ask the model": _MODEL,
            "Call tools": _CALLS,
            "Draft": "draft",
            "Critic": "critic critique",
            "Answer": "answer",
        },
        """Task > Ask the model
        Ask the model > Call tools
        Call tools > Ask the model
        Ask the model > Draft: no call
        Draft > Critic
        Critic > Ask the model: feedback
        Critic > Answer: passed, or limit
        Ask the model > Answer: step limit""",
    ),
    "plan_execute_replan": Chart(
        {
            "Task": "",
            "Planner": "planner",
            "Execute a step": f"{_MODEL} {_CALLS} progress",
            "Replanner": "replanner",
            "Summarize": "summarizer",
            "Answer": "answer",
        },
        """Task > Planner
        Planner > Execute a step
        Execute a step > Replanner
        Replanner > Execute a step: steps left
        Replanner > Summarize: none left, or limit
        Summarize > Answer""",
    ),
    "plan_execute": Chart(
        {
            "Task": "",
            "Planner": "planner",
            "Workers side by side": f"{_MODEL} {_CALLS} progress retry",
            "Critic": "critic critique",
            "Compress": "compressor",
            "Summarize": "summarizer",
            "Answer": "answer",
        },
        """Task > Planner
        Planner > Workers side by side
        Workers side by side > Critic
        Critic > Planner: feedback
        Critic > Compress: too long
        Compress > Planner
        Critic > Summarize: passed, or limit
        Planner > Summarize: no task
        Summarize > Answer""",
    ),
    "hitl": Chart(
        {
            "Task": "",
            "Ask the model": _MODEL,
            "Gate": "action",
            "A person decides": "approval",
            "Results": "observation",
            "Answer": "answer",
        },
        """Task > Ask the model
        Ask the model > Gate: calls
        Gate > Results: safe
        Gate > A person decides: gated
        A person decides > Results
        Results > Ask the model
        Ask the model > Answer: no call, or limit""",
    ),
    "triage": Chart(
        {
            "Task": "",
            "Classify": "classifier classification",
            "Rules": "route",
            "Look up, or act": f"{_MODEL} action observation",
            "A person approves": "approval",
            "Hand over": "hand-over",
            "Answer": "answer",
        },
        """Task > Classify
        Classify > Rules
        Rules > Look up, or act: low, medium
        Rules > Hand over: high
        Look up, or act > A person approves: a change
        A person approves > Look up, or act
        Look up, or act > Answer
        Look up, or act > Hand over: stuck
        Hand over > Answer""",
    ),
    "no_tools": Chart(
        {"Task": "", "Model": _MODEL, "Answer": "answer"}, "Task > Model\nModel > Answer"
    ),
}

# All that is known of a student's own pattern.
ANY_PATTERN = Chart(
    {"Task": "", "Model": _MODEL, "Tool": _CALLS, "Answer": "answer"},
    "Task > Model\nModel > Tool\nTool > Model\nModel > Answer",
)


def flowchart(pattern: str, events: Sequence[Event] = ()) -> Picture:
    chart = CHARTS.get(pattern, ANY_PATTERN)
    here = current_node(chart, events)
    boxes = [
        Box(name, f"► {say(name)}", fill="#fde68a", style="bold")
        if name == here
        else Box(name, say(name))
        for name in chart.nodes
    ]
    arrows, lines = [], [say("Now at: {where}", where=say(here))]
    for arrow in map(Arrow.read, chart.arrows.splitlines()):
        label = say(arrow.label)
        arrows.append(Arrow(arrow.start, arrow.end, label))
        lines.append(f"{say(arrow.start)} → {say(arrow.end)}" + f" ({label})" * bool(label))
    return Picture(tuple(boxes), tuple(arrows), "\n".join(lines))


def current_node(chart: Chart, events: Sequence[Event]) -> str:
    for event in reversed(events):
        for sign in signs(event):
            for name, lit_by in chart.nodes.items():
                if sign and f" {sign} " in f" {lit_by} ":
                    return name
    return "Task"


def signs(event: Event) -> list[str]:
    """From the most telling to the least."""
    if event.kind == "answer":
        return ["answer"]
    if event.fields.get("tool") == "hand_over":
        return ["hand-over", event.kind]
    if event.kind == "plan" and event.fields.get("is_progress"):
        return ["progress"]
    return [event.request.purpose if event.request and event.scope == "main" else "", event.kind]
