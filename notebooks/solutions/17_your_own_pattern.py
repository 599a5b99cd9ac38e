"""Solutions. 17. Project: a pattern of your own"""

import re
from collections import Counter

from agentkit import Ask, Parallel, system, user
from agentkit.patterns.react import react_loop, react_prompt


def vote(task, tools):
    def voter(opening):
        reply = yield Ask(f"{opening} Give the answer alone.\n{task}")
        return reply.text.lower().strip(" .")

    answers = yield Parallel([voter(text) for text in ("Be quick.", "Be careful.", "Be exact.")])
    return Counter(answers).most_common(1)[0][0]


def mend_the_grounded(run):
    return run.fork(1, "Willow Bridge")


def my_pattern(task, tools):
    """ReAct, but every number in the answer must come from the task or from a tool."""

    def numbers_in(text):
        return set(re.findall(r"\d+", text.replace(",", "")))

    messages = [system(react_prompt(tools)), user(task)]
    answer = yield from react_loop(messages, tools, 8)
    seen = " ".join(message["content"] for message in messages if message["role"] == "user")
    if answer is None or numbers_in(answer.text) - numbers_in(seen):
        return "I do not know."
    return answer.text
