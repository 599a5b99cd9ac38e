"""Vote, also called self-consistency: sample several answers, and take the most common one.

This works because correct reasoning tends to reach the same answer, while mistakes tend to differ.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Answer, Ask, Message, Note, Notice, Parallel, Phrase, Reply, Steps, Tool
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
    tools: Sequence[Tool],  # not used, or five samples might each send the same email
    samples: int = 5,
    temperature: float = 0.8,  # at 0, every sample would be the same
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Ask the same question several times, and take the most common answer."""
    messages = initial_messages(PROMPT, system_prompt, history, task)

    def draw_sample(number: int) -> Steps[Reply]:
        reply: Reply = yield Ask(messages, temperature=temperature, sample=number)
        yield Sample(number, reply.text)
        return reply

    replies = yield Parallel([draw_sample(number) for number in range(1, samples + 1)])
    voters = [reply for reply in replies if reply.text.strip() and not reply.cut_off]
    if not voters:
        return Notice(Phrase("No sample came to an answer."), "bad_format")
    ballots = [comparable(final_answer(reply.text)) for reply in voters]
    votes = dict(Counter(ballots).most_common())
    yield Tally("\n".join(f"{count} × {ballot}" for ballot, count in votes.items()), votes)

    most_votes = max(votes.values())
    winners = [ballot for ballot, count in votes.items() if count == most_votes]
    reply = voters[ballots.index(winners[0])]
    return Answer(final_answer(reply.text), "tie" if len(winners) > 1 else "finished", reply=reply)
