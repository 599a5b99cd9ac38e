"""Triage: the model says what a message is about, and code decides what may be done about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Answer, Ask, Call, Message, Note, Notice, Phrase, Steps, Tool
from agentkit.parsing import read_json, read_prose
from agentkit.patterns.function_calling import tool_loop
from agentkit.patterns.parts.conversation import initial_messages
from agentkit.patterns.triage import prompts
from agentkit.patterns.triage.policy import Route, choose_route, tools_for


@dataclass
class Classification(Note):
    """The model's opinion. A customer can talk the model into any opinion, so rules check it."""

    intent: str
    risk: str
    by: str = "model"


def triage(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 6,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Sort a customer's message, then answer it, act after approval, or hand it to a person."""

    def messages_for(prompt: str) -> list[Message]:
        return initial_messages(prompt, system_prompt, history, task)

    messages = messages_for(prompts.CLASSIFIER)
    reply = yield Ask(messages, schema=prompts.CLASSES, purpose="classifier")
    parsed = yield from read_json(reply)
    if parsed:
        opinion = Classification(parsed.value["intent"], parsed.value["risk"])
    else:  # an unreadable classification must not count as safe
        opinion = Classification("unknown", "high", by="agentkit")
    yield opinion

    earlier = [str(turn["content"]) for turn in history or () if turn["role"] == "user"]
    route = choose_route(opinion.intent, opinion.risk, "\n".join([*earlier, task]))
    yield route

    if route.route != "person":
        # The runner refuses a call to any tool that the model was not offered.
        allowed = tools_for(route, tools)
        answer = yield from tool_loop(messages_for(prompts.AGENT), allowed, max_steps)
        if answer.stop_reason == "finished":
            return answer
    return (yield from hand_over(task, route, messages_for(prompts.SUMMARIZER)))


def hand_over(task: str, route: Route, messages: list[Message]) -> Steps[Answer]:
    """Open a ticket for a person. Code makes this call, so no message can prevent it."""
    reply = yield Ask(messages, purpose="hand-over")
    # The ticket includes the customer's own words, since the summary may be wrong.
    summary = prompts.TICKET.format(route=route, summary=read_prose(reply), task=task)
    # This call is the pattern's own, so it runs whatever the model has tried to call before.
    ticket = yield Call("hand_over", {"summary": summary}, offered=["hand_over"])
    if ticket.error:
        text = Phrase("This needs a person, but was not passed on. {cause}", cause=ticket.text)
        return Notice(text, "not_handed_over")
    return Notice(prompts.handed_over(task, ticket.text))
