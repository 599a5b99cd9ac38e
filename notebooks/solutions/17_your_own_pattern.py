"""Solutions. 17. Project: a pattern of your own"""

from collections import Counter

from agentkit import Ask, Parallel, Thought
from agentkit.patterns import react


def majority(answers):
    counts = Counter(answer.lower().strip(" .") for answer in answers)
    return counts.most_common(1)[0][0]


def vote(task, tools):
    def voter(opening):
        reply = yield Ask(f"{opening} Give the answer alone.\n{task}")
        return reply.text

    answers = yield Parallel([voter(text) for text in ("Be quick.", "Be careful.", "Be exact.")])
    return majority(answers)


def my_pattern(task, tools):
    """Solve the task with ReAct, and then say the answer so that a child would follow it."""
    answer = yield from react(task, tools)
    yield Thought("Now to put that simply.")
    reply = yield Ask(f"Question: {task}\nAnswer: {answer.text}\nSay that in simple words.")
    return reply.text
