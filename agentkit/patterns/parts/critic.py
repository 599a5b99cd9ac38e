"""The critic is a model or a function that judges a draft and says whether it passes."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from agentkit.core import Ask, Critique, Event, Json, Message, PatternError, Phrase, Steps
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
    """Have the work judged, and return the critique event, which has `passed` and `text`."""
    if critic:
        verdict = yield from _function_verdict(critic, task, work)
    else:
        case = CASE.format(task=task, evidence=bullets(evidence), work=work)
        messages = initial_messages(PROMPT, system_prompt, history, case)
        reply = yield Ask(messages, schema=VERDICT, purpose="critic")
        parsed = yield from read_json(reply)
        if parsed:
            verdict = Critique(parsed.value["passed"], parsed.value["feedback"])
        else:  # an unreadable verdict must not count as a pass
            feedback = Phrase("The verdict could not be read: {reply}", reply=reply.text)
            verdict = Critique(False, feedback)
    event: Event = yield verdict
    return event


def _function_verdict(critic: Critic, task: str, work: str) -> Steps[Critique]:
    """Call a critic that takes (draft) or (task, draft). It may yield requests, like a pattern."""
    parameters = inspect.signature(critic).parameters.values()
    required = [parameter for parameter in parameters if parameter.default is parameter.empty]
    verdict = critic(task, work) if len(required) > 1 else critic(work)
    if inspect.isgenerator(verdict):
        verdict = yield from verdict
    by = Phrase("function: {name}", name=getattr(critic, "__name__", "critic"))
    match verdict:
        case bool(passed):
            return Critique(passed, "" if passed else Phrase("It did not pass the check."), by)
        case (bool(passed), str(feedback)) | Critique(passed=passed, text=feedback):
            return Critique(passed, feedback, by)
        case {"passed": bool(passed)}:
            return Critique(passed, str(verdict.get("feedback", "")), by)
    raise PatternError(
        Phrase(
            'A critic returns {"passed": bool, "feedback": str}, not {value}.', value=repr(verdict)
        )
    )
