"""Examples and reminders. A small model follows what it is shown, more than what it is told."""

import json
import re

from agentkit.core import Ask, Json, Message, assistant, user
from agentkit.models.local.role_examples import ROLE_EXAMPLES, SUMMARIES
from agentkit.models.local.transcript import OBSERVATION, is_observation, step_in
from agentkit.models.local.wording import AT_START
from agentkit.models.local.worked_examples import FAMILIAR_TOOLS, NO_TOOLS, OTHER_TOOLS, Example
from agentkit.parsing import Step

_STEP_BRIEF = re.compile(
    r"You are carrying out one step .*?\nSteps done:\n(.*)\n\nDo only this step.*?\n(.*)",
    re.DOTALL,
)


def coached(messages: list[Message], tools: list[Json]) -> list[Message]:
    """Put the examples that suit these tools after the system prompt."""
    examples = [example for example in FAMILIAR_TOOLS if _can_follow(example, tools)]
    if tools and not examples:
        examples = OTHER_TOOLS
    turns = [turn for example in NO_TOOLS + examples for turn in _turns(example)]
    start = _start(messages)
    return messages[:start] + _with_reminders(
        turns + [_in_format(_one_step(m)) for m in messages[start:]]
    )


def coached_in_role(request: Ask) -> list[Message]:
    """The same for a request with no tools, if it is for a role that has examples."""
    examples = list(SUMMARIES) if request.purpose == "summarizer" else []
    keys = (request.schema or {}).get("properties", {}).keys()
    for text, value in ROLE_EXAMPLES:
        if value.keys() == keys:
            examples.append((text, json.dumps(value, separators=(",", ":"))))
    turns = [turn for text, reply in examples for turn in (user(text), assistant(reply))]
    start = _start(request.messages)
    return request.messages[:start] + turns + request.messages[start:]


def _start(messages: list[Message]) -> int:
    return 1 if messages and messages[0]["role"] == "system" else 0


def _can_follow(example: Example, tools: list[Json]) -> bool:
    parameters = {tool["name"]: tool["parameters"].get("properties", {}) for tool in tools}
    calls = [step for step in example if isinstance(step, Step) and step.tool]
    return all(call.args.keys() <= parameters.get(call.tool, {}).keys() for call in calls)


def _turns(example: Example) -> list[Message]:
    task, *rest = example
    turns = [assistant(x.text) if isinstance(x, Step) else user(OBSERVATION + x) for x in rest]
    return [user(str(task)), *turns]


def _one_step(message: Message) -> Message:
    """Shown a plan's whole task beside one step of it, a small model does the whole task."""
    if not (brief := _STEP_BRIEF.fullmatch(str(message["content"]))):
        return message
    done, step = brief.groups()
    return user(step if done == "(nothing)" else f"Known so far:\n{done}\n\n{step}")


def _in_format(message: Message) -> Message:
    """An earlier answer in plain words would teach the model to drop the format."""
    if message["role"] != "assistant" or step_in(message["content"]):
        return message
    return assistant(Step(AT_START.thought("a reply"), answer=message["content"]).text)


def _with_reminders(messages: list[Message]) -> list[Message]:
    """By the end of an observation, a small model has forgotten why it wanted it."""
    turns, question, need = [], "", ""
    for message in messages:
        if is_observation(message):
            message = user(f"{message['content']}\nTask: {question}{need}")
        elif message["role"] == "user":
            question = re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n", message["content"].strip())[-1]
        elif message["role"] == "assistant":
            stated = re.search(r"(?:First|Next) I need (.+)", message["content"])
            need = f"\nYou needed {stated[1]}" if stated else ""
        turns.append(message)
    return turns
