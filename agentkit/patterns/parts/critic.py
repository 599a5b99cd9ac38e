"""The critic: a model or a function that gives a draft an explicit verdict."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from agentkit.core import Ask, Critique, Event, Json, Message, PatternError, Steps
from agentkit.parsing import read_json
from agentkit.patterns.parts.conversation import bullets, initial_messages

Critic = Callable[..., Any]

PROMPT = """\
You are a fair critic. Decide whether the work does all that the task asks, and agrees with the \
evidence. Reply with JSON only, with feedback of one or two sentences:
{"feedback": "what must change, or why it passes", "passed": true or false}"""

CASE = """\
Task: {task}
Evidence:
{evidence}
Work:
{work}"""

VERDICT: Json = {
    "type": "object",
    # The reasons come first, so that the verdict can follow from them.
    "properties": {"feedback": {"type": "string", "default": ""}, "passed": {"type": "boolean"}},
    "required": ["feedback", "passed"],
    "additionalProperties": False,
}


def critique(
    task: str,
    work: str,
    evidence: Sequence[str] = (),
    critic: Critic | None = None,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Event]:
    """Gives back the critique event, which has `passed` and `text`."""
    if critic:
        verdict = yield from _function_verdict(critic, task, work)
    else:
        case = CASE.format(task=task, evidence=bullets(evidence), work=work)
        messages = initial_messages(PROMPT, system_prompt, history, case)
        reply = yield Ask(messages, schema=VERDICT, purpose="critic")
        if read := (yield from read_json(reply)):
            verdict = Critique(read.value["passed"], read.value["feedback"])
        else:  # what cannot be read is not a pass
            verdict = Critique(False, f"The verdict could not be read: {reply.text}")
    event: Event = yield verdict
    return event


def _function_verdict(critic: Critic, task: str, work: str) -> Steps[Critique]:
    """The function takes (draft) or (task, draft). It may yield requests, as a pattern does."""
    parameters = inspect.signature(critic).parameters.values()
    takes_task = sum(parameter.default is parameter.empty for parameter in parameters) > 1
    verdict = critic(task, work) if takes_task else critic(work)
    if inspect.isgenerator(verdict):
        verdict = yield from verdict
    by = f"function: {getattr(critic, '__name__', 'critic')}"
    match verdict:
        case bool(passed):
            return Critique(passed, "" if passed else "It did not pass the check.", by)
        case (bool(passed), str(feedback)) | Critique(passed=passed, text=feedback):
            return Critique(passed, feedback, by)
        case {"passed": bool(passed)}:
            return Critique(passed, str(verdict.get("feedback", "")), by)
    raise PatternError(f'A critic returns {{"passed": bool, "feedback": str}}, not {verdict!r}.')
