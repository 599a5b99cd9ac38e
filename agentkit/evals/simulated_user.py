"""A simulated user: a second model that has a goal, and reveals it to the agent bit by bit.

The whole conversation is one run, whose task is the user's goal. The agent is any other pattern.
It gets only the user's messages, so it has to ask for what it needs to know.
"""

from collections.abc import Sequence
from dataclasses import dataclass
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
    Reply,
    Steps,
    Tool,
)
from agentkit.core.messages import assistant, system, user
from agentkit.core.model import OnToken
from agentkit.flows import Flow
from agentkit.models import choose_model
from agentkit.models.wrapper import ModelWrapper
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import Recipe, Tools
from agentkit.settings import Settings

END = "[END]"
PROMPT = """\
You play a user who is chatting with an assistant. You are not the assistant.

Your situation:
{goal}

Write only your next message, in one or two sentences. Begin by saying what you want. Give \
details, such as numbers and addresses, only when the assistant asks for them, and invent none. \
When your request has been carried out, or refused for good, write only {end}"""
GREETING = "Hello! How can I help you?"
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


def conversation(
    task: str,
    tools: Sequence[Tool],
    agent: Pattern | Flow | str = "function_calling",
    agent_options: Json | None = None,
    max_turns: int = MAX_TURNS,
) -> Steps[Answer]:
    """Let a simulated user, whose goal is the task, take turns with an agent."""
    # To the user's model, the roles are the other way round: the agent's words are the "user".
    users_view = [system(PROMPT.format(goal=task, end=END)), user(GREETING)]
    history: list[Message] = []
    for _ in range(max_turns):
        reply = yield Ask(users_view, purpose=PURPOSE)
        yield User(reply.text)
        message, has_ended, _rest = reply.text.partition(END)
        # "Yes, go ahead. [END]" still gets an answer, or the agent could not go ahead.
        if message := message.strip():
            options = (agent_options or {}) | {"history": history}
            answer = yield from _agents_turn(agent, message, tools, options)
            history += [user(message), assistant(answer)]
            users_view += [assistant(message), user(answer)]
        if not history:
            return Notice(Phrase("The simulated user said nothing to the agent."), "silent_user")
        if has_ended or not message:
            return Notice(Phrase("The simulated user ended the conversation."))
    return Notice(Phrase("The limit of {limit} turns was reached.", limit=max_turns), "max_turns")


def _agents_turn(
    agent: Pattern | Flow | str, message: str, tools: Sequence[Tool], options: Json
) -> Steps[str]:
    """Run the agent on one message, exactly as a Run would start it, and show its answer."""
    answer = yield from Recipe.new(agent, message, tools, options, None).start()
    if not isinstance(answer, Answer):
        answer = Answer(str(answer))
    yield Agent(answer.text, getattr(answer, "by", "model"), reply=answer.reply)
    return str(answer.text)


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
    """Who plays the user (by default, the agent's model), and how many messages they may send."""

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
        recipe = Recipe.new(agent, GREETING, tools, options | {"history": []}, None)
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
