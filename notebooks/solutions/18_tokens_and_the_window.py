"""Solutions. 18. Tokens, temperature and the window"""

from agentkit.patterns import function_calling


def first_and_last(task, tools, history=(), keep=2):
    opening, rest = list(history[:1]), list(history[1:])
    return (yield from function_calling(task, tools, history=opening + rest[-keep:]))


def dog_skill():
    return """---
name: dogs
description: For someone who travels with a dog.
---
A dog's ticket costs 3 crowns. It must stay on a lead.
"""


def mend_the_lake(run):
    return run.fork(1, "The user wants to swim in Lake Senna.")
