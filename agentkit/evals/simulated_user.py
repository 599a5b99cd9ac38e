"""A simulated user: a second model that has a goal, and reveals it to the agent bit by bit.

The whole conversation is one run, whose task is the user's goal. The agent is any other pattern.
It gets only the user's messages, so it has to ask for what it needs to know.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from agentkit.core import (
    Answer,
    Ask,
    Json,
    Message,
    Model,
    Note,
    Notice,
    Phrase,
    Repair,
    Reply,
    Steps,
    Tool,
)
from agentkit.core.messages import assistant, system, user
from agentkit.core.model import OnToken
from agentkit.core.runner import as_answer
from agentkit.flows import Flow
from agentkit.models import choose_model
from agentkit.models.wrapper import ModelWrapper
from agentkit.parsing import read_json
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import Recipe, Tools
from agentkit.settings import Settings

PROMPT = """\
You play a user who is chatting with an assistant. You are not the assistant.

Your situation:
{goal}

Write only your next message, in one short sentence. Invent nothing."""
OPENING = "Tell the assistant what your problem is. Do not give any number, name or address yet."
# A small model that is merely told to stop when it is satisfied thanks the agent for ever.
NEXT_TURN = """\
The assistant says: {answer}

Is the conversation over? It is over if your request has been carried out, passed on or refused, \
unless your situation tells you to go on. If it is not over, write your next message. \
Reply with JSON: {{"is_over": true or false, "message": "..."}}"""
TURN: Json = {
    "type": "object",
    "properties": {"is_over": {"type": "boolean"}, "message": {"type": "string", "default": ""}},
    "required": ["is_over", "message"],
    "additionalProperties": False,
}
PURPOSE = Phrase("simulated user")
MAX_TURNS = 6
RUN_OPTIONS = ("state", "budget", "prices", "on_token", "on_words")  # these are not the agent's


@dataclass
class User(Note):
    """What the simulated user says."""

    text: str


@dataclass
class Agent(Note):
    """What the agent answers."""

    text: str
    by: str = "model"
    stop_reason: str = "finished"


def conversation(
    task: str,
    tools: Sequence[Tool],
    agent: Pattern | Flow | str = "function_calling",
    agent_options: Json | None = None,
    max_turns: int = MAX_TURNS,
) -> Steps[Answer]:
    """Let a simulated user, whose goal is the task, take turns with an agent.

    The run's answer is the agent's last one, and its value is the list of messages.
    """
    # For the user's model, the roles are the other way round: its own words are the "assistant".
    users_view = [system(PROMPT.format(goal=task)), user(OPENING)]
    history: list[Message] = []  # this is all that the agent sees
    reply = yield Ask(users_view, purpose=PURPOSE)
    message = reply.text
    yield User(message)
    for _ in range(max_turns):
        if not message.strip():
            problem = Phrase("The simulated user's reply was empty, or could not be read.")
            return Notice(problem, "user_failed")
        options = (agent_options or {}) | {"history": history}
        answer = yield from _agents_turn(agent, message, tools, options)
        history += [user(message), assistant(answer.text)]
        users_view += [assistant(message), user(NEXT_TURN.format(answer=answer.text))]
        message, is_over = yield from _users_turn(users_view)
        yield User(message)
        if is_over:
            break
    return replace(answer, stop_reason="finished" if is_over else "max_turns", value=history)


def has_user_failed(run: Run) -> bool:
    """Say whether a run is a conversation that broke off while it was the user's turn."""
    turns = [event.kind for event in run.events if event.kind in ("user", "agent")]
    is_users_turn = run.recipe.pattern is conversation and turns[-1:] != ["user"]
    return run.stop_reason == "user_failed" or (is_users_turn and run.stop_reason == "model_error")


def _users_turn(users_view: list[Message]) -> Steps[tuple[str, bool]]:
    """Return the user's next message, and whether the conversation is over."""
    reply = yield Ask(users_view, schema=TURN, purpose=PURPOSE)
    if reply.source == "person" and "{" not in reply.text:  # in a fork, you need not write JSON
        yield Repair(Phrase("Took the plain text as the user's message."))
        return reply.text, False
    turn = yield from read_json(reply)
    return (turn.value["message"], turn.value["is_over"]) if turn else ("", False)


def _agents_turn(
    agent: Pattern | Flow | str, message: str, tools: Sequence[Tool], options: Json
) -> Steps[Answer]:
    """Run the agent on one message, exactly as a Run would start it, and show its answer."""
    answer = as_answer((yield from Recipe.new(agent, message, tools, options, None).start()))
    by = getattr(answer, "by", "model")
    event = yield Agent(answer.text, by, answer.stop_reason, reply=answer.reply)
    return replace(answer, reply=event.reply)


@dataclass(eq=False)
class WithUser(ModelWrapper):
    """The agent's model, together with another one that answers the simulated user's requests."""

    users_model: Model

    @property
    def live(self) -> bool:
        return self.inner.live or self.users_model.live

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        model = self.users_model if request.purpose == PURPOSE else self.inner
        return model(request, on_token)


@dataclass(frozen=True)
class SimulatedUser:
    """Who plays the user (by default, the agent's model), and how often the agent may answer."""

    model: Model | str | None = None
    max_turns: int = MAX_TURNS

    def __post_init__(self) -> None:
        if self.max_turns < 1:
            raise ValueError(Phrase("A conversation needs at least one turn."))

    def beside(self, agents_model: Model | str | None) -> Model:
        """Return one model that answers the requests of both the agent and the user."""
        model = choose_model(agents_model, Settings())
        return WithUser(model, choose_model(self.model, Settings())) if self.model else model

    def talk_to(
        self,
        agent: Pattern | Flow | str,
        goal: str,
        tools: Tools | None = None,
        model: Model | str | None = None,
        **options: Any,
    ) -> Run:
        """Return the conversation as a run that has not started. The arguments are as in `Run`."""
        if "output_type" in options:  # to fill it in, the agent's model would be shown the goal
            raise ValueError(Phrase("A conversation has no single answer to give an output_type."))
        for_the_run = {name: options.pop(name) for name in RUN_OPTIONS if name in options}
        # This finds the agent's usual tools, and checks now that it accepts a history.
        recipe = Recipe.new(agent, "Hello.", tools, options | {"history": []}, None)
        return Run(
            conversation,
            goal,
            recipe.tools,
            self.beside(model),
            agent=agent,
            agent_options=options,
            max_turns=self.max_turns,
            **for_the_run,
        )
