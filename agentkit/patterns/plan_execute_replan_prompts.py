"""What Plan-Execute-Replan says to the model, and the JSON that it asks for."""

from agentkit.core import Json

PLANNER = """\
You are a planner. Split the task into a few short steps, in order. Each will be carried out by \
a worker who sees the earlier results and has these tools:
{tools}

Reply with JSON only: {{"steps": ["first step", "second step"]}}"""

PLAN: Json = {
    "type": "object",
    "properties": {"steps": {"type": "array", "items": {"type": "string"}}},
    "required": ["steps"],
    "additionalProperties": False,
}

STEP = """\
You are carrying out one step of a plan for: {task}
The plan so far:
{plan}

Do only this step, and finish with its result:
{step}"""

LAST_ROUND = "This is your last round. Use no more tools: finish now, with what you know."

REPLANNER = """\
You are a replanner. A step has just ended. If the steps left will still finish the task, keep \
them. If not, write new steps to replace them. Reply with JSON only:
{"need_replan": true or false, "reason": "why", "new_steps": ["a step"]}"""

REPORT = """\
Task: {task}
Steps done:
{done}
Steps left:
{left}"""

REVIEW: Json = {
    "type": "object",
    "properties": {
        "need_replan": {"type": "boolean"},
        "reason": {"type": "string", "default": ""},
        "new_steps": {"type": "array", "items": {"type": "string"}, "default": []},
    },
    "required": ["need_replan", "reason", "new_steps"],
    "additionalProperties": False,
}

# For each stop reason, the status and the reason that the summarizer is given.
ENDINGS = {
    "finished": ("finished", "No step of the plan is left."),
    "max_steps": ("unfinished", "The limit on steps was reached."),
    "no_progress": ("unfinished", "The replanner keeps asking for a step that has been tried."),
}
