"""Handoff: agents transfer the user to one another, as at a help desk. The last one answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import (
    Answer,
    Ask,
    Message,
    Note,
    Notice,
    Phrase,
    Steps,
    Text,
    Thought,
    Tool,
    tool_result,
)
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
    max_steps: int = 8,  # for all the agents together
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Each agent does its own job, or hands the user to the one whose job it is."""
    team = validate_team(agents or [RECEPTIONIST, *default_team(tools)], tools)

    def messages_for(agent: Agent, notes: list[str]) -> list[Message]:
        """Give an agent the task and the notes, but no other agent's prompt or results."""
        prompt = "\n\n".join([PROMPT.format(role=describe_role(agent)), *notes])
        return initial_messages(prompt, system_prompt, history, task)

    agent = next(iter(team.values()))
    notes: list[str] = []
    messages = messages_for(agent, notes)
    for _ in range(max_steps):
        others = {
            f"transfer_to_{name}": other for name, other in team.items() if other is not agent
        }
        specs = [tool_spec(name, other["job"], note=NOTE) for name, other in others.items()]
        reply = yield Ask(messages, [*tools_of(agent, tools), *specs], purpose=agent["name"])
        reply = yield from insist_on_reply(reply)
        if reply is None:
            return Answer(NO_REPLY, "bad_format")
        yield Thought(reply.reasoning)
        if not reply.calls:
            return Answer(reply.text)
        yield Text(reply.text)
        messages.append(reply.message)

        # The tools run first, since a transfer ends this agent's turn.
        transfers = []
        for call in reply.calls:
            if call.tool in others:
                transfers.append(call)
            else:
                result = yield call
                messages.append(tool_result(call.id, result.excerpt))

        if transfers:
            note = text_argument(transfers[0], "note")
            notes.append(HANDED_OVER.format(name=agent["name"], note=note))
            agent = others[transfers[0].tool]
            messages = messages_for(agent, notes)
            yield Handoff(agent["name"], note)
            for call in transfers[1:]:
                yield from refuse(
                    call, Phrase("The user has already been passed on to another agent.")
                )
    return Notice(
        Phrase("The limit of {limit} steps came before an answer.", limit=max_steps), "max_steps"
    )
