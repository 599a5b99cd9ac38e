"""What Plan-Execute-Replan says to the model, and the JSON that it asks for."""

from agentkit.core import Json

PLANNER = """\
You are a planner. Split the task into a few short steps, in order. Each will be carried out by \
a worker who sees the earlier results and has these tools:
{tools}

Reply with JSON only: {{"steps": ["first step", "second step"]}}"""

_STEPS = {"type": "array", "items": {"type": "string"}, "maxItems": 50}
PLAN: Json = {
    "type": "object",
    "properties": {"steps": _STEPS},
    "required": ["steps"],
    "additionalProperties": False,
}

STEP = """\
You are carrying out one step of a plan for: {task}
Steps done:
{done}

Do only this step, and finish with its result:
{step}"""

LAST_ROUND = "This is your last round. Use no more tools: finish now, with what you know."

REPLANNER = """\
You are a replanner. A step has just ended. If the steps left will still finish the task, keep \
them. If not, write new steps to replace them. Reply with JSON only:
{"reason": "why", "need_replan": true or false, "new_steps": ["a step"]}"""

REPORT = """\
Task: {task}
Steps done:
{done}
Steps left:
{left}"""

REVIEW: Json = {
    "type": "object",
    "properties": {
        "reason": {"type": "string", "default": ""},
        "need_replan": {"type": "boolean"},
        "new_steps": _STEPS,
    },
    "required": ["reason", "need_replan"],
    "additionalProperties": False,
}

# For each stop reason, the status and the reason that the summarizer is given.
ENDINGS = {
    "finished": ("finished", "No step of the plan is left."),
    "max_steps": ("unfinished", "The limit on steps was reached."),
    "no_progress": ("unfinished", "The replanner keeps asking for a step that has been tried."),
}
