"""A run as plain text, for a judge to read. It is the same in every language of the reader."""

import json
from textwrap import indent

from agentkit.core import Event
from agentkit.core.messages import text_in
from agentkit.run import Run
from agentkit.views.wording import call_text

# A judge should go by what the agent did and said, and not by what it thought or meant to do.
# The "end" of a log would tell it the reward.
LEFT_OUT = ("thought", "plan", "repair", "warning", "approval", "prompt", "end")
SPEAKERS = {"action": "Agent calls", "observation": "Result", "text": "Agent"}


def transcript(run: Run) -> str:
    """Write out the agent's instructions, its task, what happened, and the tools' final state."""
    options = run.recipe.options.get("agent_options") or run.recipe.options
    parts = [("System", options.get("system_prompt", ""))]
    parts += [(turn["role"].capitalize(), text_in(turn)) for turn in run.recipe.history]
    is_a_conversation = "agent_options" in run.recipe.options
    if is_a_conversation:
        parts.append(("The user's goal, which the agent could not see", run.task))
    elif run.recipe.pattern_name != "log":  # a log has its task among its messages
        parts.append(("User", run.task))
    # A conversation's answer only repeats the agent's last turn.
    left_out = (*LEFT_OUT, "answer") if is_a_conversation else LEFT_OUT
    parts += [_part(event) for event in run.events if event.kind not in left_out]
    if run.state:
        parts.append(("Final state", json.dumps(run.state, ensure_ascii=False)))
    # Further lines are indented, so that no text can pass for a line by somebody else.
    return "\n".join(f"{speaker}: {indent(text, '  ').strip()}" for speaker, text in parts if text)


def _part(event: Event) -> tuple[str, str]:
    speaker = SPEAKERS.get(event.kind, event.kind.capitalize())
    if event.kind == "message":
        speaker = str(event.fields.get("by", "user")).capitalize()
    if event.kind == "action":
        return speaker, call_text(event.tool, event.args)
    return speaker, str(event.fields.get("text", ""))
