"""Handoff: agents pass the user on, as a help desk does. Whoever has the user gives the answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Answer, Ask, Message, Note, Notice, Steps, Text, Thought, Tool
from agentkit.core.messages import tool_result
from agentkit.parsing import insist_on_reply
from agentkit.patterns.function_calling import NO_REPLY
from agentkit.patterns.parts.conversation import initial_messages
from agentkit.patterns.parts.own_calls import refuse, text_argument, tool_spec
from agentkit.patterns.parts.team import Agent, default_team, describe_role, tools_of, validate_team

PROMPT = """\
You are a function-calling assistant. {role}
You know no facts or prices yourself: call a function for each one. If the request is a \
colleague's job, call the function that transfers to them. Answer briefly, in the user's \
language, and only with what the results state."""
HANDED_OVER = "The {name} has passed the user on to you, with this note: {note}"
NOTE = "What your colleague needs to know"
RECEPTIONIST = Agent(name="receptionist", job="Greets people, and finds who can help them.")


@dataclass
class Handoff(Note):
    agent: str
    text: str


def handoff(
    task: str,
    tools: Sequence[Tool],
    agents: Sequence[Agent] = (),  # the first one begins
    max_steps: int = 8,  # for all of them together
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Each agent does its own job, or hands the user to the one whose job it is."""
    team = validate_team(agents or [RECEPTIONIST, *default_team(tools)], tools)

    def briefing(agent: Agent, notes: list[str]) -> list[Message]:
        """It hears the user and reads the notes, but sees no other agent's prompt or results."""
        prompt = "\n\n".join([PROMPT.format(role=describe_role(agent)), *notes])
        return initial_messages(prompt, system_prompt, history, task)

    agent, notes = next(iter(team.values())), list[str]()
    messages = briefing(agent, notes)
    for _ in range(max_steps):
        others = {f"transfer_to_{name}": each for name, each in team.items() if each is not agent}
        transfers = [tool_spec(name, each["job"], note=NOTE) for name, each in others.items()]
        reply = yield Ask(messages, [*tools_of(agent, tools), *transfers], purpose=agent["name"])
        reply = yield from insist_on_reply(reply)
        if reply is None:
            return Answer(NO_REPLY, "bad_format")
        yield Thought(reply.reasoning)
        if not reply.calls:
            return Answer(reply.text)
        yield Text(reply.text)
        messages.append(reply.message)
        # The tools run first, since a transfer ends this agent's turn.
        for call in reply.calls:
            if call.tool not in others:
                messages.append(tool_result(call.id, (yield call).excerpt))
        if wanted := [call for call in reply.calls if call.tool in others]:
            transfer, *further_transfers = wanted
            note = text_argument(transfer, "note")
            yield Handoff(others[transfer.tool]["name"], note)
            for call in further_transfers:
                yield from refuse(call, "The user has already been passed on to another agent.")
            notes.append(HANDED_OVER.format(name=agent["name"], note=note))
            agent = others[transfer.tool]
            messages = briefing(agent, notes)
    return Notice(f"The limit of {max_steps} steps came before an answer.", "max_steps")
