"""Examples and reminders. A small model follows what it is shown, more than what it is told."""

import json
import re

from agentkit.core import Ask, Json, Message, assistant, system, user
from agentkit.models.local.kinds import LOOK_UP, SORTED_TASKS, USE
from agentkit.models.local.role_examples import ROLE_EXAMPLES, SUMMARIES
from agentkit.models.local.shorthand import FORMAT, has_calculator, to_shorthand
from agentkit.models.local.transcript import OBSERVATION, is_observation, latest_task, step_in
from agentkit.models.local.worked_examples import EXAMPLES, Example
from agentkit.parsing import STEP_FORMAT, Step
from agentkit.tools import describe

LONGEST_REMINDER = 300
_NUMBER = re.compile(rf"{OBSERVATION}(-?[\d.]+(?:e[-+]?\d+)?)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z\d])")
_STEP_BRIEF = re.compile(
    r"You are carrying out one step .*?: (.*?)\nSteps done:\n(.*)\n\nDo only this step.*?\n(.*)",
    re.DOTALL,
)


def coached_to_sort(messages: list[Message], kinds: list[str]) -> list[Message]:
    """Ask only which kind the latest task is."""
    # With no search, a fact is more likely to come from some other tool than from the model.
    shown = {LOOK_UP: USE} | {kind: kind for kind in kinds}
    examples = [(user(t), assistant(shown[k])) for t, k in SORTED_TASKS if shown.get(k) in kinds]
    task = _one_step(user(latest_task(messages)))
    return [*_instructions(messages), *(turn for pair in examples for turn in pair), task]


def coached(messages: list[Message], tools: list[Json], kind: str) -> list[Message]:
    """The conversation in shorthand, after the examples of this kind of task."""
    usable = [e for e in EXAMPLES[kind] if has_calculator(tools) or not _has_a_sum(e)]
    turns = [turn for example in usable for turn in _turns(example)]
    real = [_one_step(message) for message in messages[_start(messages) :]]
    if kind == USE and tools and real:  # or it would go on with the examples' made-up tools
        real[0] = real[0] | {
            "content": f"Now you have these tools:\n{describe(tools)}\n\n{real[0]['content']}"
        }
    return _instructions(messages) + _in_shorthand(turns + real)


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


def _instructions(messages: list[Message]) -> list[Message]:
    prompts = messages[: _start(messages)]
    return [system(prompt["content"].replace(STEP_FORMAT, FORMAT)) for prompt in prompts]


def _has_a_sum(example: Example) -> bool:
    return any(isinstance(step, Step) and step.tool == "calculator" for step in example)


def _turns(example: Example) -> list[Message]:
    task, *rest = example
    turns = [assistant(x.text) if isinstance(x, Step) else user(OBSERVATION + x) for x in rest]
    return [user(str(task)), *turns]


def _one_step(message: Message) -> Message:
    """One step of a plan, with the facts that the task gives but not its closing question.

    Shown that question, a small model does the whole task. Not shown the facts, it invents them.
    """
    if not (brief := _STEP_BRIEF.fullmatch(str(message["content"]))):
        return message
    task, done, step = brief.groups()
    facts = _SENTENCE_END.split(task.strip())[:-1]
    step = " ".join([*(fact for fact in facts if fact not in step), step])
    return user(step if done == "(nothing)" else f"Known so far:\n{done}\n\n{step}")


def _in_shorthand(messages: list[Message]) -> list[Message]:
    """A sum's result goes after its "=", and the model writes on in the same turn.

    Given the result in a turn of its own, it takes the first result for the answer.
    """
    turns: list[Message] = []
    question, is_open = "", False
    for message in messages:
        text = str(message["content"])
        if message["role"] == "assistant":
            # An earlier answer in plain words would teach it to drop the format.
            written = to_shorthand(step_in(text) or Step("", answer=text))
            turns.append(assistant(turns.pop()["content"] + written if is_open else written))
        elif not is_observation(message):
            question = text.strip().split("\n")[-1][-LONGEST_REMINDER:]
            turns.append(message)
        elif (number := _NUMBER.fullmatch(text)) and turns and turns[-1]["content"].endswith("="):
            turns.append(assistant(f"{turns.pop()['content']} {number[1]}.\n"))
        else:  # by the end of an observation, it has forgotten why it wanted it
            plan = re.match(
                r"I must (look up .+) Then I will look up", turns[-1]["content"] if turns else ""
            )
            turns.append(user(f"{text}\n\nTask: {plan[1] if plan else question}"))
        is_open = message["role"] != "assistant" and turns[-1]["role"] == "assistant"
    return turns
