"""Vote, or self-consistency: wrong reasoning tends to scatter, and right reasoning to agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Answer, Ask, Message, Note, Notice, Parallel, Reply, Steps, Tool
from agentkit.parsing.final_answer import comparable, final_answer
from agentkit.patterns.parts.conversation import initial_messages

PROMPT = """\
Work the task out step by step, in a few short lines. \
End with a line "Answer:" and the answer alone."""


@dataclass
class Sample(Note):
    number: int
    text: str


@dataclass
class Tally(Note):
    text: str
    votes: dict[str, int]
    by: str = "pattern"


def vote(
    task: str,
    tools: Sequence[Tool],  # unused: five voters must not each send the same email
    samples: int = 5,
    temperature: float = 0.8,  # at 0, all would say the same
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Ask the same question several times, and take the commonest answer."""
    messages = initial_messages(PROMPT, system_prompt, history, task)

    def draw(number: int) -> Steps[Reply]:
        reply: Reply = yield Ask(messages, temperature=temperature, sample=number)
        yield Sample(number, reply.text)
        return reply

    replies = yield Parallel([draw(number) for number in range(1, samples + 1)])
    voters = [reply for reply in replies if reply.text.strip() and not reply.cut_off]
    if not voters:
        return Notice("No sample came to an answer.", "bad_format")
    ballots = [comparable(final_answer(reply.text)) for reply in voters]
    ranking = Counter(ballots).most_common()
    yield Tally("\n".join(f"{count} × {ballot}" for ballot, count in ranking), dict(ranking))

    (winner, most), *others = ranking
    reply = voters[ballots.index(winner)]
    is_a_tie = any(count == most for _, count in others)
    return Answer(final_answer(reply.text), "tie" if is_a_tie else "finished", reply=reply)
